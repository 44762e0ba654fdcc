//! The list of commands. Each group has a file of its own.

mod capture;
mod export;
mod init;
mod notes;
mod recall;
mod records;
mod requests;
mod validate;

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
    /// Start a vault
    Init(init::Init),
    /// Add a record to a vault
    New(records::New),
    /// Relate two records
    Relate(records::Relate),
    /// Replace one Decision with another
    Supersede(records::Supersede),
    /// Copy a file into a vault as Evidence
    Capture(capture::Capture),
    /// Write a record from a JSON request
    Create(requests::Create),
    /// Change a record from a JSON request
    Amend(requests::Amend),
    /// Write a checkpoint from a JSON request
    Checkpoint(requests::Checkpoint),
    /// Check a vault or a memory
    Validate(validate::Validate),
    /// Print a vault or a memory as canonical JSON lines
    Export(export::Export),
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
            Self::Init(command) => command.run(target, output),
            Self::New(command) => command.run(target, output),
            Self::Relate(command) => command.run(target, output),
            Self::Supersede(command) => command.run(target, output),
            Self::Capture(command) => command.run(target, output),
            Self::Create(command) => command.run(target, output),
            Self::Amend(command) => command.run(target, output),
            Self::Checkpoint(command) => command.run(target, output),
            Self::Validate(command) => command.run(target, output),
            Self::Export(command) => command.run(target, output),
        }
    }
}
