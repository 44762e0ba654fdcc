//! Carries out a plan. Every step leaves a state from which a new plan finishes the work.

use super::documents::Receipt;
use super::plan::{NewFile, Plan};
use super::turns::{Write, in_turns, record_at, write_files};
use super::{pages, stored};
use crate::error::Result;
use crate::format::digest::Digest;
use crate::memory::Memory;

impl Memory {
    pub(super) fn carry_out(&self, plan: &Plan) -> Result<()> {
        let vault = self.vault_or_create()?;
        let folder = vault.root().parent().unwrap_or(vault.root());
        Receipt::drop_all(&stored::manifest_of(vault.root())?.vault_uid, self.host());
        self.cancel.start_stage(plan.logs.len() + plan.files.len() + plan.gains.len() + plan.lines.pages.len());
        // First, so that no forgotten note is ever recalled.
        if !plan.controls.is_empty() {
            let (lock, view) = vault.view_to_write()?;
            plan.controls.write(&lock, &view, folder)?;
        }
        if self.dream_state()?.consolidated.goes_by_time() {
            let (lock, view) = vault.view_to_write()?;
            self.update_dream_state(&lock, |state, now| state.consolidated.name_told(view.catalog(), now))?;
        }
        in_turns(&vault, &plan.logs, |lock, mut turn| (&mut turn).try_for_each(|log| log.write(lock, folder)))?;
        write_files(&vault, &plan.files, |root, NewFile { uid, path, source, attachment, replaces }| {
            if let Some(hash) = replaces {
                let is_unchanged = record_at(root, path).is_some_and(|now| Digest::of(now.source()) == *hash);
                return Ok(is_unchanged.then(|| Write::Changed { path, source: source.to_string() }));
            }
            attachment.iter().try_for_each(|attachment| attachment.copy(root))?;
            Ok(Some(Write::New { uid: *uid, path, source: (**source).into() }))
        })?;
        write_files(&vault, &plan.gains, |root, gain| {
            let record = record_at(root, &gain.path).filter(|record| record.erased_key().is_none());
            record.map(|record| Ok(Write::Changed { path: &gain.path, source: gain.applied_to(&record)? })).transpose()
        })?;
        if !plan.lines.pages.is_empty() {
            // The new files are indexed before the lock is taken.
            drop(vault.view()?);
        }
        in_turns(&vault, &plan.lines.pages, |lock, turn| {
            let mut view = vault.view_of_files()?;
            let written = turn.map(|page| Ok((page, page.write(lock, &mut view)?)));
            pages::note_dreamed(&written.collect::<Result<Vec<_>>>()?, self, lock, &view)
        })?;
        if !plan.lines.history.is_empty() {
            plan.lines.history.append(&vault.lock()?, folder)?;
        }
        Ok(())
    }
}
