//! The list of commands. Each group has a file of its own.

mod notes;
mod recall;

use clap::Subcommand;

use crate::failure::Outcome;
use crate::output::Output;
use crate::target::Target;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Save a note
    Remember(notes::Remember),
    /// Find notes, best match first
    Search(recall::Search),
    /// List the newest notes
    Recent(recall::Recent),
    /// Print a note's file
    Read(recall::Read),
    /// Take a note out of recall
    Forget(notes::Forget),
    /// Bring a forgotten note back
    Restore(notes::Restore),
}

impl Command {
    pub(crate) fn run(self, target: &Target, output: &Output) -> Outcome {
        match self {
            Self::Remember(command) => command.run(target, output),
            Self::Search(command) => command.run(target, output),
            Self::Recent(command) => command.run(target, output),
            Self::Read(command) => command.run(target, output),
            Self::Forget(command) => command.run(target, output),
            Self::Restore(command) => command.run(target, output),
        }
    }
}
