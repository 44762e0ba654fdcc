//! One source's anchored notes, by path. Many notes share a path, so each path is looked at once.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use crate::format::anchor::glob_has;
use crate::guard::source::GrantedSource;
use crate::index::anchored::Holders;
use crate::index::entry::{Anchored, Doc};
use crate::recall::keep_first;
use crate::vault::view::View;

/// Following a move takes a look at the disk, so only the paths with the newest notes get one.
const MAX_FOLLOWED: usize = 1_000;

pub(super) struct Ties<'a> {
    source: &'a GrantedSource,
    view: &'a View<'a>,
    /// What the catalog does not know: the anchors that notes got from their text, and where files have moved to.
    more: Vec<(String, &'a Doc)>,
}

impl<'a> Ties<'a> {
    /// `None` where there is no project. A note whose file has moved is at both paths.
    pub(super) fn of(source: &'a GrantedSource, view: &'a View<'a>) -> Option<Self> {
        view.codebase()?;
        let by_text =
            view.select(|facets, now| facets.anchored == Anchored::ByText && source.audience.may_recall(facets, now));
        let adopted = by_text.filter_map(|(doc, _)| Some((view.known_anchoring(doc)?.into_owned().anchors, doc)));
        let more = adopted.flat_map(|(anchors, doc)| anchors.into_iter().map(move |anchor| (anchor.path, doc)));
        let mut ties = Self { source, view, more: more.collect() };
        let missing: HashSet<&str> = view.missing_paths(ties.followed().into_iter()).into_iter().collect();
        let lost = ties.notes_at(|path| missing.get(path).copied());
        let moved = Vec::from_iter(lost.filter_map(|(path, doc)| Some((view.new_path(doc, path)?, doc))));
        ties.more.extend(moved);
        Some(ties)
    }

    /// Each once.
    fn followed(&self) -> Vec<&str> {
        let known = self.view.catalog().anchor_table().paths.iter().map(|holders| &*holders.path);
        let mut paths = Vec::from_iter(known.chain(self.more.iter().map(|(path, _)| &**path)));
        paths.sort();
        paths.dedup();
        if paths.len() <= MAX_FOLLOWED {
            return paths;
        }
        // By the visible notes alone, so that a hidden one takes no place.
        let mut newest = HashMap::<&str, i64>::default();
        for (path, doc) in self.notes_at(Some) {
            newest.entry(path).and_modify(|at| *at = doc.entry.at.max(*at)).or_insert(doc.entry.at);
        }
        let mut paths = Vec::from_iter(newest.into_iter().map(|(path, at)| (Reverse(at), path)));
        keep_first(&mut paths, MAX_FOLLOWED, Ord::cmp);
        paths.into_iter().map(|(_, path)| path).collect()
    }

    /// The notes at the paths that `judge` has a result for, each with that.
    pub(super) fn notes_at<'s, T: Copy>(
        &'s self,
        judge: impl Fn(&'s str) -> Option<T> + Copy,
    ) -> impl Iterator<Item = (T, &'a Doc)> {
        let known = self.view.catalog().anchor_table().paths.iter().filter_map(move |it| Some((judge(&it.path)?, it)));
        let known = known.flat_map(|(result, holders)| self.visible(holders).map(move |doc| (result, doc)));
        known.chain(self.more.iter().filter_map(move |(path, doc)| Some((judge(path)?, *doc))))
    }

    /// The notes with a pattern that fits `path`.
    pub(super) fn notes_fitting(&self, path: &str) -> impl Iterator<Item = &'a Doc> {
        let globs = self.view.catalog().anchor_table().globs.iter();
        globs.filter(|glob| glob_has(&glob.path, path)).flat_map(|holders| self.visible(holders))
    }

    fn visible(&self, holders: &'a Holders) -> impl Iterator<Item = &'a Doc> {
        let records = self.view.catalog().records_of(holders);
        let shown = records.filter(|&(doc, now)| self.source.audience.may_recall(&doc.facets, now));
        shown.map(|(doc, _)| doc).filter(|doc| !self.view.copies.leave_out(doc))
    }
}
