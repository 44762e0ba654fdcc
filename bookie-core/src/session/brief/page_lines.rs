//! The journal entries and lines of `MEMORY.md` that a prompt calls up, when the opening had no room for them.

use std::sync::Arc;

use foldhash::HashSet;

use super::layout::Line;
use super::opening::{memory_lines, page_line};
use crate::error::Result;
use crate::format::page::{lines_of, parts_of};
use crate::guard::refusal::Stop;
use crate::guard::source::{GrantedSource, SourceId};
use crate::guard::withheld::withheld_in;
use crate::index::bits::Bits;
use crate::index::catalog::Catalog;
use crate::index::english::Sieve;
use crate::index::entry::{Doc, PathKey, RecordRole, text_key};
use crate::index::visible::Visible;
use crate::index::words;
use crate::memory::dream::progress::Progress;
use crate::recall::forms::near_terms;
use crate::recall::policy::Policy;
use crate::recall::prompt::{for_prompt, within_limit};
use crate::recall::query::{Query, is_small_talk, topic_terms};
use crate::recall::quotes::Quotes;
use crate::recall::{Question, passage, recall};
use crate::session::{Session, Views};
use crate::vault::view::View;

const MAX_LINES: usize = 2;
/// A word that is on more days is looked for in the newest of them, so a long journal costs no more than a short one.
const PAGES_A_TERM: usize = 24;

struct Candidate {
    source: SourceId,
    page: Doc,
    text: String,
    /// Without the labels, which every entry has.
    words: String,
    terms: Vec<String>,
}

/// The lines that match a prompt best, oldest first.
#[derive(Default)]
pub(super) struct PageLines {
    lines: Vec<Candidate>,
    weighted: Query,
}

impl PageLines {
    pub(super) fn excerpts(&self, size: usize) -> impl Iterator<Item = Line> {
        self.lines.iter().map(move |line| excerpt_of(line, &self.weighted, size))
    }
}

impl Session {
    /// `is_known` is asked about each line's [key](Line::key).
    pub(super) fn lines_for_prompt(
        &self,
        views: &mut Views,
        prompt: &str,
        is_known: &dyn Fn(u64) -> bool,
    ) -> Result<PageLines, Stop> {
        let text = within_limit(prompt);
        let terms = Vec::from_iter(topic_terms(&text));
        let mut found = self.lines_with_any(views, &terms)?;
        // The index also has the words of lines that are not shown, so only the lines say which words are unknown.
        let is_unknown =
            |term: &str| !is_small_talk(term) && found.iter().all(|line| !line.terms.iter().any(|it| it == term));
        let pages = views.iter().map(|(source, view)| pages_of(source, view)).filter(|pages| pages.totals().0 > 0);
        let mut near = near_terms(&text, &pages.collect::<Vec<_>>(), is_unknown);
        near.retain(|term| !is_small_talk(term) && !terms.contains(term));
        near.sort_unstable();
        near.dedup();
        found.extend(self.lines_with_any(views, &near)?);
        // A sync tool's copy of a day has the same lines.
        let mut taken = HashSet::default();
        found.retain(|line| taken.insert((line.source, line.page.entry.uid, text_key(&line.text))));
        if found.is_empty() {
            return Ok(PageLines::default());
        }
        found.retain(|line| !is_known(page_line(line.source, &line.page, &line.text).key));
        found.sort_by(|a, b| (&a.page.entry.title, &a.page.path).cmp(&(&b.page.entry.title, &b.page.path)));

        // Each line stands as a record of its own, whose time is its place in the list.
        let records: Vec<Doc> = (0..).zip(&found).map(|(place, line)| record_for(&line.page, place)).collect();
        let catalog = Catalog::of_bodies(records.iter().zip(found.iter().map(|line| line.words.as_str())));
        let sources = [catalog.visible(|_, _| true)];
        let ranking = for_prompt(prompt, |text, _| recall(&Question::in_words(text), &sources, &Policy::brief(&[])));
        let is_best = |place| ranking.top.iter().take(MAX_LINES).any(|hit| hit.doc.entry.at == place);
        let lines = (0..).zip(found).filter_map(|(place, line)| is_best(place).then_some(line)).collect();
        Ok(PageLines { lines, weighted: ranking.weighted })
    }

    fn lines_with_any(&self, views: &mut Views, terms: &[String]) -> Result<Vec<Candidate>, Stop> {
        let has_none = |pages: Visible| pages.totals().0 == 0 || !terms.iter().any(|term| pages.has_holder(term));
        if views.iter().all(|(source, view)| has_none(pages_of(source, view))) {
            return Ok(Vec::new());
        }
        let (progress, withheld, mut found) = (self.dream_progress(), withheld_in(views)?, Vec::new());
        for (source, view) in views.iter_mut() {
            let more = candidates(source, view, terms, &progress, &withheld);
            found.extend(source.or_absent(more.map(Some))?.into_iter().flatten());
        }
        Ok(found)
    }
}

/// The index has the words of withheld lines too, so this only says where to look.
fn pages_of<'v>(source: &GrantedSource, view: &'v View) -> Visible<'v> {
    view.catalog()
        .visible(|facets, standing| facets.role.is_page() && source.audience.may_see_as_current(facets, standing))
}

/// Newest first.
fn pages_with(source: &GrantedSource, view: &View, term: &str) -> Vec<Doc> {
    let visible = pages_of(source, view);
    let holders = if visible.totals().0 == 0 { Bits::default() } else { visible.holders(&[term]).ids };
    let mut pages: Vec<Doc> = holders.iter().filter_map(|id| visible.doc(id).cloned()).collect();
    pages.sort_by(|a, b| (&b.entry.title, &b.path).cmp(&(&a.entry.title, &a.path)));
    pages
}

fn candidates(
    source: &GrantedSource,
    view: &mut View,
    terms: &[String],
    progress: &Progress,
    withheld: &Quotes,
) -> Result<Vec<Candidate>> {
    let mut each = Vec::from_iter(terms.iter().map(|term| pages_with(source, view, term)));
    each.iter_mut().for_each(|pages| pages.retain(|page| !progress.is_done(page)));
    let (mut chosen, mut likely) =
        (HashSet::default(), Vec::from_iter(each.iter().flat_map(|it| it.iter().take(PAGES_A_TERM))));
    likely.sort_unstable_by_key(|page| page.entry.key);
    likely.dedup_by_key(|page| page.entry.key);
    let lines_in = |page: &Doc, body: &str| lines_with(source.id, page, body, terms, progress);
    let mut read = view.map_pages(&likely, withheld, lines_in);
    for (term, pages) in terms.iter().zip(&each) {
        let mut left = PAGES_A_TERM;
        for page in pages {
            if let std::collections::hash_map::Entry::Vacant(unread) = read.entry(page.entry.key) {
                let body = view.page_text(page, withheld)?.map(|page| page.text).unwrap_or_default();
                unread.insert(lines_in(page, &body));
            }
            if read[&page.entry.key].iter().any(|line| line.terms.contains(term)) {
                chosen.insert(page.entry.key);
                left -= 1;
            }
            if left == 0 {
                break;
            }
        }
    }
    Ok(chosen.iter().filter_map(|page| read.remove(page)).flatten().collect())
}

/// An entry that a dream has taken in is left out: `MEMORY.md` has what still holds of it.
fn lines_with(source: SourceId, page: &Doc, body: &str, terms: &[String], progress: &Progress) -> Vec<Candidate> {
    let lines: Vec<&str> = match page.facets.role {
        RecordRole::Journal => lines_of(body).filter(|line| progress.waiting_from(page, line).is_some()).collect(),
        _ => memory_lines(body).filter(|line| !line.starts_with('#')).collect(),
    };
    let sieve = Sieve::new(terms.iter().map(String::as_str));
    let candidates = lines.into_iter().filter_map(|text| {
        let (words, mut shared) = (parts_of(text).join("\n"), Vec::new());
        words::scan(&words, |word| {
            let term = sieve.passes(word.text).then(|| words::term(word.text));
            shared.extend(term.flatten().filter(|term| terms.iter().any(|it| it == term)).map(String::from));
        });
        (!shared.is_empty()).then(|| Candidate {
            source,
            page: page.clone(),
            text: text.to_owned(),
            terms: shared,
            words,
        })
    });
    candidates.collect()
}

fn record_for(page: &Doc, place: i64) -> Doc {
    let mut record = page.clone();
    let entry = Arc::make_mut(&mut record.entry);
    (entry.key, entry.at, entry.title) = (PathKey::of(&place.to_string()), place, Box::default());
    record
}

fn excerpt_of(Candidate { source, page, text, .. }: &Candidate, weighted: &Query, size: usize) -> Line {
    let whole = page_line(*source, page, text);
    if text.len() <= size {
        return whole;
    }
    let kept = passage::best(text, weighted, None, size);
    // An excerpt stands for its own stretch alone, so that a later prompt can recall another, and no stretch comes twice.
    let key = text_key(&format!("{} {size} {}", whole.key, kept.start.div_ceil(size / 2)));
    let [before, after] = [kept.start > 0, kept.end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
    Line { text: page_line(*source, page, &[before, &text[kept], after].concat()).text, key, is_whole: false, ..whole }
}
