//! The command that brings notes in.

use std::path::PathBuf;

use bookie_core::{ImportRequest, Imported};
use clap::Args;

use crate::failure::Outcome;
use crate::output::{Output, counted, place};
use crate::progress::with_progress;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Import {
    /// A Markdown file or folder, a JSONL export, another Bookie home, or pi-bookie's store
    path: PathBuf,
    /// Only report what would happen
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let (memory, request) = (target.memory()?, ImportRequest::new(self.path).dry_run(self.dry_run));
        let imported = with_progress(|token| memory.with_cancel(token).import(request))?;
        output.result(&imported, |imported| describe(imported, if self.dry_run { "would add" } else { "added" }))?;
        if !self.dry_run {
            super::meaning::catch_up(&memory, output);
        }
        Ok(())
    }
}

fn describe(imported: &Imported, verb: &str) -> String {
    let mut total = format!("{verb} {}", counted(imported.added, "note"));
    let counts = [
        (imported.journal_entries, "new in the journal"),
        (imported.already_present, "already here"),
        (imported.forgotten, "forgotten as in the source"),
        (imported.erased, "erased for good as in the source"),
        (imported.skipped.len(), "skipped"),
    ];
    total.extend(counts.iter().filter(|(count, _)| *count > 0).map(|(count, label)| format!(", {count} {label}")));
    let skipped = imported.skipped.iter();
    let skipped = skipped.map(|item| format!("{}: skipped: {}", place(&item.file, item.line), one_line(&item.reason)));
    skipped.chain([total]).collect::<Vec<_>>().join("\n")
}
