//! The command that brings notes in.

use std::path::PathBuf;

use bookie_core::{FoundImported, ImportFoundRequest, ImportRequest, Importable, Imported, Memory};
use clap::Args;

use crate::failure::Outcome;
use crate::input;
use crate::output::{Output, counted, place, tell};
use crate::progress::with_progress;
use crate::target::Target;
use crate::terminal::one_line;

#[derive(Args)]
pub(crate) struct Import {
    /// Markdown files, the MCP memory server's file, an export, another Bookie home, or pi-bookie's store
    /// [default: look for what agents keep about this project, and ask]
    path: Option<PathBuf>,
    /// Only report what would happen
    #[arg(long)]
    dry_run: bool,
    /// Without a path: take what is found, and do not ask
    #[arg(long)]
    yes: bool,
}

impl Import {
    pub(super) fn run(self, target: &Target, output: &Output) -> Outcome {
        let memory = target.memory()?;
        let Some(path) = &self.path else { return self.look_around(&memory, output) };
        let request = ImportRequest::new(path).dry_run(self.dry_run);
        let imported = with_progress(|token| memory.with_cancel(token).import(request))?;
        output.result(&imported, |imported| describe(imported, self.dry_run))?;
        if !self.dry_run {
            super::meaning::catch_up(&memory, output);
        }
        Ok(())
    }

    fn look_around(&self, memory: &Memory, output: &Output) -> Outcome {
        let run = |dry_run| {
            with_progress(|token| {
                memory.with_cancel(token).import_found(ImportFoundRequest::default().dry_run(dry_run))
            })
        };
        let is_dry = self.dry_run || !self.yes;
        let found = run(is_dry)?;
        let Imported { added, updated, removed, journal_entries, forgotten, erased, .. } = found.imported;
        let waits = !self.dry_run && !self.yes && added + updated + removed + journal_entries + forgotten + erased > 0;
        if waits && input::can_ask(output) {
            tell(&describe_found(&found, true));
            if !input::confirm("Import these?")? {
                return Ok(());
            }
            let mut imported = run(false)?.imported;
            imported.skipped.retain(|skipped| !found.imported.skipped.contains(skipped));
            output.result(&imported, |imported| describe(imported, false))?;
        } else {
            output.result(&found, |found| describe_found(found, is_dry))?;
            if waits {
                output.remark("Nothing was imported. To take these: bookie import --yes");
            }
            if is_dry {
                return Ok(());
            }
        }
        super::meaning::catch_up(memory, output);
        Ok(())
    }
}

fn describe_found(FoundImported { found, imported, .. }: &FoundImported, is_dry: bool) -> String {
    if found.is_empty() && imported.removed == 0 && imported.skipped.is_empty() {
        return "Found nothing that an agent keeps about this project. For other notes: bookie import PATH".into();
    }
    let mut lines = Vec::new();
    let mut sorted = Vec::from_iter(found);
    sorted.sort_by_key(|it| &it.left_out);
    for same in sorted.chunk_by(|a, b| a.left_out == b.left_out) {
        lines.push(same[0].left_out.as_ref().map_or("Found:".into(), |why| format!("Left out, because {why}:")));
        lines.extend(same.iter().map(|Importable { path, what, .. }| format!("  {} ({what})", one_line(path))));
    }
    lines.extend(
        sorted.iter().any(|it| it.left_out.is_some()).then(|| "To take one all the same: bookie import PATH".into()),
    );
    lines.push(describe(imported, is_dry));
    lines.join("\n")
}

fn describe(imported: &Imported, is_dry: bool) -> String {
    let mut total = format!("{} {}", if is_dry { "would add" } else { "added" }, counted(imported.added, "note"));
    let counts = [
        (imported.updated, "changed in the source"),
        (imported.removed, "gone from the source"),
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
