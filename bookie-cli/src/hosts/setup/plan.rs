//! All that setting one host up, or removing it, would change.

use std::fs;
use std::path::PathBuf;

use bookie_core::Result;

use super::disk::{self, Rewrite};
use super::draft::Draft;
use super::launch::Launch;
use super::record::Record;
use super::slot::Kind;
use super::wanted::Wanted;
use super::{FileReport, HostReport, Verdict};
use crate::hosts::Host;
use crate::hosts::activity::Work;

const TRUST_IN_CODEX: &str = "Start `codex`, and trust Bookie's hooks when it asks. Until then it skips them silently.";

pub(super) struct Plan {
    host: Host,
    draft: Draft,
    pub rewrites: Vec<Rewrite>,
    steps: Vec<String>,
    /// The text of the record, if the host was set up.
    recorded: Option<String>,
    is_removal: bool,
}

impl Plan {
    pub(super) fn set_up(host: Host, launch: &Launch, key_variables: &[String]) -> Result<Self> {
        let mut plan = Self::start(host, false)?;
        let draft = &mut plan.draft;
        let wanted = Wanted::of(host, launch, key_variables, &mut draft.documents)?;
        // An earlier run may have registered what is no longer wanted. What it did in another profile stays.
        let (folder, opened) = (host.settings_folder()?, draft.opened_files());
        draft.undo(|slot| {
            let is_in_profile = slot.file.starts_with(&folder) || opened.contains(&slot.file);
            let is_wanted = wanted.kept.contains(slot) || wanted.entries.iter().any(|(wanted, _)| wanted == slot);
            // A project's server that was dropped is no longer there to be listed.
            is_in_profile && !is_wanted && !matches!(slot.kind, Kind::Server | Kind::Header)
        })?;
        wanted.entries.into_iter().try_for_each(|(slot, value)| draft.put(&slot, value))?;
        draft.prune()?;
        draft.record.hooks = !wanted.has_plugin;
        draft.notes.extend(wanted.notes);
        plan.steps = wanted.steps;
        if host == Host::Codex && (plan.draft.has_changed_hooks() || host.last_run(Work::Hook).is_none()) {
            plan.steps.push(TRUST_IN_CODEX.into());
        }
        plan.rewrites = plan.draft.rewrites();
        Ok(plan)
    }

    pub(super) fn remove(host: Host) -> Result<Self> {
        let mut plan = Self::start(host, true)?;
        plan.draft.undo(|_| true)?;
        if plan.recorded.is_some() && !plan.draft.record.hooks {
            plan.steps
                .push("Uninstall Bookie's plugin too. Its hooks are silent now, but its tools still work.".into());
        }
        plan.rewrites = plan.draft.rewrites();
        Ok(plan)
    }

    fn start(host: Host, is_removal: bool) -> Result<Self> {
        let (record, recorded) = Record::read(host)?.unzip();
        let draft = Draft { record: record.unwrap_or_default(), ..Draft::default() };
        Ok(Self { host, draft, rewrites: Vec::new(), steps: Vec::new(), recorded, is_removal })
    }

    pub(super) fn check(&self) -> Result<()> {
        self.rewrites.iter().try_for_each(Rewrite::check)
    }

    pub(super) fn apply(&mut self, set_scope: bool) -> Result<()> {
        self.draft.record.set_scope = set_scope;
        let new = (!self.is_removal).then(|| self.draft.record.text()).transpose()?;
        let record = Rewrite { path: self.host.setup_record()?, old: self.recorded.clone(), new };
        let mut rewrites: Vec<&Rewrite> = self.rewrites.iter().collect();
        // A run that is killed must leave no change that the record does not know.
        if record.old != record.new {
            rewrites.insert(if self.is_removal { rewrites.len() } else { 0 }, &record);
        }
        disk::apply_all(&rewrites)?;
        if self.is_removal {
            self.tidy();
        } else if self.draft.has_changed_hooks() {
            // That the old hooks ran says nothing of these.
            self.host.forget_run(Work::Hook);
        }
        Ok(())
    }

    fn tidy(&self) {
        let mut folders: Vec<&PathBuf> = self.draft.record.made_folders.iter().collect();
        folders.sort();
        // This fails for one that holds anything, and that one should stay.
        folders.into_iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        [Work::Hook, Work::Dream].into_iter().for_each(|work| self.host.forget_run(work));
    }

    pub(super) fn report(self, with_diff: bool) -> HostReport {
        let verdict = match (self.is_removal, self.recorded.is_some()) {
            (true, true) => Verdict::Removed,
            (true, false) => Verdict::NotSetUp,
            (false, true) if self.rewrites.is_empty() => Verdict::Unchanged,
            (false, _) => Verdict::SetUp,
        };
        let file = |rewrite: &Rewrite| {
            let done = self.draft.done.iter().filter(|(slot, _)| slot.file == rewrite.path);
            let mut changes: Vec<String> =
                done.filter_map(|(slot, verb)| Some(format!("{verb} {}", slot.label()?))).collect();
            changes.dedup();
            FileReport { path: rewrite.path.display().to_string(), changes, diff: with_diff.then(|| rewrite.diff()) }
        };
        let files = self.rewrites.iter().map(file).collect();
        HostReport { host: self.host, verdict, files, notes: self.draft.notes, steps: self.steps, error: None }
    }
}
