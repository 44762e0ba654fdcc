//! The command that `setup --dream` names as the auxiliary model.

use clap::Args;

use crate::failure::Outcome;
use crate::hosts::Host;
use crate::input::text_or_stdin;
use crate::output::Output;

#[derive(Args)]
pub(crate) struct Ask {
    /// claude, codex or gemini
    #[arg(value_name = "HOST", hide_possible_values = true)]
    host: Host,
    /// More arguments for the agent, such as its choice of model
    #[arg(last = true)]
    args: Vec<String>,
}

impl Ask {
    pub(super) fn run(self, output: &Output) -> Outcome {
        let reply = self.host.ask(&text_or_stdin("-".into())?, &self.args)?;
        output.result(&reply, |reply| reply.trim_end().to_owned())
    }
}
