//! Removes text for good: one note's, or a whole memory.

use std::sync::Arc;

use serde_json::json;

use super::Memory;
use super::home::discard;
use super::note::Note;
use super::owner::Owner;
use crate::error::{During, Error, Result};
use crate::format::concept::Concept;
use crate::format::record::RecordType;
use crate::format::{limits, path};
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole};
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::vault::Vault;
use crate::vault::forget::{ControlStatus, Controlled};
use crate::vault::read::{Opened, Selector};
use crate::vault::scaffold::{ACTOR, NewRecord};
use crate::vault::view::View;

const TOMBSTONE_TITLE: &str = "Erased note";

impl Memory {
    /// An answer repeats the note of its question, and a correction the copy that it superseded, so they are erased together.
    pub(crate) fn erase(&self, id: &str) -> Result<Controlled> {
        let vault = self.vault_with(id)?;
        let mut view = vault.view()?;
        let Opened { doc, concept, .. } = view.open_as_owner(&Selector::parse(id)?)?;
        if doc.facets.kind != RecordType::Activity {
            return Err(Error::input("only a note can be erased; edit or delete this record's file instead"));
        }
        let mut copies =
            view.open_all(&|facets, standing| standing == Standing::Superseded && facets.kind == RecordType::Activity)?;
        let key = Note::key_of(&concept);
        copies.retain(|copy| copy.doc.path != doc.path && key.is_some() && Note::key_of(&copy.concept) == key);
        let question = doc.entry.corrects.iter().filter(|_| doc.facets.role == RecordRole::Answer);
        let answers = view.catalog().corrections_of(&doc).filter(|newer| {
            doc.facets.role == RecordRole::Choice
                && (newer.facets.role == RecordRole::Answer || *newer.entry.title == *TOMBSTONE_TITLE)
        });
        let twins = question
            .flat_map(|target| view.catalog().find(**target))
            .map(|found| found.0)
            .chain(answers)
            .chain(copies.iter().map(|copy| &copy.doc));
        let twins: Vec<_> = twins.map(|twin| Selector::Path(twin.path.to_string())).collect();
        drop(view);
        // The purge also makes the next index list every temporary file, which taking the lock then removes.
        vault.purging_cache(|| {
            twins.iter().try_for_each(|twin| self.erase_one(&vault, twin).map(drop))?;
            self.erase_one(&vault, &Selector::Path(doc.path.to_string()))
        })
    }

    /// Each step can be repeated, and the one that changes the note's path is last, so running it again finishes it.
    fn erase_one(&self, vault: &Vault, selector: &Selector) -> Result<Controlled> {
        let (lock, mut view) = vault.view_to_write()?;
        let note = view.open_as_owner(selector)?;
        let mut erased = view.forget(&lock, &note.doc, note.standing)?;
        erased.quoted_in = self.files_quoting(&mut view, &note)?;
        // A dream may have put it in other words, so no backup can be told to be free of it.
        self.remove_dream_backup(&lock)?;

        let (root, old) = (&view.root, &*note.doc.path);
        let new = format!("{}/erased-{}.md", path::split(old).0, erased.uid.to_lowercase());
        if note.concept.erased_key().is_none() {
            publish::replace_file(root, old, tombstone(&note).as_bytes()).during("erase", root.absolute(old))?;
        }
        if old != new {
            view.redirect(&lock, old, &new)?;
            publish::rename(&view.root, old, &new).during("rename", view.root.absolute(old))?;
        }
        Ok(Controlled { status: ControlStatus::Erased, path: new, ..erased })
    }

    /// Deletes a memory that was opened by key, with its caches. A later save starts a new one.
    ///
    /// # Errors
    /// `invalid-input` for a folder's memory, and `locked`.
    pub fn destroy(&self) -> Result<()> {
        if !matches!(self.owner(), Owner::Key(_)) {
            return Err(Error::input("only a memory opened by key can be destroyed"));
        }
        let Some(vault) = self.vault()? else { return Ok(()) };
        let _lock = vault.lock()?;
        vault.purging_cache(|| discard(&self.folder(), &self.host().memories()))
    }
}

/// Keeps what other records rely on: the identity, the class, and which note it replaced.
fn tombstone(Opened { doc: Doc { facets, entry, .. }, concept, .. }: &Opened) -> String {
    let record = NewRecord {
        kind: facets.kind,
        uid: entry.uid,
        title: TOMBSTONE_TITLE,
        project: facets.project.as_deref(),
        class: facets.class.as_deref(),
        actor: ACTOR,
        at: entry.at,
        generated_at: entry.generated_at,
    };
    let mut frontmatter = record.frontmatter();
    frontmatter["bookie"]["erased"] = json!(format!("{:016x}", Note::key_of(concept).unwrap_or_default()));
    let edges = concept.relations().map(|edge| match edge.target_uid {
        Some(uid) => edge.kind.edge(&edge.target, uid),
        None => json!({ "kind": edge.kind, "target": edge.target }),
    });
    if let edges @ [_, ..] = &edges.collect::<Vec<_>>()[..] {
        frontmatter["bookie"]["relations"] = json!(edges);
    }
    Concept::compose(&frontmatter, "")
}

impl View<'_> {
    /// Rewrites every mention of the path `old`, whose file name has words of the note's title.
    fn redirect(&self, lock: &WriteLock, old: &str, new: &str) -> Result<()> {
        let records = self.catalog().select(|_, _| true).map(|(doc, _)| Arc::clone(&doc.path));
        let mut reader = self.root.reader();
        for file in records.chain(self.index.strays.keys().cloned()) {
            let text =
                reader.read(&file, limits::CONCEPT_BYTES).ok().and_then(|read| String::from_utf8(read.bytes).ok());
            if let Some(text) = text.and_then(|text| with_name_replaced(&text, &file, old, new)) {
                publish::replace_file(&self.root, &file, text.as_bytes())
                    .during("update", self.root.absolute(&file))?;
            }
        }
        let controls = self.controls()?;
        if controls.state.controls.iter().flat_map(|row| &row.replacement).any(|version| version.path == old) {
            controls.update(lock, &self.root, |state| {
                let versions = state.controls.iter_mut().flat_map(|row| &mut row.replacement);
                versions.filter(|version| version.path == old).for_each(|version| new.clone_into(&mut version.path));
            })?;
        }
        Ok(())
    }
}

/// `text`, which is in `file`, with each absolute or relative path to `old` leading to `new`. `None` if it has none.
fn with_name_replaced(text: &str, file: &str, old: &str, new: &str) -> Option<String> {
    let (old_name, new_name) = (path::split(old).1, path::split(new).1);
    let ends_path = |c: char| c.is_whitespace() || "\"'`<>()[]{},".contains(c);
    let (mut changed, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(old_name) {
        let folders = text[..at].rsplit(ends_path).next().unwrap_or_default();
        if crate::format::links::resolve(&[folders, old_name].concat(), file).as_deref() == Some(old) {
            changed.extend([&text[copied..at], new_name]);
            copied = at + old_name.len();
        }
    }
    (copied > 0).then(|| changed + &text[copied..])
}
