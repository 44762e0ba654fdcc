//! What a coding agent runs at each of its events. Exit code 2 would block the user's prompt, so nothing here fails.

use std::ffi::{OsStr, OsString};

use clap::builder::PossibleValue;
use clap::{Args, CommandFactory, ValueEnum};

use crate::Cli;
use crate::failure::Outcome;
use crate::hosts::Host;
use crate::hosts::hook::{self, Caller};
use crate::output::tell;
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Hook {
    /// The agent whose event is on standard input, as JSON
    #[arg(value_name = "HOST")]
    caller: Caller,
}

impl Hook {
    pub(super) fn run(self, target: &Target) -> Outcome {
        if target.is_given() {
            hook::refuse(self.caller, "the hook takes its folder from the event; leave out -C and --vault");
        } else {
            hook::run(self.caller);
        }
        Ok(())
    }

    /// Reports arguments that did not parse, if they were meant for the hook, and says whether they were.
    pub(crate) fn takes_blame(args: &[OsString], usage: &clap::Error) -> bool {
        let cli = Cli::command();
        let is_command = |arg: &OsStr| arg == "help" || cli.find_subcommand(arg).is_some();
        let mut pairs = args.windows(2).filter(|pair| pair[0] != "-C" && pair[0] != "--vault");
        let is_hook = match pairs.find(|pair| is_command(&pair[1])) {
            Some(pair) => pair[1] == "hook",
            None => args.iter().any(|arg| arg == "hook"),
        };
        if is_hook {
            tell(usage.to_string().trim_end());
            if let Some(caller) = args.iter().find_map(|arg| Caller::from_str(arg.to_str()?, false).ok()) {
                hook::refuse(caller, "the hook was given arguments that it does not know; run `bookie setup` again");
            }
        }
        is_hook
    }
}

impl ValueEnum for Caller {
    fn value_variants<'a>() -> &'a [Self] {
        use Host::{Claude, Codex, Cursor, Gemini, Opencode};
        &[
            Self::Host(Claude),
            Self::Host(Codex),
            Self::Host(Gemini),
            Self::Host(Opencode),
            Self::Host(Cursor),
            Self::Plugin,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Host(host) => PossibleValue::new(host.id()),
            Self::Plugin => PossibleValue::new("plugin").hide(true),
        })
    }
}
