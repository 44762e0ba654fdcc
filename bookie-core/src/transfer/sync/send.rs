//! Makes a writer's own subfolder say what its ledger does, whatever is there now.
//!
//! Texts and facts are written first, then the index that names them, and only then is anything deleted.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::exchange::Exchange;
use super::fact::{Fact, Row, Value, Writer};
use super::ledger::Ledger;
use super::report::SyncChanges;
use super::shared_note;
use super::snapshot::{Snapshot, line_key};
use super::subfolder::{INDEX_FILE, Index, SharedPage, Subfolder, VERSION, facts_file, mark_of_index};
use crate::error::{During, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::limits;
use crate::format::sync_key::{Day, Key, Mark};
use crate::format::uid::Uid;
use crate::index::entry::Target;
use crate::store::batch::Batch;
use crate::store::publish;
use crate::store::root::{EntryKind, Root, Stat};
use crate::store::walk::Walk;
use crate::transfer::page_lines::text_of;
use crate::vault::view::confirmed_source;

/// Few enough that a new note rewrites little, and enough that a small memory has one file of them.
const FACTS_IN_A_FILE: usize = 256;
const KEPT_INDEXES: usize = 32;

/// Notes, each with its file in the subfolder and the time of its fact.
type NoteNames = Vec<(Uid, String, i64)>;
/// The facts whose text cannot be had.
type Lacking = HashSet<(Key, Writer)>;

/// The subfolder while it is written.
struct Draft<'a> {
    own: &'a Subfolder<'a>,
    /// The stamp of each file that was there and is not known to be wanted.
    unwanted: HashMap<String, Stat>,
    new: Vec<(String, String)>,
}

impl Draft<'_> {
    fn put(&mut self, file: &str, text: String) {
        let was_there = self.unwanted.remove(file).is_some_and(|stat| stat.size == text.len() as u64);
        if !was_there || self.own.bytes(file, text.len()).is_ok_and(|bytes| bytes != text.as_bytes()) {
            self.new.push((file.to_owned(), text));
        }
    }
}

fn sent_mark(stat: Stat, at: i64) -> Mark {
    Mark(xxh3_64_with_seed(&at.to_le_bytes(), stat.stamp))
}

impl Exchange<'_> {
    /// Returns what the subfolder did not have, and whether any of its files has changed.
    pub(super) fn send(&mut self, snapshot: &Snapshot) -> Result<(SyncChanges, bool)> {
        let own = self.own_subfolder();
        let is_own = |fact: &&Fact| fact.holder == own.writer;
        let entries = self.ledger.entries.iter();
        let mut facts = Vec::from_iter(
            entries.flat_map(|(&key, entry)| entry.facts.iter().filter(is_own).map(move |fact| (key, fact))),
        );
        let root = self.shared.folder(&own.path).and_then(|_| Root::open(&own.absolute(""), true));
        if facts.is_empty() && root.is_err() {
            return self.ledger.write(&self.memory.sync_folder()).map(|()| Default::default());
        }
        let mut draft = Draft {
            own: &own,
            unwanted: root.map_or(Ok(HashMap::default()), |root| self.files_in(&root))?,
            new: Vec::new(),
        };
        let (mut lacking, stamped) = self.put_notes(&mut draft, &facts, snapshot)?;
        lacking.extend(put_pages(&mut draft, &facts, snapshot, &self.ledger));
        facts.retain(|(key, fact)| !lacking.contains(&(*key, fact.by)));

        let (old_mark, old_files) = own.index().unwrap_or_default();
        let (mut files, mut unsent) = (BTreeSet::new(), Vec::new());
        for share in in_files(&facts) {
            let text = String::from_iter(share.iter().map(|(key, fact)| json_line(&Row::of(*key, fact))));
            let mark = Mark::of(&text);
            unsent.extend(share.into_iter().filter(|_| !old_files.contains(&mark)));
            draft.put(&facts_file(mark), text);
            files.insert(mark);
        }
        let replaced = old_files.difference(&files).filter_map(|&mark| own.facts([mark]).ok()).flatten();
        let sent: HashSet<(Key, i64)> = replaced.map(|(key, fact)| (key, fact.at)).collect();
        let unsent = unsent.into_iter().filter(|(key, fact)| !sent.contains(&(*key, fact.at)));
        let changes = SyncChanges::of(unsent.map(|(key, fact)| (key, fact.value)), &self.ledger);
        let index = Index {
            version: VERSION,
            memory: self.name.to_owned(),
            facts: files.iter().map(Mark::to_string).collect(),
        };
        let texts = std::mem::take(&mut draft.new);
        draft.put(INDEX_FILE, format!("{:#}\n", serde_json::json!(index)));

        self.write_files(&own, &texts)?;
        for (uid, file, at) in stamped {
            let stat = self.shared.stat(&format!("{}{file}", own.path)).during("look at", own.absolute(&file))?;
            self.ledger.notes.entry(uid).or_default().sent = sent_mark(stat, at);
        }
        // Before the index, so that this writer always knows its own.
        let indexes = &mut self.ledger.indexes;
        for mark in [old_mark, mark_of_index(&files)] {
            if !indexes.iter().rev().take(KEPT_INDEXES / 2).any(|&known| known == mark) {
                indexes.push(mark);
            }
        }
        indexes.drain(..indexes.len().saturating_sub(KEPT_INDEXES));
        self.ledger.write(&self.memory.sync_folder())?;
        self.write_files(&own, &draft.new)?;
        for file in draft.unwanted.keys() {
            publish::remove_file(self.shared, &format!("{}{file}", own.path)).during("delete", own.absolute(file))?;
        }
        Ok((changes, texts.len() + draft.new.len() + draft.unwanted.len() > 0))
    }

    fn files_in(&self, root: &Root) -> Result<HashMap<String, Stat>> {
        let walk = Walk { root, max_entries: limits::ENTRIES, cancel: &self.memory.cancel, prunes: &|_| false };
        let files = walk.run(|(file, stat)| stat.ok().filter(|it| it.kind != EntryKind::Folder).map(|it| (file, it)));
        Ok(files?.into_iter().collect())
    }

    fn write_files(&self, own: &Subfolder, files: &[(String, String)]) -> Result<()> {
        let mut batch = Batch::new(self.shared, files.len());
        self.memory.cancel.start_stage(files.len());
        for (file, text) in files {
            self.memory.cancel.next_file()?;
            batch.add(&format!("{}{file}", own.path), text.as_bytes(), true)?;
        }
        batch.publish().map(drop)
    }

    /// Also returns the notes whose files were looked into.
    fn put_notes(
        &self,
        draft: &mut Draft,
        facts: &[(Key, &Fact)],
        snapshot: &Snapshot,
    ) -> Result<(Lacking, NoteNames)> {
        let mut doubtful = Vec::new();
        for &(key, fact) in facts {
            let (Key::Note(uid), Some(file)) = (key, fact.file(key)) else { continue };
            let sent = self.ledger.notes.get(&uid).map(|files| files.sent);
            match draft.unwanted.get(file).is_some_and(|&stat| Some(sent_mark(stat, fact.at)) == sent) {
                true => drop(draft.unwanted.remove(file)),
                false => doubtful.push((file, uid, fact)),
            }
        }
        doubtful.sort_by_key(|&(file, uid, _)| (file, uid));
        let vault = self.memory.vault_or_create()?;
        let view = vault.view_without_sweep()?;
        let (mut reader, mut lacking, mut stamped) = (view.root.reader(), HashSet::default(), NoteNames::new());
        view.cancel.start_stage(doubtful.len());
        for (file, uid, fact) in doubtful {
            view.cancel.next_file()?;
            let (key, catalog) = (Key::Note(uid), view.catalog());
            let mut from_vault = || {
                let hash = self.ledger.notes.get(&uid).filter(|_| snapshot.value(key) == fact.value)?.hash;
                let (doc, _) = catalog.find(Target::Uid(uid)).find(|(doc, _)| hash == doc.entry.hash.into())?;
                snapshot.values[&key].may_start.then_some(())?;
                let concept =
                    Concept::parse(confirmed_source(&mut reader, doc)?.into_bytes(), "", Rules::LENIENT).ok()?;
                shared_note::text_to_send(&concept, catalog)
            };
            let is_taken = stamped.last().is_some_and(|(_, last, _)| last == file);
            if !is_taken && draft.unwanted.contains_key(file) && draft.own.note(key, fact).is_ok() {
                draft.unwanted.remove(file);
            } else if let Some(text) = from_vault().filter(|_| !is_taken) {
                draft.put(file, text);
            } else {
                lacking.insert((key, fact.by));
                continue;
            }
            stamped.push((uid, file.to_owned(), fact.at));
        }
        Ok((lacking, stamped))
    }
}

/// A day's file has this writer's own entries, and `MEMORY.md` is whole.
fn put_pages(draft: &mut Draft, facts: &[(Key, &Fact)], snapshot: &Snapshot, ledger: &Ledger) -> Lacking {
    let mut pages = BTreeMap::<(&str, Option<Day>), BTreeMap<Key, &Fact>>::new();
    for &(key, fact) in facts {
        let (day, file) = match (key, fact.file(key)) {
            (Key::Line(day, _), Some(file)) => (day, file),
            (Key::Layout, Some(file)) => (None, file),
            _ => continue,
        };
        pages.entry((file, day)).or_default().insert(key, fact);
    }
    let mut lacking = Lacking::default();
    for ((file, day), facts) in pages {
        // While the page here is missing or broken, what was sent stays.
        let mut lines =
            snapshot.pages.get(&day).cloned().or_else(|| Some(draft.own.page(file).ok()?.lines)).unwrap_or_default();
        lines.retain(|line| {
            let key = line_key(day, line);
            if day.is_some() {
                facts.contains_key(&key)
            } else {
                snapshot.pages.contains_key(&day) || ledger.value(key) == Value::Yes
            }
        });
        let page = SharedPage::of(lines);
        lacking.extend(
            facts.into_iter().filter(|(key, fact)| !page.has(*key, fact.value)).map(|(key, fact)| (key, fact.by)),
        );
        draft.put(file, day.map(|day| format!("# {day}\n\n")).unwrap_or_default() + &text_of(&page.lines));
    }
    lacking
}

/// All facts of a note, or of a day, go in one file, which follows from that alone until their number has doubled.
fn in_files<'a>(facts: &[(Key, &'a Fact)]) -> Vec<Vec<(Key, &'a Fact)>> {
    let mut files = vec![Vec::new(); facts.len().div_ceil(FACTS_IN_A_FILE).next_power_of_two()];
    for &(key, fact) in facts {
        let place = match key {
            Key::Line(Some(day), _) | Key::Dreamed(day, _) => xxh3_64(day.to_string().as_bytes()),
            Key::Line(None, mark) => mark.0,
            _ => key.uid().map_or(0, Uid::spread),
        };
        let count = files.len() as u64;
        files[(place % count) as usize].push((key, fact));
    }
    files.retain(|facts| !facts.is_empty());
    files
}

fn json_line(row: &Row) -> String {
    serde_json::to_string(row).expect("a row has string keys only") + "\n"
}
