//! Changes to a host's files, made in memory first, so that one bad file stops them all.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use bookie_core::Result;
use serde_json::{Value, json};

use super::disk::Rewrite;
use super::document::Document;
use super::record::{Change, Record};
use super::server;
use super::slot::{Kind, Slot};

#[derive(Default)]
pub(super) struct Documents(BTreeMap<PathBuf, Document>);

impl Documents {
    pub(super) fn open(&mut self, file: &Path) -> Result<&mut Document> {
        Ok(match self.0.entry(file.to_owned()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Document::read(file)?),
        })
    }
}

#[derive(Default)]
pub(super) struct Draft {
    pub documents: Documents,
    pub record: Record,
    /// Each slot that was changed, with a verb for how.
    pub done: Vec<(Slot, &'static str)>,
    pub notes: Vec<String>,
}

impl Draft {
    pub(super) fn put(&mut self, slot: &Slot, after: Option<Value>) -> Result<()> {
        let found = self.write(slot, after.as_ref())?;
        if let Some(change) = self.record.changes.iter_mut().find(|change| change.slot == *slot) {
            (change.before, change.after) = (change.without_setup(found.as_ref()), after);
        } else if found != after {
            self.record.changes.push(Change { slot: slot.clone(), before: found, after });
        } else if after.is_some() && slot.starts_bookie() {
            // Only `setup` writes exactly this, so its record was lost. A rule may well be the owner's.
            self.record.changes.push(Change { slot: slot.clone(), before: None, after });
        }
        Ok(())
    }

    /// Takes back the recorded changes that `is_due` picks.
    pub(super) fn undo(&mut self, is_due: impl Fn(&Slot) -> bool) -> Result<()> {
        let due: Vec<Change> = self.record.changes.extract_if(.., |change| is_due(&change.slot)).collect();
        let (headers, others): (Vec<_>, Vec<_>) = due.iter().partition(|change| change.slot.kind == Kind::Header);
        others.into_iter().try_for_each(|change| self.take_back(change))?;
        self.prune()?;
        for Change { slot, .. } in headers {
            let keys = self.documents.open(&slot.file)?.get(&slot.path[..0]).and_then(Value::as_object);
            if keys.is_some_and(|keys| keys.len() == 1) {
                self.write(slot, None)?;
            }
        }
        Ok(())
    }

    fn take_back(&mut self, change @ Change { slot, before, after }: &Change) -> Result<()> {
        let found = slot.get(self.documents.open(&slot.file)?);
        let is_ours = found == *after
            || found.as_ref().zip(after.as_ref()).is_some_and(|(found, _)| match slot.kind {
                // Hosts add keys of their own to a server, which mean nothing without it.
                Kind::Server => server::is_plain(found, None),
                Kind::Hook | Kind::NumberedHook => true,
                _ => false,
            });
        if is_ours {
            self.write(slot, change.without_setup(found.as_ref()).as_ref())?;
        } else if let Some(label) = slot.label().filter(|_| found.is_some() && found != *before) {
            self.notes.push(format!("Left in {}, because you have changed it: {label}.", slot.file.display()));
        }
        Ok(())
    }

    /// Returns what the slot held.
    fn write(&mut self, slot: &Slot, value: Option<&Value>) -> Result<Option<Value>> {
        let document = self.documents.open(&slot.file)?;
        let found = slot.get(document);
        match value {
            Some(value) => {
                for path in slot.fill(document, value)? {
                    add(&mut self.record.made_keys, (slot.file.clone(), path));
                }
            }
            None => slot.clear(document)?,
        }
        if slot.get(document) != found {
            let verb = value.map_or("removed", |_| if found.is_some() { "changed" } else { "added" });
            self.done.push((slot.clone(), verb));
        }
        Ok(found)
    }

    /// Removes the tables and lists that were made for slots which are empty again.
    pub(super) fn prune(&mut self) -> Result<()> {
        let mut made = self.record.made_keys.clone();
        made.sort_by_key(|(_, path)| std::cmp::Reverse(path.len()));
        for key @ (file, path) in &made {
            let Some(document) = self.documents.0.get_mut(file) else { continue };
            if document.get(path).is_none_or(|value| *value == json!({}) || *value == json!([])) {
                document.put(path, None)?;
                self.record.made_keys.retain(|other| other != key);
            }
        }
        Ok(())
    }

    pub(super) fn has_changed_hooks(&self) -> bool {
        self.done.iter().any(|(slot, _)| slot.is_hook())
    }

    pub(super) fn opened_files(&self) -> Vec<PathBuf> {
        self.documents.0.keys().cloned().collect()
    }

    /// The files that differ. It notes in the record which of them are new.
    pub(super) fn rewrites(&mut self) -> Vec<Rewrite> {
        let (record, mut rewrites) = (&mut self.record, Vec::new());
        for (path, document) in &self.documents.0 {
            let (old, mut new) = (document.original.clone(), document.text());
            if old == new {
                continue;
            }
            match old.as_deref() {
                None => {
                    add(&mut record.made_files, path.clone());
                    for folder in path.ancestors().skip(1).take_while(|folder| !folder.exists()) {
                        add(&mut record.made_folders, folder.to_owned());
                    }
                }
                Some("") => add(&mut record.empty_files, path.clone()),
                // A dotfile manager may have taken the file over, and its link must not be left dangling.
                Some(_) if document.is_blank() && record.made_files.contains(path) && !path.is_symlink() => new = None,
                Some(_) if document.is_blank() && record.empty_files.contains(path) => new = Some(String::new()),
                Some(_) => {}
            }
            rewrites.push(Rewrite { path: path.clone(), old, new });
        }
        rewrites
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
