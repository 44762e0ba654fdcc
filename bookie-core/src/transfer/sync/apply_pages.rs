//! Brings the journal, `MEMORY.md` and the record of what was dreamed to what the ledger says.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::exchange::Exchange;
use super::fact::{Value, Writer};
use super::snapshot::{OFFSET_SIGN, Seen, Snapshot, line_key};
use crate::error::{ErrorCode, Result};
use crate::format::page::lines_of;
use crate::format::secrets;
use crate::format::sensitivity::Sensitivity;
use crate::format::sync_key::{Day, Key, Mark};
use crate::index::catalog::Standing;
use crate::index::entry::{Facets, RecordRole, Target};
use crate::memory::dream::progress::Progress;
use crate::memory::journal::date_of;
use crate::recall::quotes::Quotes;
use crate::transfer::import::haul::Fault;
use crate::transfer::import::turns::in_turns;
use crate::transfer::page_lines::{Line, add_to_day, change_memory, lines_in, merged_memory, text_of};
use crate::vault::Vault;
use crate::vault::read::Opened;

/// A page in a writer's subfolder.
type Source = (Option<Day>, Writer, Box<str>);

#[derive(Default)]
pub(super) struct PageWork {
    /// The lines to take from each.
    additions: BTreeMap<Source, BTreeSet<Key>>,
    layout: Option<Source>,
    dropped: BTreeSet<Key>,
    /// Keys of what dreams have taken in.
    progress: BTreeMap<Key, bool>,
}

impl PageWork {
    pub(super) fn is_empty(&self) -> bool {
        self.additions.is_empty() && self.layout.is_none() && self.dropped.is_empty() && self.progress.is_empty()
    }
}

impl Exchange<'_> {
    pub(super) fn page_work(&self, snapshot: &Snapshot) -> PageWork {
        let mut work = PageWork::default();
        for (key, fact) in self.ledger.waiting().filter(|(key, _)| !matches!(snapshot.seen(*key), Seen::Unknown)) {
            let source = |day| fact.detail.clone().map(|file| (day, fact.holder, file));
            match key {
                Key::Line(day, _) => match source(day) {
                    Some(source) => work.additions.entry(source).or_default().extend([key]),
                    None => work.dropped.extend([key]),
                },
                Key::Layout => work.layout = source(None),
                Key::Dreamed(day, mark)
                    if self.ledger.value(Key::Line(Some(day), mark)) != Value::Yes
                        && !snapshot.values.contains_key(&key) => {}
                Key::Told(uid) if !snapshot.has_text_of(uid) => {}
                Key::Dreamed(..) | Key::Told(_) => work.progress.extend([(key, fact.value == Value::Yes)]),
                _ => {}
            }
        }
        work
    }

    pub(super) fn apply_pages(&mut self, mut work: PageWork, snapshot: &Snapshot) -> Result<()> {
        let vault = self.memory.vault_or_create()?;
        let (mut days, mut facts, mut is_whole) = (Vec::new(), Vec::new(), true);
        let in_memory = self.ledger.entries.range(Key::Line(None, Mark(0))..=Key::Line(None, Mark(u64::MAX)));
        let wanted: HashSet<Key> =
            in_memory.map(|(&key, _)| key).filter(|&key| self.ledger.value(key) == Value::Yes).collect();
        for (source, keys) in &work.additions {
            // A line that is here already may belong under a new heading too.
            let is_wanted = |key| keys.contains(&key) || wanted.contains(&key);
            let lines = self.lines_from(source, is_wanted, snapshot, |has| keys.iter().all(|&key| has(key)));
            match (source.0, lines) {
                (Some(day), Some(lines)) => days.push((day, utc_offset_of(&source.2), lines)),
                (None, Some(lines)) => facts.extend(lines),
                (day, None) => is_whole &= day.is_some(),
            }
        }
        self.add_entries(&vault, &days)?;
        let layout = work
            .layout
            .as_ref()
            .map(|source| self.lines_from(source, |key| wanted.contains(&key), snapshot, |has| has(Key::Layout)));
        // A dream's removals without its additions would lose what it had reworded.
        is_whole &= !matches!(layout, Some(None));
        let loses_facts = work.dropped.iter().any(|key| matches!(key, Key::Line(None, _)));
        if is_whole && (layout.is_some() || loses_facts || !facts.is_empty()) {
            is_whole = self.merge_memory(&vault, layout.flatten(), facts, &work.dropped, snapshot)?;
        }
        if !is_whole {
            work.dropped.retain(|key| !matches!(key, Key::Line(None, _)));
            work.progress.retain(|_, is_taken_in| !*is_taken_in);
        }
        if !work.dropped.is_empty() {
            self.drop_lines(&vault, &work.dropped)?;
        }
        if work.progress.is_empty() { Ok(()) } else { self.note_progress(&vault, &work.progress) }
    }

    /// The wanted lines of a page that have no secret. `None` if the page is not the one that `is_whole` expects.
    fn lines_from(
        &mut self,
        (day, writer, file): &Source,
        is_wanted: impl Fn(Key) -> bool,
        snapshot: &Snapshot,
        is_whole: impl Fn(&dyn Fn(Key) -> bool) -> bool,
    ) -> Option<Vec<Line>> {
        let from = self.subfolder_of(*writer)?;
        let page = from.page(file).ok().filter(|page| is_whole(&|key| page.has(key, self.ledger.value(key))))?;
        let (mut lines, mut seen) = (page.lines, HashSet::default());
        // `MEMORY.md` may have a line twice, under two headings.
        lines.retain(|line| is_wanted(line_key(*day, line)) && (day.is_none() || seen.insert(line_key(*day, line))));
        lines.retain(|line| {
            let secret = secrets::find(&line.text).filter(|_| snapshot.value(line_key(*day, line)) == Value::No);
            let fault = secret.map(|secret| Fault { line: Some(line.number), ..Fault::secret(secret.kind) });
            let is_clean = fault.is_none();
            self.skipped.extend(fault.map(|fault| fault.of_file(&from.absolute(file))));
            is_clean
        });
        Some(lines)
    }

    fn add_entries(&mut self, vault: &Vault, days: &[(Day, Option<i16>, Vec<Line>)]) -> Result<()> {
        let mut refused = Vec::new();
        in_turns(vault, days, |lock, turn| {
            let mut view = vault.view_of_files()?;
            for (day, offset, lines) in turn {
                refused.push(refusal(add_to_day(
                    lock,
                    &mut view,
                    &day.to_string(),
                    *offset,
                    Sensitivity::Internal,
                    lines,
                ))?);
            }
            // A dream here then waits as long as one where they were written, and that one usually comes first.
            self.memory.note_append(lock)
        })?;
        self.skipped.extend(refused.into_iter().flatten().map(|fault| fault.of_file(vault.root())));
        Ok(())
    }

    /// The latest layout, and in their sections the lines that it lacks. Returns whether the page could be written.
    fn merge_memory(
        &mut self,
        vault: &Vault,
        layout: Option<Vec<Line>>,
        new: Vec<Line>,
        dropped: &BTreeSet<Key>,
        snapshot: &Snapshot,
    ) -> Result<bool> {
        let (lock, mut view) = vault.view_to_write()?;
        let written = change_memory(&lock, &mut view, Sensitivity::Internal, |old| {
            let (key_of, mut rest) = (|line: &Line| line_key(None, line), lines_in(old, 0));
            let here: HashSet<Key> = rest.iter().map(key_of).collect();
            rest.retain(|line| !dropped.contains(&key_of(line)));
            let mut base = layout.unwrap_or_else(|| std::mem::take(&mut rest));
            // Someone may have taken a line out since the snapshot.
            let stands = |line: &Line| here.contains(&key_of(line)) || snapshot.value(key_of(line)) != Value::Yes;
            base.retain(stands);
            let mut placed: HashSet<Key> = base.iter().map(key_of).collect();
            rest.extend(new.into_iter().filter(stands));
            // A line that the layout has elsewhere was moved there, unless the layout knows nothing of its whole section.
            let sections: HashSet<_> = base.iter().map(|line| line.section.clone()).collect();
            let is_new = |section: &str| {
                let heading = section.lines().last().map(|heading| Key::Line(None, Mark::of(heading)));
                !sections.contains(section) && heading.is_some_and(|key| self.ledger.value(key) == Value::Yes)
            };
            let mut added = HashSet::default();
            rest.retain(|line| {
                (placed.insert(key_of(line)) || is_new(&line.section))
                    && added.insert((key_of(line), line.section.clone()))
            });
            for line in &mut rest {
                let is_placed = |heading: &&str| placed.contains(&Key::Line(None, Mark::of(heading)));
                line.section = Vec::from_iter(line.section.lines().filter(is_placed)).join("\n").into();
            }
            merged_memory(&text_of(&base), &rest)
        });
        let fault = refusal(written)?;
        let is_written = fault.is_none();
        self.skipped.extend(fault.map(|fault| fault.of_file(vault.root())));
        Ok(is_written)
    }

    /// They may have been erased, so the search index and the last dream's undo go as they do in an erase.
    fn drop_lines(&self, vault: &Vault, dropped: &BTreeSet<Key>) -> Result<()> {
        let (lock, mut view) = vault.view_to_write()?;
        self.memory.remove_dream_backup(&lock)?;
        view.rewrite_pages(&lock, |Opened { doc, concept, standing }| {
            let day = Day::starting(date_of(doc)).filter(|_| doc.facets.role == RecordRole::Journal);
            // A line that is only withheld stays where its page is hidden: it may be the last copy.
            let is_doomed =
                |key| dropped.contains(&key) && (*standing == Standing::Current || self.ledger.value(key) == Value::No);
            let lines = lines_in(concept.body(), 0)
                .into_iter()
                .filter(|line| is_internal(&doc.facets) && is_doomed(line_key(day, line)));
            let numbers: HashSet<usize> =
                lines.flat_map(|line| line.number..line.number + line.text.lines().count()).collect();
            let kept = concept.body().split_inclusive('\n').enumerate().filter(|(number, _)| !numbers.contains(number));
            kept.map(|(_, line)| line).collect()
        })
    }

    fn note_progress(&self, vault: &Vault, keys: &BTreeMap<Key, bool>) -> Result<()> {
        let (lock, mut view) = vault.view_to_write()?;
        let [mut undone, mut taken] = [Progress::default(), Progress::default()];
        let days = view.catalog().select(|facets, _| facets.role == RecordRole::Journal && is_internal(facets));
        for page in Vec::from_iter(days.map(|(page, _)| page.clone())) {
            let is_named = |day: &Day| {
                keys.range(Key::Dreamed(*day, Mark(0))..=Key::Dreamed(*day, Mark(u64::MAX))).next().is_some()
            };
            let Some(day) = Day::starting(date_of(&page)).filter(is_named) else { continue };
            let Some(whole) = view.page_text(&page, &Quotes::default())? else { continue };
            for line in lines_in(&whole.text, 0) {
                let Some(&is_taken) = keys.get(&Key::Dreamed(day, Mark::of(line.bare()))) else { continue };
                let progress = if is_taken { &mut taken } else { &mut undone };
                lines_of(&line.text).for_each(|part| progress.take(&page, part, part.len()));
            }
        }
        for (key, &is_told) in keys {
            for (correction, _) in key.uid().into_iter().flat_map(|uid| view.catalog().find(Target::Uid(uid))) {
                (if is_told { &mut taken } else { &mut undone }).tell(correction);
            }
        }
        self.memory.update_dream_state(&lock, |state, now| {
            state.consolidated.name_told(view.catalog(), now);
            undone.corrections.clone_from(&state.consolidated.corrections);
            state.consolidated.take_back(&undone);
            state.consolidated.add(&taken);
        })
    }
}

fn is_internal(facets: &Facets) -> bool {
    Sensitivity::named(facets.class.as_deref()) == Sensitivity::Internal
}

fn utc_offset_of(file: &str) -> Option<i16> {
    file.strip_suffix(".md")?.rsplit_once(OFFSET_SIGN)?.1.parse().ok().filter(|minutes: &i16| minutes.abs() < 26 * 60)
}

/// One page that cannot be written must not stop the rest.
fn refusal<T>(written: Result<T>) -> Result<Option<Fault>> {
    match written {
        Err(error) if matches!(error.code(), ErrorCode::Conflict | ErrorCode::TooLarge | ErrorCode::SecretDetected) => {
            Ok(Some(Fault::new(format!("another machine's lines were not merged: {error}"))))
        }
        written => written.map(|_| None),
    }
}
