//! Commands for the notes that the code has outgrown, or that have expired.

use std::io::{self, IsTerminal};

use bookie_core::{ConfirmRequest, EditRequest, Hit, Memory, Scope};
use clap::Args;

use super::edit::{in_editor, outcome};
use super::notes::HOST;
use super::recall::describe;
use crate::failure::Outcome;
use crate::input::{answer, can_ask};
use crate::output::{Output, tell};
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Review {}

impl Review {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let found = memory.review()?;
        output.warn(&found.warnings);
        if can_ask(output) && io::stdout().is_terminal() {
            for (number, hit) in (1..).zip(&found.results) {
                tell(&format!("\n{number} of {}: {}", found.results.len(), describe(hit)));
                if !settle(&memory, hit, output)? {
                    break;
                }
            }
        } else {
            output.result(&found, |found| found.results.iter().map(describe).collect::<Vec<_>>().join("\n\n"))?;
        }
        if found.results.is_empty() {
            output.remark("No notes need a review.");
        }
        Ok(())
    }
}

/// Asks until something is done about the note, or it is passed over. Returns whether to go on to the next.
fn settle(memory: &Memory, hit: &Hit, output: &Output) -> Outcome<bool> {
    let (uid, is_own) = (&hit.info.uid, hit.info.scope != Some(Scope::Team));
    let question =
        if is_own { "[c]onfirm, [e]dit, [f]orget, [s]kip or [q]uit?" } else { "[f]orget, [s]kip or [q]uit?" };
    loop {
        let done: Outcome<String> = match answer(question)?.as_deref() {
            None | Some("q" | "quit") => return Ok(false),
            Some("" | "s" | "skip") => return Ok(true),
            Some("c" | "confirm") => memory.confirm(uid).map(|_| format!("confirmed {uid}")).map_err(Into::into),
            Some("f" | "forget") => {
                memory.forget(uid).map(|_| format!("forgotten; `bookie restore {uid}` undoes it")).map_err(Into::into)
            }
            Some("e" | "edit") => match in_editor(memory, EditRequest::new(uid).host(HOST)) {
                Ok(saved) if saved.uid == *uid => {
                    tell("The text is unchanged.");
                    continue;
                }
                saved => saved.map(|saved| outcome(&saved, "saved")),
            },
            Some(_) => continue,
        };
        match done {
            Ok(done) => {
                tell(&done);
                return Ok(true);
            }
            Err(failure) => drop(failure.report(output)),
        }
    }
}

#[derive(Args)]
pub(crate) struct Confirm {
    /// A note's id, or its first 6 or more characters
    id: String,
    /// A further file or folder that it is about; may be repeated
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<String>,
    /// A new last day [default: an expiry stays unless it has passed]
    #[arg(long, value_name = "TIME")]
    expires: Option<String>,
}

impl Confirm {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let mut request = ConfirmRequest::new(self.id).files(self.files);
        request.expires = self.expires;
        let saved = target.memory()?.confirm(request)?;
        output.result(&saved, |saved| outcome(saved, "confirmed"))
    }
}
