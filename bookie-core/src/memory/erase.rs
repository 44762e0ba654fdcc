//! Removes text for good: one note's, or a whole memory.

use std::collections::BTreeSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::Memory;
use super::home::discard;
use super::list::summaries;
use super::note::Note;
use super::owner::Owner;
use super::quoting::{mentions, quotes_of};
use super::remember::NoteLink;
use super::survey::Survey;
use crate::error::{During, Error, Result};
use crate::format::concept::Concept;
use crate::format::imported::{self, ImportedFrom};
use crate::format::record::RecordType;
use crate::format::uid::Uid;
use crate::format::yaml::Mapping;
use crate::format::{limits, path};
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole, Target};
use crate::recall::quotes::{self, Quotes};
use crate::store::lock::WriteLock;
use crate::store::publish;
use crate::vault::Vault;
use crate::vault::forget::{ControlStatus, Controlled, uids};
use crate::vault::read::{Opened, RecordId, Selector};
use crate::vault::scaffold::{ACTOR, NewRecord};
use crate::vault::sources::Scope;
use crate::vault::view::View;
use crate::vault::withdrawn::{QUOTES_FIELD, hashes_of};

pub(super) const TOMBSTONE_TITLE: &str = "Erased note";

/// What erasing one note would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Erasure {
    /// The note, and those that repeat it and so go with it, such as the question of an answer.
    pub erased: Vec<NoteLink>,
    /// Its other versions and copies. They keep their text, unless it is erased `everywhere`.
    pub remaining: Vec<NoteLink>,
}

impl Memory {
    /// Says which notes an erase of this one would take, to be shown to the owner first. It changes nothing.
    ///
    /// # Errors
    /// As [`read`](Self::read), and `invalid-input` for anything but a note of the owner's.
    pub fn erasure(&self, id: impl Into<RecordId>) -> Result<Erasure> {
        let located = self.locate(&id.into().id)?;
        let vault = located.own_vault("it can be forgotten, but not erased")?;
        let mut view = vault.view()?;
        let note = view.open_to_erase(&located.selector)?;
        let (doomed, remaining) = view.family_of(&note)?;
        let links = |notes: Vec<Opened>| {
            let with_text = notes.iter().filter(|note| note.concept.erased_key().is_none());
            with_text.map(|note| NoteLink::of(&note.doc)).collect()
        };
        Ok(Erasure { erased: links([note].into_iter().chain(doomed).collect()), remaining: links(remaining) })
    }

    /// Each step can be repeated, and the named note is last, so running it again finishes it.
    /// `holder` is this memory or the root memory.
    pub(crate) fn erase(&self, holder: &Self, selector: &Selector, is_everywhere: bool) -> Result<Controlled> {
        let vault = holder.vault()?.ok_or_else(|| selector.not_found())?;
        let (lock, mut view) = vault.view_to_write()?;
        let note = view.open_to_erase(selector)?;
        let (mut doomed, mut remaining) = view.family_of(&note)?;
        if is_everywhere {
            doomed.append(&mut remaining);
        }
        let mut along = view.going_with(&note)?;
        along.retain(|_| note.standing != Standing::Forgotten);
        view.forget(&lock, &note, &along)?;
        let mut files = Vec::new();
        for version in doomed.iter().chain([&note]) {
            files.extend(view.files_of(version.doc.entry.uid)?);
        }
        let quotes = quotes_of(&files);
        let side_files = view.clear_side_files(&lock, &files, &quotes, is_everywhere)?;
        drop((view, lock));

        if is_everywhere {
            self.remove_quotes(&quotes)?;
        }
        let in_folders = if holder.scope() == Scope::Global {
            self.clear_folders(&note, &quotes, is_everywhere)?
        } else {
            BTreeSet::new()
        };
        for other in &doomed {
            holder.erase_one(&vault, other.doc.entry.uid)?;
        }
        let (path, mut quoted_in) = holder.erase_one(&vault, note.doc.entry.uid)?;
        quoted_in.splice(..0, self.pages_quoting(&note)?);
        let in_folders: Vec<String> = in_folders.into_iter().filter(|file| !quoted_in.contains(file)).collect();
        quoted_in.extend(in_folders.into_iter().chain(side_files));
        remaining.retain(|other| other.concept.erased_key().is_none());
        Ok(Controlled {
            quoted_in,
            along: uids(along.iter().chain(doomed.iter().map(|other| &other.doc))),
            remaining: uids(remaining.iter().map(|other| &other.doc)),
            ..Controlled::new(ControlStatus::Erased, note.doc.entry.uid, &path)
        })
    }

    /// Any folder may have quoted a global note. Returns the pages that still do, and each memory that could not be opened.
    fn clear_folders(&self, note: &Opened, quotes: &Quotes, is_everywhere: bool) -> Result<BTreeSet<String>> {
        let mut files = BTreeSet::new();
        for summary in summaries(&Survey::of(self.host())?, self.host()) {
            let Some(folder) = summary.linked_folders.into_iter().chain(summary.folder).next() else { continue };
            let memory = Self::of(Owner::Folder(folder.into()), self.host().clone()).with_cancel(&self.cancel);
            let clear = || {
                if is_everywhere {
                    memory.remove_quotes(quotes)?;
                }
                // Its last dream may have been given the note in other words.
                if let Some(vault) = memory.vault()?.filter(|_| is_everywhere || memory.place() == self.place()) {
                    memory.remove_dream_backup(&vault.lock()?)?;
                }
                memory.pages_quoting(note)
            };
            files.extend(clear().unwrap_or_else(|_| vec![summary.vault_path]));
        }
        self.cancel.check().map(|()| files)
    }

    /// Returns the note's new path, and the files besides pages that quote it.
    fn erase_one(&self, vault: &Vault, uid: Uid) -> Result<(String, Vec<String>)> {
        let (lock, mut view) = vault.view_to_write()?;
        let note = view.open_as_owner(&Selector::Uid(uid))?;
        view.forget(&lock, &note, &[])?;
        let hashes: BTreeSet<u64> = view.files_of(uid)?.iter().flat_map(|file| hashes_of(&file.concept)).collect();
        // A dream may have put it in other words, so no backup can be told to be free of it.
        self.remove_dream_backup(&lock)?;

        let old = &*note.doc.path;
        let new = format!("{}/erased-{}.md", path::split(old).0, uid.to_string().to_lowercase());
        let mut changed: Vec<Arc<str>> =
            view.catalog().find(Target::Uid(uid)).map(|(file, _)| Arc::clone(&file.path)).collect();
        // A sync tool's copies of it go, even those that can no longer be read.
        changed.extend(
            view.index.strays.iter().filter(|(_, stray)| stray.uid == Some(uid)).map(|(file, _)| Arc::clone(file)),
        );
        if note.concept.erased_key().is_none() {
            publish::replace_file(&view.root, old, tombstone(&note, &Vec::from_iter(hashes)).as_bytes())
                .during("erase", view.root.absolute(old))?;
        }
        for copy in changed.iter().filter(|copy| ***copy != *old) {
            view.redirect(&lock, copy, &new, &|_| false)?;
            publish::remove_file(&view.root, copy).during("delete", view.root.absolute(copy))?;
        }
        let mut quoted_in = Vec::new();
        if old != new {
            quoted_in = view.redirect(&lock, old, &new, &mentions(&note))?;
            publish::rename(&view.root, old, &new).during("rename", view.root.absolute(old))?;
        }
        changed.push(new.as_str().into());
        drop(view);
        // A new view, since the files that named the note have changed too.
        vault.view()?.purge_cache(changed)?;
        Ok((new, quoted_in))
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
        // It has no text, and mostly there is none.
        let _ = std::fs::remove_dir_all(self.activity_folder());
        let _lock = vault.lock()?.across_rename();
        vault.purging_cache(|| discard(&self.folder(), &self.host().memories()))
    }
}

/// Keeps what other records rely on: the identity, the class, and which note it replaced.
fn tombstone(Opened { doc: Doc { facets, entry, .. }, concept, .. }: &Opened, hashes: &[u64]) -> String {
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
    mark_erased(&mut frontmatter, Note::key_of(concept).unwrap_or_default(), hashes);
    if let Some(from) = ImportedFrom::of(concept) {
        frontmatter["bookie"][imported::SLOT_FIELD] = json!(from.slot());
        frontmatter["bookie"][imported::NEAR_FIELD] = quotes::without_a_word(concept.body()).iter().map(hex).collect();
    }
    if let Some(class) = facets.saved_as {
        frontmatter["bookie"]["saved_as"] = json!(class);
    }
    let edges = concept.relations().map(|edge| match edge.target_uid {
        Some(uid) => edge.kind.edge(&edge.target, uid),
        None => json!({ "kind": edge.kind, "target": edge.target }),
    });
    if let edges @ [_, ..] = &edges.collect::<Vec<_>>()[..] {
        frontmatter["bookie"]["relations"] = json!(edges);
    }
    Concept::compose(&frontmatter, "")
}

/// Leaves enough to know the text again, whole or quoted, and no more.
pub(super) fn mark_erased(frontmatter: &mut Mapping, key: u64, quotes: &[u64]) {
    frontmatter["bookie"]["erased"] = json!(hex(&key));
    if !quotes.is_empty() {
        frontmatter["bookie"][QUOTES_FIELD] = quotes.iter().map(hex).collect();
    }
}

fn hex(hash: &u64) -> String {
    format!("{hash:016x}")
}

impl View<'_> {
    fn open_to_erase(&mut self, selector: &Selector) -> Result<Opened> {
        let note = self.open_as_owner(selector)?;
        if note.doc.facets.kind != RecordType::Activity {
            return Err(Error::input("only a note or a line can be erased; edit or delete this record's file instead"));
        }
        Ok(note)
    }

    /// A sync tool's copy of a note may say something else.
    fn files_of(&mut self, uid: Uid) -> Result<Vec<Opened>> {
        let paths: Vec<String> = self.catalog().find(Target::Uid(uid)).map(|(file, _)| file.path.to_string()).collect();
        paths.into_iter().map(|path| self.open_as_owner(&Selector::Path(path))).collect()
    }

    /// The notes that any erase takes with this one, and then its other versions and copies.
    ///
    /// An answer repeats its question's note, and a correction the first save that it superseded.
    fn family_of(&mut self, note: &Opened) -> Result<(Vec<Opened>, Vec<Opened>)> {
        let (catalog, doc) = (self.catalog(), &note.doc);
        let earlier = |doc: &Doc| {
            doc.entry.corrects.iter().flat_map(|target| catalog.find(**target)).map(|found| found.0).collect::<Vec<_>>()
        };
        let question = earlier(doc).into_iter().filter(|_| doc.facets.role == RecordRole::Answer);
        let answers = catalog.corrections_of(doc).filter(|newer| {
            doc.facets.role == RecordRole::Choice
                && (newer.facets.role == RecordRole::Answer || *newer.entry.title == *TOMBSTONE_TITLE)
        });
        let mut always: BTreeSet<Uid> = question.chain(answers).map(|other| other.entry.uid).collect();

        let (mut versions, mut waiting) = (BTreeSet::from([doc.entry.uid]), vec![doc]);
        while let Some(version) = waiting.pop() {
            let neighbours = earlier(version).into_iter().chain(catalog.corrections_of(version));
            waiting.extend(neighbours.filter(|other| versions.insert(other.entry.uid)));
        }
        let mut family = versions.clone();
        for uid in versions {
            let version = self.open_as_owner(&Selector::Uid(uid))?;
            for (copy, standing) in self.copies_of(&version)? {
                family.insert(copy.entry.uid);
                always.extend((uid == doc.entry.uid && standing == Standing::Superseded).then_some(copy.entry.uid));
            }
        }
        family.remove(&doc.entry.uid);
        let opened: Result<Vec<Opened>> =
            family.into_iter().map(|uid| self.open_as_owner(&Selector::Uid(uid))).collect();
        Ok(opened?.into_iter().partition(|other| always.contains(&other.doc.entry.uid)))
    }

    /// Rewrites every mention of the path `old`, whose file name has words of the note's title. Since that reads every file,
    /// it also gives the absolute paths of those, pages aside, in which `is_quote` finds something.
    fn redirect(&self, lock: &WriteLock, old: &str, new: &str, is_quote: &dyn Fn(&str) -> bool) -> Result<Vec<String>> {
        let records = self.catalog().select(|_, _| true).map(|(doc, _)| Arc::clone(&doc.path));
        let (mut reader, mut quoted_in) = (self.root.reader(), Vec::new());
        for file in records.chain(self.index.strays.keys().cloned()) {
            let text =
                reader.read(&file, limits::CONCEPT_BYTES).ok().and_then(|read| String::from_utf8(read.bytes).ok());
            let is_page = || self.catalog().at_path(&file).is_some_and(|(doc, _)| doc.facets.role.is_page());
            if text.as_deref().is_some_and(is_quote) && !is_page() {
                quoted_in.push(self.root.absolute(&file).to_string_lossy().into_owned());
            }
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
        quoted_in.sort();
        Ok(quoted_in)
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
