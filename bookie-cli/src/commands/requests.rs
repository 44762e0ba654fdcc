//! Commands that take the library's own JSON requests.

use std::path::PathBuf;

use bookie_core::Written;
use clap::Args;

use crate::failure::Outcome;
use crate::input::request;
use crate::output::Output;
use crate::target::Target;

#[derive(Args)]
pub(crate) struct Create {
    /// A file with {path, frontmatter, bodyText}, or - for standard input
    #[arg(default_value = "-")]
    request: PathBuf,
}

impl Create {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        output.result(&target.vault()?.create(request(&self.request)?)?, describe)
    }
}

#[derive(Args)]
pub(crate) struct Amend {
    /// A file with {path, expectedSourceHash, edits, bodyText}, or - for standard input
    #[arg(default_value = "-")]
    request: PathBuf,
}

impl Amend {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        output.result(&target.vault()?.amend(request(&self.request)?)?, describe)
    }
}

#[derive(Args)]
pub(crate) struct Checkpoint {
    /// A file with {path, frontmatter, fragments}, or - for standard input
    #[arg(default_value = "-")]
    request: PathBuf,
    /// Write nothing, and print the body that it would have
    #[arg(long)]
    preview: bool,
}

impl Checkpoint {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let (vault, request) = (target.vault()?, request(&self.request)?);
        if self.preview {
            output.result(&vault.prepare_checkpoint(request)?, |prepared| prepared.preview.body_text.clone())
        } else {
            output.result(&vault.checkpoint(request)?, describe)
        }
    }
}

pub(super) fn describe(written: &Written) -> String {
    let Some(receipt) = written.receipt() else { return format!("{} <redacted>", written.outcome()) };
    let copy = receipt.resource_path.as_ref().map(|path| format!("\ncopied to {path}")).unwrap_or_default();
    format!("{} {} {}{copy}", receipt.outcome, receipt.path, receipt.source_hash)
}
