//! What one request is given: the oldest of what waits, as much as fits. It is all of one class, so that no text can
//! move to a wider one.

use std::ops::Range;

use super::progress::Progress;
use super::sent_page::SentPage;
use super::window::{start_within, tokens};
use crate::error::Result;
use crate::format::excerpt;
use crate::format::sensitivity::Sensitivity;
use crate::index::catalog::Standing;
use crate::index::entry::{Doc, Facets, RecordRole};
use crate::index::visible::Visibility;
use crate::memory::journal::JournalLine;
use crate::memory::note::one_line;
use crate::memory::pages::Page;
use crate::recall::quotes::Quotes;
use crate::vault::read::{Opened, Selector};
use crate::vault::view::View;
use crate::vault::withdrawn::up_to;

/// However large the window, what is past this waits for the next request.
const MAX_NEWS_BYTES: usize = 48_000;
const MAX_CORRECTIONS: usize = 32;
const MAX_QUOTE_BYTES: usize = 600;
/// The marker and the date before an entry or a correction.
const ITEM_FRAME_TOKENS: usize = 15;

/// An entry, or as much of it as a request can hold.
pub(crate) struct SentEntry {
    pub line: JournalLine,
    pub bytes: Range<usize>,
}

impl SentEntry {
    pub(crate) fn text(&self) -> &str {
        &self.line.text[self.bytes.clone()]
    }

    pub(crate) fn is_end(&self) -> bool {
        self.bytes.end == self.line.text.len()
    }
}

pub(crate) struct Correction {
    /// `None` when the old text may not be shown.
    pub old: Option<Doc>,
    pub new: Doc,
    pub text: String,
}

pub(crate) struct Material {
    pub page: Page,
    pub memory: SentPage,
    pub entries: Vec<SentEntry>,
    pub corrections: Vec<Correction>,
    /// Whether more of its class waits.
    pub leaves_more: bool,
}

/// What a model may be given.
pub(crate) struct Allowance<'a> {
    pub is_visible: Visibility<'a>,
    pub withheld: &'a Quotes,
    /// In tokens.
    pub room: usize,
}

impl View<'_> {
    /// The journal lines that no dream has taken in, oldest first.
    pub(crate) fn pending_lines(
        &mut self,
        progress: &Progress,
        is_visible: Visibility,
        withheld: &Quotes,
    ) -> Result<Vec<JournalLine>> {
        let mut lines = self.journal_lines(self.pending_days(progress, is_visible), withheld)?;
        lines.retain(|line| progress.waiting_from(&line.doc, &line.text).is_some());
        Ok(lines)
    }

    pub(super) fn pending_days(&self, progress: &Progress, is_visible: Visibility) -> Vec<Doc> {
        let days = self.catalog().select(|facets, standing| {
            facets.role == RecordRole::Journal && standing == Standing::Current && is_visible(facets, standing)
        });
        days.map(|(day, _)| day).filter(|day| !progress.is_done(day)).cloned().collect()
    }

    /// The corrections of `class` that no dream was told of, in the order they were saved.
    pub(super) fn pending_corrections(
        &self,
        progress: &Progress,
        now: i64,
        class: Sensitivity,
        is_visible: Visibility,
    ) -> Vec<Doc> {
        let notes = self.catalog().select(|facets, standing| {
            is_of(class, facets)
                && matches!(standing, Standing::Current | Standing::Corrected)
                && is_visible(facets, standing)
        });
        // The reply is kept for every model of the class, so the latest version must be one that they all may see.
        let untold = notes.filter(|&(doc, standing)| {
            doc.entry.corrects.is_some()
                && !progress.has_told(doc, now)
                && self.visible_end(doc, standing, &up_to(class)).is_some()
        });
        let mut untold: Vec<Doc> = untold.map(|(doc, _)| doc.clone()).collect();
        untold.sort_unstable_by(|a, b| (a.entry.generated_at, &a.path).cmp(&(b.entry.generated_at, &b.path)));
        untold
    }

    fn correction(&mut self, new: &Doc, is_visible: Visibility, most: usize) -> Result<Option<Correction>> {
        let Some(new) = self.open(&Selector::Path(new.path.to_string()), is_visible)? else { return Ok(None) };
        let earlier = new.doc.entry.corrects.iter().flat_map(|target| self.catalog().find(**target));
        let old = earlier.filter(|(doc, standing)| is_visible(&doc.facets, *standing)).map(|(doc, _)| &doc.path).next();
        let old = old.map(|path| Selector::Path(path.to_string()));
        let old = old.map(|old| self.open(&old, is_visible)).transpose()?.flatten();
        let text = start_within(&told(old.as_ref(), &new, MAX_QUOTE_BYTES.min(most / 2)), most).to_owned();
        Ok(Some(Correction { old: old.map(|old| old.doc), new: new.doc, text }))
    }
}

pub(super) fn is_of(class: Sensitivity, facets: &Facets) -> bool {
    facets.class.as_deref() == Some(class.as_str()) && !facets.has_secret
}

impl Material {
    /// `None` when this class has nothing to dream about.
    pub(crate) fn gather(
        view: &mut View,
        progress: &Progress,
        now: i64,
        class: Sensitivity,
        &Allowance { is_visible, withheld, room }: &Allowance,
    ) -> Result<Option<Self>> {
        let in_class: Visibility = &|facets, standing| is_of(class, facets) && is_visible(facets, standing);
        let mut lines = view.pending_lines(progress, in_class, withheld)?.into_iter().peekable();
        let mut untold = view.pending_corrections(progress, now, class, is_visible).into_iter().peekable();
        let page = Page::memory(class);
        // With no memory yet, a correction alone has nothing to correct.
        if lines.peek().is_none() && (untold.peek().is_none() || page.look(view)?.opened().is_none()) {
            return Ok(None);
        }
        let memory = SentPage::new(page.usable(view)?, withheld);
        let share =
            Some(room.saturating_sub(tokens(&memory.text))).filter(|&rest| rest >= room / 4).unwrap_or(room / 2);
        let (mut entries, mut corrections, mut news, mut used) = (Vec::new(), Vec::new(), String::new(), 0);

        // In the order they were made, so that an earlier entry cannot undo a correction from a later request.
        while news.len() < MAX_NEWS_BYTES && corrections.len() < MAX_CORRECTIONS {
            let left = share.saturating_sub(used + ITEM_FRAME_TOKENS);
            let is_next = |new: &&Doc| lines.peek().is_none_or(|line| new.entry.generated_at < line.at);
            let text = if let Some(new) = untold.peek().filter(is_next) {
                let correction = view.correction(new, in_class, share - ITEM_FRAME_TOKENS)?;
                if correction.as_ref().is_some_and(|correction| tokens(&correction.text) > left) {
                    break;
                }
                untold.next();
                let Some(correction) = correction else { continue };
                corrections.push_mut(correction).text.as_str()
            } else if let Some(line) = lines.peek() {
                let start = progress.waiting_from(&line.doc, &line.text).unwrap_or_default();
                let end = start + start_within(&line.text[start..], left).len();
                // Only an entry that no request could hold is cut.
                if end < line.text.len() && used > 0 {
                    break;
                }
                let entry = entries.push_mut(SentEntry { line: line.clone(), bytes: start..end });
                lines.next_if(|_| entry.is_end());
                entry.text()
            } else {
                break;
            };
            used += tokens(text) + ITEM_FRAME_TOKENS;
            news.extend([text, "\n"]);
            if entries.last().is_some_and(|entry| !entry.is_end()) {
                break;
            }
        }
        let leaves_more = lines.peek().is_some() || untold.peek().is_some();
        Ok(Some(Self { page, memory: memory.fitted(room - used, &news), entries, corrections, leaves_more }))
    }
}

/// Two long texts are quoted from shortly before they differ. An answer does not make its question's note untrue.
fn told(old: Option<&Opened>, new: &Opened, quote_bytes: usize) -> String {
    let text = |note: &Opened| one_line(note.concept.body());
    let (old, new) = (old.filter(|_| new.doc.facets.role != RecordRole::Answer).map(text), text(new));
    let shared = old.iter().flat_map(|old| old.bytes().zip(new.bytes())).take_while(|(old, new)| old == new).count();
    let excess = old.iter().map(String::len).fold(new.len(), usize::max).saturating_sub(quote_bytes);
    let start = new.ceil_char_boundary(shared.saturating_sub(quote_bytes / 2).min(excess));
    let quoted =
        |text: &str| format!("{}{}", if start > 0 { "…" } else { "" }, excerpt::prefix(&text[start..], quote_bytes));
    let old = old.map(|old| format!("No longer true: {} ", quoted(&old)));
    format!("{}Now: {}", old.unwrap_or_default(), quoted(&new))
}
