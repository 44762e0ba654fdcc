//! The `bookie` command.

mod commands;
mod dreaming;
mod editor;
mod failure;
mod help;
mod hosts;
mod input;
#[cfg(windows)]
mod job;
mod local_time;
mod mcp;
mod model;
mod output;
mod progress;
mod syncing;
mod target;
mod terminal;
mod ui;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{Command, Hook};
use crate::failure::Failure;
use crate::output::Output;
use crate::target::Target;

/// Private project memory: save notes for a folder, and find them again.
#[derive(Parser)]
#[command(name = "bookie", version)]
struct Cli {
    #[command(flatten)]
    target: Target,
    /// Print one line of JSON: the result, or the error
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    // Help and errors come from a second parse, since only they need the help's layout.
    match Cli::try_parse().map_err(|error| help::command().try_get_matches().err().unwrap_or(error)) {
        Ok(Cli { target, json, command }) => {
            let output = Output { json };
            command.run(&target, &output).map_or_else(|failure| failure.report(&output), |()| ExitCode::SUCCESS)
        }
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) if Hook::takes_blame(&std::env::args_os().collect::<Vec<_>>(), &usage) => ExitCode::SUCCESS,
        Err(usage) => {
            let json = std::env::args_os().take_while(|arg| arg != "--").any(|arg| arg == "--json");
            Failure::Usage(usage).report(&Output { json })
        }
    }
}
