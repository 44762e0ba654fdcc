//! A memory as it is now, as the value of each key.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::fact::Value;
use super::ledger::Ledger;
use super::{shared_note, twins};
use crate::error::Result;
use crate::format::concept::{Concept, Rules};
use crate::format::page::{bare, lines_of};
use crate::format::path;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::sync_key::{Day, Key, Mark};
use crate::format::uid::Uid;
use crate::host::Host;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, RecordRole};
use crate::memory::Memory;
use crate::memory::dream::progress::Progress;
use crate::memory::home::PROJECT_PATH;
use crate::memory::journal::date_of;
use crate::memory::pages::Page;
use crate::recall::quotes::Quotes;
use crate::store::parallel;
use crate::transfer::page_lines::{Line, lines_in, text_of};
use crate::vault::acts::{self, Act};
use crate::vault::view::{View, confirmed_source};

pub(super) const MEMORY_FILE: &str = "/MEMORY.md";
/// A journal file's name has it before the minutes by which its times are ahead of UTC.
pub(super) const OFFSET_SIGN: &str = ".utc";

pub(super) struct Local {
    pub value: Value,
    detail: Detail,
    /// False for what stays on the machine. It then gets a fact only if it has travelled before.
    pub may_start: bool,
}

enum Detail {
    None,
    Text(Box<str>),
    /// Few of these are ever asked for.
    FileOf(Doc),
}

impl Local {
    fn plain(value: Value, may_start: bool) -> Self {
        Self { value, detail: Detail::None, may_start }
    }

    /// As a [`Fact`](super::fact::Fact) has it.
    pub(super) fn detail(&self, host: &Host) -> Option<Box<str>> {
        match &self.detail {
            Detail::None => None,
            Detail::Text(text) => Some(text.clone()),
            Detail::FileOf(doc) => Some(shared_note::file_of(doc, host)),
        }
    }
}

pub(super) enum Seen<'a> {
    Is(&'a Local),
    /// Its note or page is here without it.
    Absent,
    /// Its note or page has no file. That is no deletion, and it is fetched again.
    Missing,
    /// Its file is broken or holds a secret, and is left alone until someone mends it.
    Unknown,
}

#[derive(Default)]
pub(super) struct Snapshot {
    pub values: HashMap<Key, Local>,
    pub acts: BTreeMap<Key, Act>,
    /// The lines that may travel, for each day that has a page and for `MEMORY.md`.
    pub pages: HashMap<Option<Day>, Vec<Line>>,
    pub page_files: BTreeMap<Option<Day>, BTreeSet<Uid>>,
    pub revision: u64,
    /// Notes and pages that stay here until they are mended.
    pub held_back: Vec<Arc<str>>,
    /// The pages that have all the files that they had at the last look. Only from those can a line have been deleted.
    whole_pages: HashSet<Option<Day>>,
    /// Otherwise an older record of what was forgotten has been put back, and what that lacks was not restored.
    has_newer_controls: bool,
    unknown_notes: HashSet<Uid>,
    unknown_pages: HashSet<Option<Day>>,
}

pub(super) fn line_key(day: Option<Day>, line: &Line) -> Key {
    Key::Line(day, Mark::of(line.bare()))
}

impl Snapshot {
    pub(super) fn take(memory: &Memory, ledger: &mut Ledger) -> Result<Self> {
        // Before the pages, which a dream writes first: no line may count as dreamed while its memory is not sent.
        let progress = memory.dream_state()?.consolidated;
        let vault = memory.vault_or_create()?;
        // Likewise before the view, which then has what each act did.
        let mut snapshot = Self { acts: acts::in_folder(&memory.sync_folder())?, ..Self::default() };
        let mut view = vault.view()?;
        for (file, stray) in &view.index.strays {
            snapshot.unknown_notes.extend(stray.uid);
            snapshot.unknown_pages.extend(page_at(file));
        }
        snapshot.add_notes(&view, ledger, &progress)?;
        let [withheld, _] = memory.withheld_by_class(Some(&mut view))?;
        snapshot.add_pages(&mut view, &withheld, &progress)?;
        let is_whole = |(day, files): &(&Option<Day>, &BTreeSet<Uid>)| {
            ledger.pages.get(day).is_none_or(|had| had.is_subset(files))
        };
        snapshot.whole_pages = snapshot.page_files.iter().filter(is_whole).map(|(day, _)| *day).collect();
        snapshot.revision = view.controls()?.state.sequence;
        snapshot.has_newer_controls = snapshot.revision > ledger.revision;
        Ok(snapshot)
    }

    pub(super) fn seen(&self, key: Key) -> Seen<'_> {
        let (is_unknown, is_here) = match (key, self.values.get(&key)) {
            (Key::Line(day, _), _) if self.unknown_pages.contains(&day) => (true, false),
            (_, Some(local)) => return Seen::Is(local),
            (Key::Line(day, _), None) => (false, self.whole_pages.contains(&day)),
            (Key::Layout, None) => (self.unknown_pages.contains(&None), false),
            (Key::Dreamed(day, _), None) => (self.unknown_pages.contains(&Some(day)), false),
            (Key::Forgotten(_), None) => {
                (false, self.has_newer_controls || self.acts.get(&key).is_some_and(|act| !act.is_on))
            }
            (Key::Tag(uid, _) | Key::Pin(uid), None) => {
                (self.unknown_notes.contains(&uid), self.values.contains_key(&Key::Note(uid)))
            }
            (Key::Told(uid), None) => (self.unknown_notes.contains(&uid), self.has_text_of(uid)),
            (Key::Note(uid) | Key::Replaced(uid) | Key::Kept(uid), None) => (self.unknown_notes.contains(&uid), false),
        };
        match () {
            () if is_here => Seen::Absent,
            () if is_unknown => Seen::Unknown,
            () => Seen::Missing,
        }
    }

    pub(super) fn value(&self, key: Key) -> Value {
        self.values.get(&key).map_or(Value::No, |local| local.value)
    }

    pub(super) fn has_text_of(&self, uid: Uid) -> bool {
        matches!(self.value(Key::Note(uid)), Value::Text(_))
    }

    fn set(&mut self, key: Key, value: Value, detail: Option<Box<str>>) {
        self.values.insert(key, Local { value, detail: detail.map_or(Detail::None, Detail::Text), may_start: true });
    }

    fn add_notes(&mut self, view: &View, ledger: &mut Ledger, progress: &Progress) -> Result<()> {
        let (catalog, controls, now) = (view.catalog(), view.controls()?, view.host.now().as_millisecond());
        let all = catalog.select(|_, _| true).filter(|(doc, _)| catalog.original_of(doc).is_none());
        let notes = Vec::from_iter(all);
        read_changed(view, &notes, ledger)?;
        self.values.reserve(2 * notes.len());
        for &(doc, standing) in &notes {
            let (uid, is_internal) = (doc.entry.uid, class_of(doc) == Sensitivity::Internal);
            let read = ledger.notes.get(&uid).filter(|files| files.hash == doc.entry.hash.into());
            let value = match read.map(|files| files.value) {
                Some(Value::Text(_)) if leads_to_hidden(view, doc, standing) => Value::Withheld,
                Some(Value::Text(_)) if doc.facets.has_secret || doc.facets.has_conflict => Value::No,
                value => value.unwrap_or_default(),
            };
            if value == Value::No {
                self.held_back.extend((doc.facets.has_secret || doc.facets.has_conflict).then(|| doc.path.clone()));
                self.unknown_notes.insert(uid);
                continue;
            }
            let may_start = is_internal && value != Value::Withheld;
            let detail = if may_start { Detail::FileOf(doc.clone()) } else { Detail::None };
            self.values.insert(Key::Note(uid), Local { value, detail, may_start });
            let corrected = || catalog.corrections_of(doc).map(|newer| newer.entry.uid).min();
            let successor = (standing != Standing::Current)
                .then(|| controls.controlled.replacements.get(&uid).copied().or_else(corrected));
            if let Some(successor) = successor.flatten() {
                // A later version may be visible although the next is not.
                let end = view.visible_end(doc, standing, &|facets| {
                    Sensitivity::named(facets.class.as_deref()) == Sensitivity::Internal
                });
                let is_next_hidden = catalog.corrections_of(doc).any(|next| class_of(next) != Sensitivity::Internal);
                let value = Value::By(end.filter(|_| is_next_hidden).map_or(successor, |end| end.entry.uid));
                let may_start = may_start || ledger.entries.contains_key(&Key::Note(uid));
                let value = ledger
                    .entries
                    .get(&Key::Replaced(uid))
                    .map(|entry| entry.here)
                    .filter(|&it| it != Value::No)
                    .unwrap_or(value);
                self.values.insert(Key::Replaced(uid), Local::plain(value, may_start));
            }
            if matches!(value, Value::Text(_)) {
                doc.entry.tags.iter().for_each(|tag| self.set(Key::tag(uid, tag), Value::Yes, Some(tag.clone())));
                let is_told = doc.entry.corrects.is_some() && progress.has_told(doc, now);
                let flags = [(Key::Pin(uid), doc.facets.is_pinned), (Key::Told(uid), is_told)];
                flags.into_iter().filter(|flag| flag.1).for_each(|(key, _)| self.set(key, Value::Yes, None));
            }
        }
        for &uid in controls.controlled.uids.keys().filter(|&&uid| controls.forgets(uid)) {
            let is_shared = self.values.get(&Key::Note(uid)).is_some_and(|note| note.may_start);
            let may_start = is_shared || ledger.entries.contains_key(&Key::Note(uid));
            self.values.insert(Key::Forgotten(uid), Local::plain(Value::Yes, may_start));
        }
        // While arrivals are unsettled, a twin may be one that this machine's owner has never seen.
        let is_chosen = |uid| !ledger.is_unsettled || !ledger.entries.contains_key(&Key::Note(uid));
        let kept = twins::beside_retired(view, self).into_iter().map(|(doc, _)| doc.entry.uid);
        for uid in Vec::from_iter(kept.filter(|&uid| is_chosen(uid))) {
            self.set(Key::Kept(uid), Value::Yes, None);
        }
        ledger.notes.retain(|uid, _| self.values.contains_key(&Key::Note(*uid)) || self.unknown_notes.contains(uid));
        Ok(())
    }

    fn add_pages(&mut self, view: &mut View, withheld: &Quotes, progress: &Progress) -> Result<()> {
        let is_own_class = |file: &str| !file.ends_with(".local.md") && !file.ends_with(".private.md");
        let pages = view.catalog().select(|facets, standing| {
            facets.role.is_page() && facets.project.as_deref() == Some(PROJECT_PATH) && standing != Standing::Superseded
        });
        let mut pages = Vec::from_iter(
            pages.filter(|(doc, _)| is_own_class(&doc.path)).map(|(doc, standing)| (doc.clone(), standing)),
        );
        pages.sort_by(|(a, _), (b, _)| (a.entry.generated_at, &a.path).cmp(&(b.entry.generated_at, &b.path)));
        let memory_path = Page::memory(Sensitivity::Internal).path;
        for (page, standing) in pages {
            let is_shown = standing == Standing::Current && class_of(&page) == Sensitivity::Internal;
            let day = match (page.facets.role, Day::starting(date_of(&page))) {
                (RecordRole::Journal, day @ Some(_)) => day,
                (RecordRole::Memory, _) if *page.path == memory_path || standing == Standing::Forgotten => None,
                _ => continue,
            };
            let is_sound = !page.facets.has_secret && !page.facets.has_conflict;
            let Some(whole) = view.page_text(&page, &Quotes::default())?.filter(|_| is_sound || !is_shown) else {
                self.held_back.extend((!is_sound).then(|| page.path.clone()));
                self.unknown_pages.insert(day);
                continue;
            };
            let hidden: HashSet<&str> = withheld.screen(&page, &whole.text).withheld.into_iter().map(bare).collect();
            let file: Box<str> = match (day, page.entry.utc_offset) {
                (None, _) => MEMORY_FILE.into(),
                (Some(day), None) => format!("/journal/{day}.md").into(),
                (Some(day), Some(minutes)) => format!("/journal/{day}{OFFSET_SIGN}{minutes:+}.md").into(),
            };
            let mut shown = Vec::new();
            for line in
                lines_in(&whole.text, 0).into_iter().filter(|line| day.is_none() || !line.text.starts_with("# "))
            {
                let key = line_key(day, &line);
                let may_start = is_shown && !line.text.lines().any(|part| hidden.contains(bare(part)));
                if let Some(day) = day.filter(|_| is_shown) {
                    let is_dreamed = lines_of(&line.text).all(|part| progress.waiting_from(&page, part).is_none());
                    let value = if is_dreamed { Value::Yes } else { Value::No };
                    let dreamed = Local::plain(value, may_start && is_dreamed);
                    self.values.insert(Key::Dreamed(day, Mark::of(line.bare())), dreamed);
                }
                if may_start {
                    self.set(key, Value::Yes, Some(file.clone()));
                    shown.push(line);
                } else {
                    self.values.entry(key).or_insert(Local::plain(Value::Withheld, may_start));
                }
            }
            self.pages.entry(day).or_default().extend(shown);
            self.page_files.entry(day).or_default().insert(page.entry.uid);
        }
        for day in &self.unknown_pages {
            self.pages.remove(day);
            self.page_files.remove(day);
        }
        let is_known = |key: &Key| match key {
            Key::Line(day, _) => !self.unknown_pages.contains(day),
            Key::Dreamed(day, _) => !self.unknown_pages.contains(&Some(*day)),
            _ => true,
        };
        if !self.unknown_pages.is_empty() {
            self.values.retain(|key, _| is_known(key));
        }
        if let Some(lines) = self.pages.get(&None) {
            let layout = Local {
                value: Value::Text(Mark::of(text_of(lines))),
                detail: Detail::Text(MEMORY_FILE.into()),
                may_start: !lines.is_empty(),
            };
            self.values.insert(Key::Layout, layout);
        }
        Ok(())
    }
}

fn class_of(doc: &Doc) -> Sensitivity {
    Sensitivity::named(doc.facets.class.as_deref())
}

/// Whether its latest version stays on this or another machine. Alone, the earlier one would pass for current.
fn leads_to_hidden(view: &View, doc: &Doc, standing: Standing) -> bool {
    let end = || view.versions_from(doc, standing).last();
    standing != Standing::Current
        && doc.facets.kind == RecordType::Activity
        && end()
            .is_some_and(|(end, standing)| standing == Standing::Superseded || class_of(end) != Sensitivity::Internal)
}

/// The page that belongs at this path.
fn page_at(file: &str) -> Option<Option<Day>> {
    let name = file.strip_prefix(path::split(PROJECT_PATH).0)?;
    if name == MEMORY_FILE { Some(None) } else { Day::starting(name.strip_prefix("/daily/")?).map(Some) }
}

/// A file that changes meanwhile is passed over, and its note is then unknown.
fn read_changed(view: &View, notes: &[(&Doc, Standing)], ledger: &mut Ledger) -> Result<()> {
    let is_known =
        |doc: &Doc| ledger.notes.get(&doc.entry.uid).is_some_and(|files| files.hash == doc.entry.hash.into());
    let mut changed = Vec::from_iter(notes.iter().map(|(doc, _)| *doc).filter(|doc| !is_known(doc)));
    changed.sort_by_key(|doc| &doc.path);
    let (root, cancel) = (&view.root, view.cancel);
    cancel.start_stage(changed.len());
    let shares = parallel::in_shares(&changed, |docs| {
        let mut reader = root.reader();
        let read = |doc: &&Doc| {
            let source = confirmed_source(&mut reader, doc)?;
            let value = shared_note::value_of(&Concept::parse(source.into_bytes(), "", Rules::LENIENT).ok()?);
            Some((doc.entry.uid, doc.entry.hash, value))
        };
        Vec::from_iter(docs.iter().take_while(|_| cancel.next_file().is_ok()).filter_map(read))
    });
    for (uid, hash, value) in shares.into_iter().flatten() {
        let files = ledger.notes.entry(uid).or_default();
        (files.hash, files.value) = (hash.into(), value);
    }
    cancel.check()
}
