//! The notes that a prompt or a file calls up, each as one line.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::RECALLED_PREAMBLE;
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
use crate::vault::meaning::understood;
use crate::vault::search::body;
use crate::vault::view::{View, confirmed_source};

const MAX_RECALLED_BYTES: usize = 700;
/// Excerpts shrink through these sizes while that lets more of them be shown.
const EXCERPT_BYTES: [usize; 4] = [MAX_RECALLED_BYTES, 350, 175, 70];
const MAX_FILES: usize = 16;
const MAX_NOTES_A_FILE: usize = 3;

impl Session {
    /// What matches the prompt. If it does not fit `budget`, the lines of pages go first, and then the oldest notes.
    pub(crate) fn notes_for_prompt(
        &self,
        views: &mut Views,
        prompt: &str,
        policy: &Policy,
        has_line: &dyn Fn(u64) -> bool,
        budget: usize,
    ) -> Result<Section, Stop> {
        let of_pages = self.lines_for_prompt(views, prompt, has_line)?;
        let mut ranking = for_prompt(prompt, |text, is_asked| {
            let each = views.iter_mut().filter(|_| is_asked);
            let each =
                each.map(|(source, view)| (view, |facets: &Facets, now| source.audience.may_recall(facets, now)));
            let meaning = understood(text, &mut each.collect::<Vec<_>>()).meaning;
            rank(views, &Question { text, meaning, host: Some(self.host()) }, policy)
        });
        ranking.top.sort_by(|a, b| newest_first(&b.doc, &a.doc));
        let is_mixed = ranking.top.iter().any(|found| views[found.source].0.id != SourceId::Own);
        let notes = ranking.top.iter().filter_map(|found| {
            let (source, view) = &views[found.source];
            Some((source.id, found, self.marks(source.id, &found.doc, is_mixed), text_of(view, &found.doc)?))
        });
        let notes: Vec<_> = notes.collect();
        Ok(self.fullest(budget, |size| {
            let notes = notes.iter().map(|(source, found, marks, text)| {
                let kept = passage::best(text, &ranking.weighted, found.reasons.part, size);
                self.note_line(*source, &found.doc, marks, text, kept)
            });
            Section::new(BriefPart::Recalled, of_pages.excerpts(size).filter(|line| !has_line(line.key)).chain(notes))
        }))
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

    /// The notes that name one of these files.
    pub(crate) fn notes_for_files(&self, views: &Views, files: &[PathBuf], is_new: &dyn Fn(&Doc) -> bool) -> Section {
        let each = files.iter().take(MAX_FILES).flat_map(|file| self.notes_for_file(views, file, is_new));
        let mut lines: Vec<Line> = each.collect();
        // A line starts with its date.
        lines.sort_by(|a, b| a.text.cmp(&b.text));
        let mut taken = HashSet::new();
        lines.retain(|line| taken.insert(line.record.as_ref().map(|(_, doc)| doc.entry.uid)));
        Section::new(BriefPart::Recalled, lines)
    }

    /// A note names a file by any end of its path. The file itself is never looked at.
    fn notes_for_file(&self, views: &Views, file: &Path, is_new: &dyn Fn(&Doc) -> bool) -> Vec<Line> {
        let file = self.shared.cwd.join(file);
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let ranking = rank(views, &Question::in_words(&name), &Policy::file(is_new));
        let lines = ranking.top.iter().filter_map(|found| {
            let (source, view) = &views[found.source];
            let text = text_of(view, &found.doc)?;
            let is_named = paths_in(&text).chain(paths_in(&found.doc.entry.title)).any(|named| file.ends_with(named));
            is_named.then(|| self.excerpt_line(source.id, &found.doc, &text, &ranking.weighted))
        });
        lines.take(MAX_NOTES_A_FILE).collect()
    }

    pub(crate) fn excerpt_line(&self, source: SourceId, doc: &Doc, text: &str, weighted: &Query) -> Line {
        let kept = passage::best(text, weighted, None, MAX_RECALLED_BYTES);
        self.note_line(source, doc, &self.marks(source, doc, false), text, kept)
    }

    /// One dated line with the `kept` part of `text`, and the title unless the text starts with it.
    pub(super) fn note_line(&self, source: SourceId, doc: &Doc, marks: &str, text: &str, kept: Range<usize>) -> Line {
        let title = one_line(excerpt::prefix(&doc.entry.title, 200));
        let title = match () {
            () if text.starts_with(title.trim_end_matches('…')) => String::new(),
            () if text.is_empty() => title,
            () => format!("{title}: "),
        };
        let [before, after] = [kept.start > 0, kept.end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
        let is_whole = kept.len() == text.len();
        let line = format!("- {} {marks}{title}{before}{}{after} ({})", self.date_of(doc), &text[kept], doc.entry.uid);
        Line { is_whole, ..Line::new(&line, Some((source, doc))) }
    }

    /// Whose it is and how it stands, such as `[team, rejected Decision] `. A folder's plain note has none, unless
    /// it is `beside_others`.
    pub(crate) fn marks(&self, source: SourceId, doc: &Doc, beside_others: bool) -> String {
        let Facets { kind, state, status, .. } = &*doc.facets;
        let state = state.as_deref().filter(|state| kind.states().contains(state));
        let marks = [
            (beside_others || source != SourceId::Own).then(|| source.scope().to_string()),
            state.map(|state| format!("{state} {kind}")),
            (status != "stable").then(|| status.clone()),
            doc.has_expired(self.host()).then(|| "expired".into()),
        ];
        let marks: Vec<String> = marks.into_iter().flatten().collect();
        if marks.is_empty() { String::new() } else { format!("[{}] ", marks.join(", ")) }
    }

    pub(crate) fn date_of(&self, doc: &Doc) -> jiff::civil::Date {
        self.host().local(jiff::Timestamp::from_millisecond(doc.entry.at).unwrap_or(jiff::Timestamp::MAX)).date()
    }
}

fn rank(views: &Views, question: &Question, policy: &Policy) -> Ranking {
    let notes = views
        .iter()
        .map(|(source, view)| view.visible(|facets, standing| source.audience.may_recall(facets, standing)));
    recall(question, &notes.collect::<Vec<_>>(), policy)
}

/// On one line. `None` if the file has just changed.
pub(crate) fn text_of(view: &View, doc: &Doc) -> Option<String> {
    confirmed_source(&mut view.root.reader(), doc).map(|source| one_line(body(doc, &source)))
}

/// Each word that could be a path, without the quotes, line number or full stop around it.
fn paths_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "`'\"()<>,;:!?*#，。".contains(c));
    words.map(|word| word.trim_end_matches('.').trim_start_matches("./")).filter(|word| !word.is_empty())
}
