//! Which lines of a source's journal and `MEMORY.md` are new here.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;

use super::Skipped;
use super::haul::{Fault, Haul, Origin, line_at};
use super::here::Here;
use super::history::History;
use super::outline::{Outline, narrowness};
use crate::error::Result;
use crate::format::concept::Concept;
use crate::format::page::split_time;
use crate::format::record::RecordType;
use crate::format::sensitivity::Sensitivity;
use crate::format::uid::Uid;
use crate::format::{grammar, limits, secrets};
use crate::index::entry::text_key;
use crate::memory::Memory;
use crate::memory::dream::progress::Progress;
use crate::memory::journal::{line_key, squeezed};
use crate::memory::lines::LineId;
use crate::memory::pages::Page;
use crate::store::lock::WriteLock;
use crate::transfer::page_lines::{Line, add_to_day, change_memory, level, lines_in, merged_day, merged_memory};
use crate::vault::view::View;

/// What a page may hold besides its frontmatter.
const MAX_BODY_BYTES: usize = limits::CONCEPT_BYTES - (16 << 10);

pub(super) struct SourcePage {
    origin: Origin,
    uid: Option<Uid>,
    path: String,
    /// `None` for `MEMORY.md`.
    day: Option<String>,
    class: Sensitivity,
    lines: Vec<Line>,
}

impl SourcePage {
    pub(super) fn of(origin: &Origin, outline: &Outline, concept: &Concept) -> Option<Self> {
        let day = match (outline.kind, concept.bookie_text("role")?) {
            (RecordType::Document, "memory") => None,
            (RecordType::Document, "journal") => Some(concept.title().get(..10).filter(|day| grammar::is_date(day))?),
            _ => return None,
        };
        let mut lines = lines_in(concept.body(), line_at(concept.source(), concept.body_start()));
        lines.retain(|line| day.is_none() || line.text.trim_end().strip_prefix("# ") != day);
        let (uid, path, day) = (Some(outline.uid), outline.path.clone(), day.map(str::to_owned));
        Some(Self { origin: origin.clone(), uid, path, day, class: outline.class, lines })
    }

    /// A day of Scorel's journal, which is ours without the frontmatter.
    pub(super) fn of_plain_day(file: &Path, stem: &str, text: &str) -> Option<Self> {
        let heading = format!("# {stem}");
        if !grammar::is_date(stem) || !file.parent()?.ends_with("daily") || text.lines().next()?.trim_end() != heading {
            return None;
        }
        let lines = lines_in(text, 1).split_off(1);
        let is_entry =
            |line: &Line| matches!(split_time(line.bare()), (Some(_), rest) if rest.starts_with("Summary: "));
        let (origin, day, class) = (Origin::file(file), Some(stem.to_owned()), Sensitivity::Internal);
        lines.first().is_none_or(is_entry).then_some(Self { origin, uid: None, path: String::new(), day, class, lines })
    }

    pub(super) fn mark_dreamed(&mut self, progress: &Progress) {
        if let Some(keys) = self.uid.and_then(|uid| progress.lines.get(&uid.to_string())) {
            self.lines.iter_mut().for_each(|line| line.is_dreamed = keys.contains(&line_key(line.bare())));
        }
    }

    /// As in the journal itself, an entry's time does not make it another entry.
    /// Dreams move lines about, so a line's section counts only when the source will be gone.
    fn key(&self, line: &Line, narrowness: u8, by_section: bool) -> String {
        line_key(&match &self.day {
            Some(day) => format!("{narrowness} {day} {}", squeezed(split_time(line.bare()).1)),
            None if by_section => format!("{narrowness} {}\n{}", line.section, line.text.trim()),
            None => format!("{narrowness} {}", line.text.trim()),
        })
    }
}

pub(super) struct Addition {
    day: Option<String>,
    class: Sensitivity,
    lines: Vec<Line>,
}

#[derive(Default)]
pub(super) struct NewLines {
    pub pages: Vec<Addition>,
    pub history: History,
    pub journal_entries: usize,
}

impl NewLines {
    pub(super) fn plan(haul: &Haul, here: &Here, skipped: &mut Vec<Skipped>) -> Self {
        let mut new = Self::default();
        let mut known: HashSet<String> = here.controls.history.lines.iter().cloned().collect();
        for page in &here.pages {
            // A line that is narrower here does not come in again as a wider one.
            let own = narrowness(page.class);
            for line in &page.lines {
                known.extend(
                    (if line.is_heading() { own } else { 0 }..=own).map(|class| page.key(line, class, haul.is_final)),
                );
            }
        }
        let erased: HashSet<u64> =
            here.records.iter().filter(|note| note.is_erased).filter_map(|note| note.text_key).collect();
        let is_erased =
            |line: &Line| erased.contains(&text_key(split_time(line.bare()).1.trim_start_matches("Summary: ")));
        for page in &haul.pages {
            let class = narrowness(page.class);
            // Earlier imports stored their keys without a section, and `known` answers for those unless this one is final.
            let came_before =
                |line: &Line| haul.is_final && here.controls.history.lines.contains(&page.key(line, class, false));
            let was_taken_back = |line: &Line| {
                let title = page.day.clone().unwrap_or_else(|| Page::memory(page.class).title);
                here.controls.forgets(LineId::on_page(false, Some(page.class.as_str()), &title, line.bare()).record())
            };
            let (mut lines, mut keys, mut headings) = (Vec::new(), Vec::new(), Vec::<&Line>::new());
            for line in &page.lines {
                if let Some(secret) = secrets::find(&line.text) {
                    skipped.push(page.origin.skipped(Fault { line: Some(line.number), ..Fault::secret(secret.kind) }));
                    continue;
                }
                let key = page.key(line, class, haul.is_final);
                if line.is_heading() {
                    headings.retain(|outer| level(&outer.text) < level(&line.text));
                }
                if !known.contains(&key) && !came_before(line) && !is_erased(line) && !was_taken_back(line) {
                    lines.extend(headings.drain(..).chain([line]).cloned());
                } else if page.day.is_none() && level(&line.text) > 1 {
                    // Said again only above a new line of its section.
                    headings.push(line);
                }
                keys.push(key);
            }
            let addition = Addition { day: page.day.clone(), class: page.class, lines };
            if !addition.lines.is_empty() {
                if let Err(fault) = addition.check(page, haul, here) {
                    skipped.push(page.origin.skipped(fault));
                    continue;
                }
                let entries = addition.lines.iter().filter(|line| page.day.is_some() && !line.is_heading());
                new.journal_entries += entries.count();
                new.pages.push(addition);
            }
            known.extend(keys.iter().cloned());
            new.history.lines.extend(keys);
        }
        new
    }
}

impl Addition {
    fn check(&self, from: &SourcePage, haul: &Haul, here: &Here) -> Result<(), Fault> {
        if from.uid.is_some_and(|uid| haul.controls.forgets(uid)) {
            return Err(Fault::new("it is a forgotten page, whose lines cannot be merged; restore or delete it"));
        }
        let mut old = String::new();
        let path = Page::memory(self.class).path;
        if self.day.is_none() && here.paths.contains(&path.to_lowercase()) {
            let is_usable = |page: &&SourcePage| {
                (&page.path, page.class) == (&path, self.class)
                    && page.class != Sensitivity::Private
                    && !page.uid.is_some_and(|uid| here.controls.forgets(uid))
            };
            let ours = here.pages.iter().find(is_usable).ok_or_else(|| {
                Fault::new(format!("{path} here is broken, forgotten or of another class; mend it, and import again"))
            })?;
            old = ours.lines.iter().flat_map(|line| [&line.text, "\n\n"]).collect();
        }
        let body = if self.day.is_some() { merged_day(&old, &self.lines) } else { merged_memory(&old, &self.lines) };
        if body.len() > MAX_BODY_BYTES {
            return Err(Fault::new(format!("the merged page would be over the limit of {MAX_BODY_BYTES} bytes")));
        }
        secrets::find(&body).map_or(Ok(()), |secret| {
            Err(Fault::new(format!("the merged page would hold what looks like {}; merge it by hand", secret.kind)))
        })
    }

    /// Returns the page's path.
    pub(super) fn write(&self, lock: &WriteLock, view: &mut View) -> Result<String> {
        match &self.day {
            Some(day) => add_to_day(lock, view, day, None, self.class, &self.lines),
            None => change_memory(lock, view, self.class, |old| merged_memory(old, &self.lines)),
        }
    }
}

/// What the source's dreams took in came along in its `MEMORY.md`, and does not wait for a dream again.
pub(super) fn note_dreamed(
    written: &[(&Addition, String)],
    memory: &Memory,
    lock: &WriteLock,
    view: &View,
) -> Result<()> {
    let mut dreamed = BTreeMap::<String, Vec<String>>::new();
    for (addition, path) in written {
        let keys = addition.lines.iter().filter(|line| line.is_dreamed).map(|line| line_key(line.bare()));
        for (key, (doc, _)) in keys.filter_map(|key| Some((key, view.catalog().at_path(path)?))) {
            dreamed.entry(doc.entry.uid.to_string()).or_default().push(key);
        }
    }
    if dreamed.is_empty() {
        return Ok(());
    }
    memory.update_dream_state(lock, |state, _| {
        dreamed.into_iter().for_each(|(uid, keys)| state.consolidated.lines.entry(uid).or_default().extend(keys));
    })
}
