//! One source's anchored notes, by path. Many notes share a path, so each path is looked at once.

use std::cmp::Reverse;

use foldhash::HashSet;

use crate::format::anchor::glob_has;
use crate::guard::source::GrantedSource;
use crate::index::anchored::{Holders, in_seconds};
use crate::index::entry::Doc;
use crate::index::visible::Visible;
use crate::vault::view::View;

/// Following a move takes a look at the disk, so only the paths with the newest notes get one.
const MAX_FOLLOWED: usize = 1_000;

pub(super) struct Ties<'a> {
    notes: Visible<'a>,
    view: &'a View<'a>,
    /// What the catalog does not know: the anchors that notes got from their text, and where files have moved to.
    more: Vec<(String, &'a Doc)>,
}

impl<'a> Ties<'a> {
    /// `None` where there is no project. A note whose file has moved is at both paths.
    pub(super) fn of(source: &'a GrantedSource, view: &'a View<'a>) -> Option<Self> {
        view.codebase()?;
        let adopted = view.adopted_anchors(|facets, now| source.audience.may_recall(facets, now));
        let more = adopted.into_iter().map(|(anchor, doc)| (anchor.path, doc));
        let notes = view.visible(|facets, now| source.audience.may_recall(facets, now));
        let mut ties = Self { notes, view, more: more.collect() };
        let missing: HashSet<&str> = view.missing_paths(ties.followed().into_iter()).into_iter().collect();
        let lost =
            (!missing.is_empty()).then(|| ties.notes_at(|path| missing.get(path).copied())).into_iter().flatten();
        let moved = Vec::from_iter(lost.filter_map(|(path, doc)| Some((view.new_path(doc, path)?, doc))));
        ties.more.extend(moved);
        Some(ties)
    }

    /// Each once.
    fn followed(&self) -> Vec<&str> {
        // By the visible notes alone, so that a hidden one takes no place.
        let known = self.view.catalog().anchored_paths().filter_map(|holders| {
            Some((holders.path, Reverse(holders.records().find(|&(id, _)| self.notes.ids().has(id))?.1)))
        });
        let mut paths = Vec::from_iter(
            known.chain(self.more.iter().map(|(path, doc)| (&**path, Reverse(in_seconds(doc.entry.at))))),
        );
        // Each segment's are sorted already.
        paths.sort();
        paths.dedup_by_key(|(path, _)| *path);
        if paths.len() > MAX_FOLLOWED {
            let next = *Vec::from_iter(paths.iter().map(|&(path, at)| (at, path))).select_nth_unstable(MAX_FOLLOWED).1;
            paths.retain(|&(path, at)| (at, path) < next);
        }
        paths.into_iter().map(|(path, _)| path).collect()
    }

    /// The notes at the paths that `judge` has a result for, each with that.
    pub(super) fn notes_at<'s, T: Copy>(
        &'s self,
        judge: impl Fn(&'s str) -> Option<T> + Copy,
    ) -> impl Iterator<Item = (T, &'a Doc)> {
        let known = self.view.catalog().anchored_paths().filter_map(move |it| Some((judge(it.path)?, it)));
        let known = known.flat_map(|(result, holders)| self.visible(holders).map(move |doc| (result, doc)));
        known.chain(self.more.iter().filter_map(move |(path, doc)| Some((judge(path)?, *doc))))
    }

    /// The notes with a pattern that fits `path`.
    pub(super) fn notes_fitting(&self, path: &str) -> impl Iterator<Item = &'a Doc> {
        let globs = self.view.catalog().anchored_globs();
        globs.filter(|glob| glob_has(glob.path, path)).flat_map(|holders| self.visible(holders))
    }

    fn visible(&self, holders: Holders<'a>) -> impl Iterator<Item = &'a Doc> {
        holders.records().filter_map(|(id, _)| self.notes.doc(id))
    }
}
