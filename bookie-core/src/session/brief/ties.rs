//! One source's anchored notes, by path. Many notes share a path, so each path is looked at once.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;

use crate::format::anchor::glob_has;
use crate::guard::source::GrantedSource;
use crate::index::entry::{Anchored, Doc};
use crate::vault::view::View;

/// Following a move takes a look at the disk, so only the paths with the newest notes get one.
const MAX_FOLLOWED: usize = 1_000;

#[derive(Default)]
pub(super) struct Ties<'a> {
    /// Each path's number, and the time of its newest note.
    paths: HashMap<Cow<'a, str>, (usize, i64)>,
    notes: Vec<(usize, &'a Doc)>,
    globs: Vec<(&'a str, &'a Doc)>,
}

impl<'a> Ties<'a> {
    /// A note whose file has moved is at both paths.
    pub(super) fn of(source: &GrantedSource, view: &'a View) -> Self {
        let mut ties = Self::default();
        let docs =
            view.select(|facets, now| facets.anchored != Anchored::Not && source.audience.may_recall(facets, now));
        for (doc, _) in docs {
            match view.known_anchoring(doc) {
                Some(Cow::Borrowed(own)) => {
                    own.anchors.iter().for_each(|it| ties.add(Cow::from(&it.path), doc));
                    ties.globs.extend(own.globs.iter().map(|glob| (&**glob, doc)));
                }
                Some(Cow::Owned(adopted)) => adopted.anchors.into_iter().for_each(|it| ties.add(it.path.into(), doc)),
                None => {}
            }
        }
        let mut followed = Vec::from_iter(ties.paths.iter().map(|(path, &(_, at))| (Reverse(at), &**path)));
        if followed.len() > MAX_FOLLOWED {
            followed.select_nth_unstable(MAX_FOLLOWED);
        }
        let missing = view.missing_paths(followed.into_iter().take(MAX_FOLLOWED).map(|(_, path)| path));
        let lost: HashMap<usize, &str> = missing.into_iter().map(|path| (ties.paths[path].0, path)).collect();
        let moved = ties.notes.iter().filter_map(|&(path, doc)| Some((view.new_path(doc, lost.get(&path)?)?, doc)));
        Vec::from_iter(moved).into_iter().for_each(|(path, doc)| ties.add(path.into(), doc));
        ties
    }

    fn add(&mut self, path: Cow<'a, str>, doc: &'a Doc) {
        let next = self.paths.len();
        let (number, newest) = self.paths.entry(path).or_insert((next, i64::MIN));
        *newest = doc.entry.at.max(*newest);
        self.notes.push((*number, doc));
    }

    /// The notes with a pattern that fits `path`.
    pub(super) fn notes_fitting(&self, path: &str) -> impl Iterator<Item = &'a Doc> {
        self.globs.iter().filter(|(glob, _)| glob_has(glob, path)).map(|&(_, doc)| doc)
    }

    /// The notes at the paths that have a `distance`, each with that.
    pub(super) fn notes_at(&self, distance: impl Fn(&str) -> Option<usize>) -> impl Iterator<Item = (usize, &'a Doc)> {
        let mut distances = vec![None; self.paths.len()];
        self.paths.iter().for_each(|(path, &(number, _))| distances[number] = distance(path));
        self.notes.iter().filter_map(move |&(path, doc)| Some((distances[path]?, doc)))
    }
}
