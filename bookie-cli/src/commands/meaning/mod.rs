//! Turns recall by meaning on and off.

#[cfg(feature = "meaning")]
mod model;

use std::path::PathBuf;

use bookie_core::{EmbedRequest, MeaningRequest, MeaningState, MeaningStatus, Memory, Result};
use clap::{Args, Subcommand};

#[cfg(feature = "meaning")]
use self::model::folder as model_folder;
use crate::failure::Outcome;
use crate::output::{Output, counted};
use crate::progress::counting;
use crate::target::Target;
use crate::terminal::one_line;

const NO_MODEL: &str = "this build has no model, as it lacks the cargo feature `meaning`";

#[derive(Args)]
pub(crate) struct Meaning {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Fetch a model that runs on this machine, and have every memory use it. Also repairs a damaged one
    On {
        /// english (24 MB), multilingual (480 MB), or a model's folder [default: the one in use, or english]
        #[arg(long, value_name = "NAME|FOLDER")]
        model: Option<PathBuf>,
    },
    /// Recall by words alone. The model stays on the disk
    Off,
    /// Show whether it is on, and how many notes the model has read
    Status,
}

impl Meaning {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let status = match self.action {
            Action::On { model } => {
                memory.set_meaning(MeaningRequest::on(model_folder(model.as_deref(), &memory)?))?;
                embed(&memory, EmbedRequest::default().all(true))?
            }
            Action::Off => memory.set_meaning(MeaningRequest::off())?,
            Action::Status => memory.meaning_status()?,
        };
        output.result(&status, |status| format!("Recall by meaning is {}", describe(status)))
    }
}

#[cfg(not(feature = "meaning"))]
fn model_folder(_: Option<&std::path::Path>, _: &Memory) -> Result<PathBuf> {
    Err(bookie_core::Error::new(bookie_core::ErrorCode::InvalidInput, NO_MODEL))
}

pub(super) fn describe(status: &MeaningStatus) -> String {
    let remedy =
        |action| if cfg!(feature = "meaning") { format!("`bookie meaning on` {action}") } else { NO_MODEL.into() };
    one_line(&match status.state {
        MeaningState::On => {
            let waiting = if status.waiting > 0 { format!(", {} waiting", status.waiting) } else { String::new() };
            let model = status.model.as_deref().unwrap_or_default();
            format!("on: {} embedded{waiting}, with {model}", counted(status.embedded, "note"))
        }
        MeaningState::Off => format!("off; {}", remedy("turns it on")),
        _ => {
            let problem = status.problem.as_deref().unwrap_or("the model cannot be used");
            format!("unavailable, so only words count: {problem}; {}", remedy("repairs or replaces it"))
        }
    })
}

/// For a command that has brought in many notes. They are safe and found by their words, so it does not fail here.
pub(super) fn catch_up(memory: &Memory, output: &Output) {
    if let Err(error) = embed(memory, EmbedRequest::default()) {
        output.warn([&format!("the new notes are not embedded yet: {error}")]);
    }
}

pub(super) fn suggest(memory: &Memory, output: &Output) {
    if cfg!(feature = "meaning") && memory.meaning_status().is_ok_and(|status| status.state == MeaningState::Off) {
        output.remark("\nTo also find notes that use other words, run `bookie meaning on`. It fetches a 24 MB model.");
    }
}

fn embed(memory: &Memory, request: EmbedRequest) -> Result<MeaningStatus> {
    counting("Embedded", "notes", |token| memory.with_cancel(token).embed_notes(request))
}
