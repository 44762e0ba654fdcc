//! The list of commands. Each group has a file of its own.

mod allow;
mod ask;
mod brief;
mod capture;
mod choices;
mod doctor;
mod dream;
mod edit;
mod export;
mod forget;
mod hook;
mod import;
mod init;
mod journal;
mod manual;
mod mcp;
mod meaning;
mod memories;
mod notes;
mod recall;
mod records;
mod requests;
mod review;
mod setup;
mod status;
mod sync;
mod team;
mod ui;
mod validate;

use clap::Subcommand;

pub(crate) use self::hook::Hook;
use crate::failure::Outcome;
use crate::output::Output;
use crate::target::Target;

// In the order of the help, which cuts this list into groups.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Make memory work by itself in your coding agents
    Setup(setup::Setup),
    /// Save a note
    Remember(notes::Remember),
    /// Find notes, best match first
    Search(recall::Search),
    /// List the newest notes
    Recent(recall::Recent),
    /// Print a note's file
    Read(recall::Read),
    /// Change a note's text, title, tags or class, or MEMORY.md
    Edit(edit::Edit),
    /// Take a note, a line or a subject out of recall, or erase it
    Forget(forget::Forget),
    /// Print what a model is told before it answers
    Brief(brief::Brief),
    /// Show how the memory and its dreams are doing
    Status(status::Status),
    /// See, correct and configure your memories in a browser
    Ui(ui::Ui),
    /// Also find notes that say it in other words, with a model on this machine
    Meaning(meaning::Meaning),
    /// Put a note in every brief
    Pin(edit::Pin),
    /// Take a note out of every brief, and leave it to be recalled
    Unpin(edit::Pin),
    /// Go through the notes that the code has outgrown, or that have expired
    Review(review::Review),
    /// Say that a note still holds, and tie it to the code as it is now
    Confirm(review::Confirm),
    /// Bring a forgotten note or line back
    Restore(forget::Restore),
    /// List the questions that wait for you
    Choices(choices::Choices),
    /// Answer one of them
    Answer(choices::Answer),
    /// Find what is wrong with a memory or a vault, and say how to mend it
    Doctor(doctor::Doctor),
    /// Add an entry to today's journal
    Journal(journal::Journal),
    /// List the journal's entries and the lines of MEMORY.md, with their ids
    Lines(forget::Lines),
    /// Have the auxiliary model fold the journal into the memory
    Dream(dream::Dream),
    /// Say which models may see your memories
    Allow(allow::Allow),
    /// Bring in notes from other agents, Markdown files or another memory, and keep them current
    Import(import::Import),
    /// Keep this memory the same on your other machines, through Git or a shared folder
    Sync(sync::Sync),
    /// List the memories in Bookie's home
    List(memories::List),
    /// Share one memory with another folder
    Link(memories::Link),
    /// Give a linked folder a memory of its own again
    Unlink(memories::Unlink),
    /// Recall a team's vault together with this memory
    Attach(team::Attach),
    /// Stop recalling a team's vault
    Detach(team::Detach),
    /// Copy a note into the team's vault, for you to commit
    Share(team::Share),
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
    /// Check this folder's vault or memory, or the vault that --vault names
    Validate(validate::Validate),
    /// Print a vault or a memory as canonical JSON lines
    Export(export::Export),
    /// Serve the memory to an MCP client on standard input and output
    Mcp(mcp::Mcp),
    /// Answer an event of a coding agent. `setup` has the agent run this
    Hook(hook::Hook),
    /// Put standard input to a coding agent that has no tools. `setup --dream` has dreams run this
    Ask(ask::Ask),
    /// Write a record from a JSON request
    Create(requests::Create),
    /// Change a record from a JSON request
    Amend(requests::Amend),
    /// Write a checkpoint from a JSON request
    Checkpoint(requests::Checkpoint),
    /// Print a script with which your shell completes commands and options
    Completions(manual::Completions),
    /// Write the man pages into a folder
    Man(manual::Man),
}

impl Command {
    pub(crate) fn run(self, target: &Target, output: &Output) -> Outcome {
        match self {
            Self::Remember(command) => command.run(target, output),
            Self::Search(command) => command.run(target, output),
            Self::Recent(command) => command.run(target, output),
            Self::Read(command) => command.run(target, output),
            Self::Edit(command) => command.run(target, output),
            Self::Pin(command) => command.run(true, target, output),
            Self::Unpin(command) => command.run(false, target, output),
            Self::Review(command) => command.run(target, output),
            Self::Confirm(command) => command.run(target, output),
            Self::Forget(command) => command.run(target, output),
            Self::Restore(command) => command.run(target, output),
            Self::Lines(command) => command.run(target, output),
            Self::Brief(command) => command.run(target, output),
            Self::Choices(command) => command.run(target, output),
            Self::Answer(command) => command.run(target, output),
            Self::Journal(command) => command.run(target, output),
            Self::Dream(command) => command.run(target, output),
            Self::Allow(command) => command.run(target, output),
            Self::Status(command) => command.run(target, output),
            Self::Meaning(command) => command.run(target, output),
            Self::Import(command) => command.run(target, output),
            Self::Sync(command) => command.run(target, output),
            Self::List(command) => command.run(output),
            Self::Link(command) => command.run(target, output),
            Self::Unlink(command) => command.run(target, output),
            Self::Attach(command) => command.run(target, output),
            Self::Detach(command) => command.run(target, output),
            Self::Share(command) => command.run(target, output),
            Self::Doctor(command) => command.run(target, output),
            Self::Setup(command) => command.run(target, output),
            Self::Mcp(command) => command.run(target),
            Self::Hook(command) => command.run(target),
            Self::Ask(command) => command.run(output),
            Self::Ui(command) => command.run(target, output),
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
            Self::Completions(command) => command.run(output),
            Self::Man(command) => command.run(output),
        }
    }
}
