//! The titles of the notes that no other part shows. The model that does the work is the best judge of which it needs.

use super::layout::{Line, Section};
use super::notes::{Marks, text_of};
use crate::format::excerpt;
use crate::guard::prose::BriefPart;
use crate::index::entry::{Doc, RecordRole, text_key};
use crate::memory::note::one_line;
use crate::recall::{keep_first, newest_first};
use crate::session::{Session, Views};
use crate::vault::sources::Scope;

const MAX_TITLE_BYTES: usize = 120;
/// A line with a title has at least a UID, so this bounds how many can fit.
const MIN_LINE_BYTES: usize = 36;

impl Session {
    /// Each scope has a part of its own, so that a large vault or a busy folder cannot crowd the others out.
    pub(super) fn titles(&self, views: &Views, budget: usize, lists_titles: bool) -> [Section; 3] {
        [Scope::Folder, Scope::Global, Scope::Team]
            .map(|scope| self.titles_in(scope, views, budget / MIN_LINE_BYTES, budget, lists_titles))
    }

    /// Of the newest `most`, less those that `budget` cannot hold. A team's part has what they pinned too, in full, and only that unless `lists_titles`.
    pub(crate) fn titles_in(
        &self,
        scope: Scope,
        views: &Views,
        most: usize,
        budget: usize,
        lists_titles: bool,
    ) -> Section {
        let part = match scope {
            Scope::Folder => BriefPart::Titles,
            Scope::Global => BriefPart::Global,
            Scope::Team => BriefPart::Team,
        };
        let (mut notes, mut count) = (Vec::<(usize, &Doc)>::new(), 0);
        for (place, (source, view)) in views.iter().enumerate().filter(|(_, (it, _))| it.id.scope() == scope) {
            let listed = view.visible(|facets, standing| {
                let is_listed = match scope {
                    Scope::Team => lists_titles || facets.is_pinned,
                    _ => lists_titles && !facets.is_pinned && facets.role != RecordRole::Choice,
                };
                is_listed && source.audience.may_recall(facets, standing)
            });
            count += listed.totals().0 as usize;
            for is_pinned in [true, false] {
                let ids = listed.ids_with(|facets| facets.is_pinned == is_pinned);
                notes.extend(listed.newest(&ids, most).map(|doc| (place, doc)));
            }
        }
        keep_first(&mut notes, most, |a, b| {
            b.1.facets.is_pinned.cmp(&a.1.facets.is_pinned).then_with(|| newest_first(a.1, b.1)).then(a.0.cmp(&b.0))
        });
        // Each line costs a check of its anchors, so none is made that is sure to be cut.
        let mut used = 0;
        notes.retain(|(_, doc)| {
            let fits = used <= budget;
            let title = one_line(excerpt::prefix(&doc.entry.title, MAX_TITLE_BYTES));
            used += MIN_LINE_BYTES + if doc.facets.is_pinned { 0 } else { title.len().saturating_sub(1) };
            fits
        });
        let lines = notes.iter().rev().filter_map(|&(place, doc)| {
            let (source, view) = &views[place];
            if doc.facets.is_pinned {
                return text_of(view, doc).map(|text| self.pinned_line(source.id, view, doc, &text));
            }
            let Marks { text: marks, doubt } = self.marks_of(view.doubt_in_list(doc), source.id, view, doc, false);
            let title = one_line(excerpt::prefix(&doc.entry.title, MAX_TITLE_BYTES));
            // The date lets a model weigh it against the folder's notes.
            let date = if scope == Scope::Folder { String::new() } else { format!("{} ", self.date_of(doc)) };
            let line = Line::new(&format!("- {date}{marks}{title} ({})", doc.entry.uid), Some((source.id, doc)));
            Some(Line { is_whole: text_key(&title) == doc.entry.body_key, doubt, ..line })
        });
        Section { dropped: count - notes.len(), ..Section::new(part, lines) }
    }
}
