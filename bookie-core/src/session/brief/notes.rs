//! The notes that a prompt or a file calls up, each as one line.

use std::ops::Range;
use std::path::PathBuf;

use super::RECALLED_PREAMBLE;
use super::files::{About, Placed};
use super::layout::{Line, Section};
use crate::format::excerpt;
use crate::guard::prose::BriefPart;
use crate::guard::refusal::Stop;
use crate::guard::source::SourceId;
use crate::index::entry::{Doc, Facets};
use crate::memory::note::one_line;
use crate::recall::policy::Policy;
use crate::recall::prompt::for_prompt;
use crate::recall::query::Query;
use crate::recall::{Question, Ranking, newest_first, passage, recall};
use crate::session::{Session, Views};
use crate::vault::doubts::{Doubt, doubt_text};
use crate::vault::meaning::understood;
use crate::vault::search::body;
use crate::vault::view::View;

const MAX_RECALLED_BYTES: usize = 700;
/// Excerpts shrink through these sizes while that lets more of them be shown.
const EXCERPT_BYTES: [usize; 4] = [MAX_RECALLED_BYTES, 350, 175, 70];

/// What stands before a note's text, such as `[team, rejected Decision] `.
pub(crate) struct Marks {
    pub text: String,
    pub doubt: Doubt,
}

pub(crate) struct Asked<'a> {
    pub prompt: &'a str,
    pub files: &'a [PathBuf],
}

struct Recalled {
    source: SourceId,
    doc: Doc,
    marks: Marks,
    text: String,
    part: Option<u8>,
}

impl Session {
    /// What matches the prompt. If it does not fit `budget`, the lines of pages go first, then the doubtful notes, then the oldest.
    pub(crate) fn notes_for(
        &self,
        views: &mut Views,
        &Asked { prompt, files }: &Asked,
        policy: &Policy,
        has_line: &dyn Fn(u64) -> bool,
        budget: usize,
    ) -> Result<Section, Stop> {
        let of_pages = self.lines_for_prompt(views, prompt, has_line)?;
        let ranking = for_prompt(prompt, |text, is_asked| {
            let each = views.iter_mut().filter(|_| is_asked);
            let each =
                each.map(|(source, view)| (view, |facets: &Facets, now| source.audience.may_recall(facets, now)));
            let meaning = understood(text, &mut each.collect::<Vec<_>>()).meaning;
            rank(views, &Question { text, meaning, host: Some(self.host()) }, policy)
        });
        let is_ranked = |doc: &Doc| ranking.top.iter().any(|found| found.doc.entry.uid == doc.entry.uid);
        let is_new = |doc: &Doc| !policy.knows(doc) && !is_ranked(doc);
        let mut of_files = self.about_files(views, files, &is_new).chosen(&is_new);
        let is_given = |doc: &Doc| of_files.iter().any(|(_, given)| given.entry.uid == doc.entry.uid);
        of_files.extend(self.about_prompt(views, prompt, &|doc| is_new(doc) && !is_given(doc)));
        let ranked = ranking.top.iter().map(|found| ((found.source, found.doc.clone()), found.reasons.part));
        let notes = self.marked(views, ranked.chain(of_files.into_iter().map(|note| (note, None))).collect());
        Ok(self.fullest(budget, |size| {
            let notes = notes.iter().map(|note| self.line_within(size, note, &ranking.weighted));
            Section::new(BriefPart::Recalled, of_pages.excerpts(size).filter(|line| !has_line(line.key)).chain(notes))
        }))
    }

    pub(crate) fn notes_for_files(
        &self,
        views: &Views,
        about: &About,
        is_new: &dyn Fn(&Doc) -> bool,
        budget: usize,
    ) -> Section {
        let notes = self.marked(views, about.chosen(is_new).into_iter().map(|note| (note, None)).collect());
        let weighted = about.names();
        self.fullest(budget, |size| {
            Section::new(BriefPart::Recalled, notes.iter().map(|note| self.line_within(size, note, &weighted)))
        })
    }

    /// In the order in which they go when there is no room. Each comes with the part of its text that it was found by.
    fn marked(&self, views: &Views, mut notes: Vec<(Placed, Option<u8>)>) -> Vec<Recalled> {
        let is_sound = |(place, doc): &Placed| !views[*place].1.is_doubtful(doc);
        notes.sort_by(|(a, _), (b, _)| is_sound(a).cmp(&is_sound(b)).then_with(|| newest_first(&b.1, &a.1)));
        let is_mixed = notes.iter().any(|((place, _), _)| views[*place].0.id != SourceId::Own);
        let each = notes.into_iter().filter_map(|((place, doc), part)| {
            let (source, view) = (views[place].0.id, &views[place].1);
            Some(Recalled {
                source,
                marks: self.marks(source, view, &doc, is_mixed),
                text: text_of(view, &doc)?,
                doc,
                part,
            })
        });
        each.collect()
    }

    fn line_within(
        &self,
        size: usize,
        Recalled { source, doc, marks, text, part }: &Recalled,
        weighted: &Query,
    ) -> Line {
        self.note_line(*source, doc, marks, text, passage::best(text, weighted, *part, size))
    }

    /// The section with the longest excerpts that loses the fewest lines. Fitting would cut a line at its end, wherever
    /// its match is.
    fn fullest(&self, budget: usize, with_excerpts_of: impl Fn(usize) -> Section) -> Section {
        let mut best = (usize::MAX, Section::new(BriefPart::Recalled, []));
        for size in EXCERPT_BYTES {
            let section = with_excerpts_of(size);
            let fitted = self.block(RECALLED_PREAMBLE, vec![section.clone()], budget);
            let lost = section.lines.iter().filter(|line| fitted.lines().all(|kept| kept.key != line.key)).count();
            if lost < best.0 || best.0 == best.1.lines.len() {
                best = (lost, section);
            }
            if lost == 0 {
                break;
            }
        }
        best.1
    }

    /// The start of its text.
    pub(crate) fn excerpt_line(&self, source: SourceId, view: &View, doc: &Doc, text: &str) -> Line {
        let kept = passage::best(text, &Query::default(), None, MAX_RECALLED_BYTES);
        self.note_line(source, doc, &self.marks(source, view, doc, false), text, kept)
    }

    /// One dated line with the `kept` part of `text`, and the title unless the text starts with it.
    pub(super) fn note_line(&self, source: SourceId, doc: &Doc, marks: &Marks, text: &str, kept: Range<usize>) -> Line {
        let Marks { text: marks, doubt } = marks;
        let title = one_line(excerpt::prefix(doc.entry.own_title(text).unwrap_or_default(), 200));
        let title = match () {
            () if text.starts_with(title.trim_end_matches('…')) => String::new(),
            () if text.is_empty() => title,
            () => format!("{title}: "),
        };
        let [before, after] = [kept.start > 0, kept.end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
        let is_whole = kept.len() == text.len();
        let line = format!("- {} {marks}{title}{before}{}{after} ({})", self.date_of(doc), &text[kept], doc.entry.uid);
        Line { is_whole, doubt: *doubt, ..Line::new(&line, Some((source, doc))) }
    }

    /// Whose it is and how it stands. A folder's plain note has none, unless it is `beside_others`.
    pub(crate) fn marks(&self, source: SourceId, view: &View, doc: &Doc, beside_others: bool) -> Marks {
        self.marks_of(view.doubt(doc), source, view, doc, beside_others)
    }

    pub(super) fn marks_of(
        &self,
        doubt: Doubt,
        source: SourceId,
        view: &View,
        doc: &Doc,
        beside_others: bool,
    ) -> Marks {
        let Facets { kind, state, status, .. } = &*doc.facets;
        let state = state.as_deref().filter(|state| kind.states().contains(state));
        let marks = [
            (beside_others || source != SourceId::Own).then(|| source.scope().to_string()),
            state.map(|state| format!("{state} {kind}")),
            (status != "stable").then(|| status.clone()),
            doubt.is_expired.then(|| "expired".into()),
            doubt.of_code.and_then(|_| doubt_text(&view.files(doc))),
        ];
        let marks: Vec<String> = marks.into_iter().flatten().collect();
        Marks { text: if marks.is_empty() { String::new() } else { format!("[{}] ", marks.join(", ")) }, doubt }
    }

    pub(crate) fn date_of(&self, doc: &Doc) -> jiff::civil::Date {
        self.host().local(jiff::Timestamp::from_millisecond(doc.entry.at).unwrap_or(jiff::Timestamp::MAX)).date()
    }
}

pub(super) fn rank(views: &Views, question: &Question, policy: &Policy) -> Ranking {
    let notes = views
        .iter()
        .map(|(source, view)| view.visible(|facets, standing| source.audience.may_recall(facets, standing)));
    recall(question, &notes.collect::<Vec<_>>(), policy)
}

/// On one line. `None` if the file has just changed.
pub(crate) fn text_of(view: &View, doc: &Doc) -> Option<String> {
    view.source_of(doc).map(|source| one_line(body(doc, &source)))
}
