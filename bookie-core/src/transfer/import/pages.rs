//! Merges the journal and `MEMORY.md`, line by line.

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
use crate::vault::view::View;

/// What a page may hold besides its frontmatter.
const MAX_BODY_BYTES: usize = limits::CONCEPT_BYTES - (16 << 10);

/// A line as it is written, or a whole block of code.
#[derive(Clone)]
struct Line {
    text: String,
    number: usize,
    /// The headings that it is or stands under, without the page's own, a line each.
    section: String,
    follows_gap: bool,
    is_dreamed: bool,
}

impl Line {
    fn bare(&self) -> &str {
        bare(&self.text)
    }

    fn is_heading(&self) -> bool {
        level(&self.text) > 0
    }
}

/// 0 for a line that is no heading.
fn level(line: &str) -> usize {
    let rest = line.trim_start_matches('#');
    if rest.starts_with(' ') { line.len() - rest.len() } else { 0 }
}

fn bare(line: &str) -> &str {
    line.trim().strip_prefix("- ").unwrap_or(line.trim())
}

fn lines_in(body: &str, first_number: usize) -> Vec<Line> {
    let (mut lines, mut is_in_code, mut follows_gap) = (Vec::<Line>::new(), false, false);
    for (number, text) in (first_number..).zip(body.lines()) {
        match lines.last_mut().filter(|_| is_in_code) {
            Some(block) => block.text.extend(["\n", text]),
            None if text.trim().is_empty() => {}
            None => {
                let above = lines.last().map_or("", |line| &line.section);
                let outer = above.lines().filter(|heading| level(heading) < level(text));
                let section = match level(text) {
                    0 | 1 => above.to_owned(),
                    _ => outer.chain([text.trim()]).collect::<Vec<_>>().join("\n"),
                };
                lines.push(Line { text: text.to_owned(), number, section, follows_gap, is_dreamed: false });
            }
        }
        is_in_code ^= text.trim_start().starts_with("```");
        follows_gap = text.trim().is_empty();
    }
    lines
}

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
        let body = self.merged(&old);
        if body.len() > MAX_BODY_BYTES {
            return Err(Fault::new(format!("the merged page would be over the limit of {MAX_BODY_BYTES} bytes")));
        }
        secrets::find(&body).map_or(Ok(()), |secret| {
            Err(Fault::new(format!("the merged page would hold what looks like {}; merge it by hand", secret.kind)))
        })
    }

    /// A day's entries go in by their time, and the lines of `MEMORY.md` at its end.
    fn merged(&self, old: &str) -> String {
        let old_lines = lines_in(old, 1);
        let present: HashSet<(&str, &str)> =
            old_lines.iter().flat_map(|line| ["", &line.section].map(|section| (section, line.text.trim()))).collect();
        let is_present = |line: &Line| {
            present.contains(&(if self.day.is_none() { line.section.as_str() } else { "" }, line.text.trim()))
        };
        // Another import may have run since the plan was made.
        let mut new = self.lines.iter().filter(|line| line.is_heading() || !is_present(line)).peekable();
        let mut body = String::new();
        for line in old.lines() {
            if let (Some(time), true) = (split_time(bare(line)).0, self.day.is_some()) {
                while let Some(earlier) = new.next_if(|new| split_time(new.bare()).0 < Some(time)) {
                    body.extend([&earlier.text, "\n"]);
                }
            }
            body.extend([line, "\n"]);
        }
        for line in new {
            let has_gap = self.day.is_none() && line.follows_gap && !body.is_empty() && !body.ends_with("\n\n");
            body.extend([if has_gap { "\n" } else { "" }, &line.text, "\n"]);
        }
        body
    }

    /// Returns the page's path.
    pub(super) fn write(&self, memory: &Memory, lock: &WriteLock, view: &mut View) -> Result<String> {
        let (page, state, first) = match &self.day {
            None => (Page::memory(self.class), Page::memory(self.class).usable(view)?, String::new()),
            Some(day) => {
                let (page, state) = Page::day_with_room(view, day, None, self.class, self.merged("").len())?;
                (page, state, format!("# {day}\n\n"))
            }
        };
        let old = state.opened().map_or(first.as_str(), |old| old.concept.body());
        page.write(lock, view, memory.host(), state.opened(), &self.merged(old))?;
        view.reread(vec![page.path.as_str().into()])?;
        Ok(page.path)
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
