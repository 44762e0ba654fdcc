//! The journal: one line for each stretch of work, in a file a day.

use derive_setters::Setters;
use jiff::civil::{Date, Time, datetime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Memory;
use super::note::one_line;
use super::pages::Page;
use crate::error::{Error, Result};
use crate::format::digest::Digest;
use crate::format::page::{ENTRY_LABELS, lines_of, split_time};
use crate::format::sensitivity::Sensitivity;
use crate::format::{excerpt, secrets};
use crate::index::entry::Doc;
use crate::recall::quotes::Quotes;
use crate::store::lock::WriteLock;
use crate::vault::view::View;

const MAX_SUMMARY_CHARS: usize = 500;
const MAX_ITEM_CHARS: usize = 240;
const MAX_ITEMS: usize = 40;
const MAX_REQUEST_BYTES: usize = 256 << 10;
const VAGUE_SUMMARIES: [&str; 9] =
    ["done", "completed", "finished", "updated", "继续推进", "完成任务", "已处理", "处理完成", "做了一些修改"];

/// A journal entry. It needs a summary and at least one item.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct JournalRequest {
    /// What was done. Cut to 500 characters.
    #[setters(skip)]
    pub summary: String,
    /// What is finished.
    #[serde(default)]
    pub completed: Vec<String>,
    /// What was decided.
    #[serde(default)]
    pub decisions: Vec<String>,
    /// What is left.
    #[serde(default)]
    pub follow_ups: Vec<String>,
    /// Facts worth keeping for good.
    #[serde(default)]
    pub memory_candidates: Vec<String>,
    /// What backs it.
    #[serde(default)]
    pub evidence: Vec<String>,
}

impl JournalRequest {
    /// An entry with this summary, and no items yet.
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }
}

/// The outcome of a journal entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Journaled {
    /// The day's file.
    pub path: String,
    /// The day, in the host's zone.
    pub date: String,
    /// `duplicate` when the day had the same entry already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_reason: Option<&'static str>,
    /// The fields in which a text was cut short.
    pub cut: Vec<String>,
}

/// An entry without its time.
pub(crate) struct NewEntry {
    text: String,
    cut: Vec<&'static str>,
}

impl NewEntry {
    /// The owner may write a summary alone. From a model, that is usually noise.
    pub(crate) fn checked(request: &JournalRequest, needs_item: bool) -> Result<Self> {
        let lists = [
            ("completed", &request.completed),
            ("decisions", &request.decisions),
            ("followUps", &request.follow_ups),
            ("memoryCandidates", &request.memory_candidates),
            ("evidence", &request.evidence),
        ];
        let items = || lists.iter().flat_map(|(_, items)| *items);
        if items().count() > MAX_ITEMS
            || items().chain([&request.summary]).map(String::len).sum::<usize>() > MAX_REQUEST_BYTES
        {
            return Err(Error::too_large("the entry", MAX_ITEMS, &format!("items and {MAX_REQUEST_BYTES} bytes")));
        }
        let mut cut = Vec::new();
        // Scanned before the cut, which could leave half of a credential.
        let mut fitted = |field: &'static str, text: &str, max_chars| {
            secrets::refuse_new(field, text)?;
            let line = one_line(text);
            let kept = excerpt::prefix_in_chars(&line, max_chars);
            if kept.len() < line.len() && !cut.contains(&field) {
                cut.push(field);
            }
            Ok(kept.trim_end().to_owned())
        };
        let summary = fitted("summary", &request.summary, MAX_SUMMARY_CHARS)?;
        let squeezed = squeezed(&summary);
        if summary.is_empty() || VAGUE_SUMMARIES.contains(&squeezed.trim_end_matches(['.', '!', '。'])) {
            return Err(Error::input("the summary is empty or vague; say what was done"));
        }
        let mut parts = vec![format!("Summary: {summary}")];
        for ((field, items), label) in lists.into_iter().zip(&ENTRY_LABELS[1..]) {
            let mut items = items.iter().map(|item| fitted(field, item, MAX_ITEM_CHARS)).collect::<Result<Vec<_>>>()?;
            items.retain(|item| !item.is_empty());
            parts.extend((!items.is_empty()).then(|| format!("{label}: {}", items.join("; "))));
        }
        if needs_item && parts.len() == 1 {
            return Err(Error::input("the entry needs at least one item besides its summary"));
        }
        Ok(Self { text: parts.join(" "), cut })
    }
}

pub(crate) fn squeezed(text: &str) -> String {
    text.to_lowercase().replace(char::is_whitespace, "")
}

/// A line of the journal, whoever wrote it.
#[derive(Clone, Debug)]
pub(crate) struct JournalLine {
    pub doc: Doc,
    /// Without its list marker.
    pub text: String,
    /// When it was made, in milliseconds, but only to the minute.
    pub at: i64,
}

/// The date of a day's file.
pub(crate) fn date_of(day: &Doc) -> &str {
    excerpt::prefix(&day.entry.title, "YYYY-MM-DD".len())
}

/// Names a line within its day, wherever it is moved to.
pub(crate) fn line_key(text: &str) -> String {
    Digest::of(text).hex()[..16].to_owned()
}

impl View<'_> {
    /// In the order they were made. A line that a sync tool's copy of its day has too comes once.
    pub(crate) fn journal_lines(&mut self, mut days: Vec<Doc>, withheld: &Quotes) -> Result<Vec<JournalLine>> {
        days.sort_by(|a, b| {
            (date_of(a), a.entry.generated_at, &a.path).cmp(&(date_of(b), b.entry.generated_at, &b.path))
        });
        // An imported day, or one by Bookie 0.1.0, is taken to be in the zone of its neighbour.
        let mut offset = days.iter().find_map(|day| day.entry.utc_offset).unwrap_or_default();
        let (mut lines, mut taken) = (Vec::new(), foldhash::HashSet::default());
        for day in days {
            offset = day.entry.utc_offset.unwrap_or(offset);
            let Some(page) = self.page_text(&day, withheld)? else { continue };
            let (date, mut time) = (date_of(&day).parse::<Date>().unwrap_or_default(), Time::MIN);
            for text in lines_of(&page.text).filter(|text| taken.insert((day.entry.uid, xxh3_64(text.as_bytes())))) {
                // A line stays under the line before it, whatever its own time.
                time = split_time(text).0.and_then(|time| time.parse().ok()).unwrap_or(time).max(time);
                let local = date.to_datetime(time).duration_since(datetime(1970, 1, 1, 0, 0, 0, 0)).as_secs();
                let at = (local - 60 * i64::from(offset)) * 1_000;
                lines.push(JournalLine { doc: day.clone(), text: text.to_owned(), at });
            }
        }
        lines.sort_by_key(|line| line.at);
        Ok(lines)
    }
}

impl Memory {
    /// Adds a line to today's journal. Until a dream takes it in, it is in every new brief.
    ///
    /// ```
    /// use bookie_core::JournalRequest;
    /// # use bookie_core::{Memory, MemoryOptions};
    ///
    /// # let home = tempfile::tempdir()?;
    /// # let memory = Memory::open(MemoryOptions::key("user:42").home(home.path()))?;
    /// let entry = JournalRequest::new("Planned the workshop").follow_ups(vec!["Book the hall".into()]);
    /// let day = memory.journal(entry)?;
    /// assert!(memory.read(day.path)?.body_text.contains("Book the hall"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// `invalid-input` for an empty or vague summary, `too-large`, `secret-detected`, `locked` and `io`.
    pub fn journal(&self, request: JournalRequest) -> Result<Journaled> {
        let entry = NewEntry::checked(&request, false)?;
        self.saving(|lock, view| self.append(lock, view, &entry, Sensitivity::Internal))
    }

    pub(crate) fn append(
        &self,
        lock: &WriteLock,
        view: &mut View,
        entry: &NewEntry,
        class: Sensitivity,
    ) -> Result<Journaled> {
        view.controls()?;
        let instant = self.host().now();
        let (now, offset) = (self.host().local(instant), self.host().utc_offset(instant));
        let date = now.date().to_string();
        let (page, state) = Page::day_with_room(view, &date, Some(offset), class, 0)?;
        let old = state.opened().map_or_else(|| format!("# {date}\n\n"), |day| day.concept.body().to_owned());
        let is_duplicate = lines_of(&old).any(|line| squeezed(split_time(line).1) == squeezed(&entry.text));
        if !is_duplicate {
            let line_end = if old.ends_with('\n') || old.is_empty() { "" } else { "\n" };
            let body = format!("{old}{line_end}- {:02}:{:02} {}\n", now.hour(), now.minute(), entry.text);
            page.write(lock, view, self.host(), state.opened(), &body)?;
            // The entry is safe. Without this note its dream is merely due early.
            let _ = self.note_append(lock);
        }
        let cut = entry.cut.iter().map(|&field| field.to_owned()).collect();
        Ok(Journaled { path: page.path, date, skipped_reason: is_duplicate.then_some("duplicate"), cut })
    }
}
