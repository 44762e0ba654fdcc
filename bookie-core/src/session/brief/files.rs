//! The notes about the files that an agent has opened, or that a prompt names.

use std::path::{Path, PathBuf};

use super::notes::{rank, text_of};
use super::ties::Ties;
use crate::code::anchoring::mentions;
use crate::format::anchor::{ends_in, file_name};
use crate::format::path::is_below;
use crate::format::uid::Uid;
use crate::index::entry::{Anchored, Doc};
use crate::recall::policy::Policy;
use crate::recall::prompt::within_limit;
use crate::recall::query::Query;
use crate::recall::{Question, newest_first};
use crate::session::{Session, Views};

const MAX_FILES: usize = 16;
const MAX_NOTES_A_FILE: usize = 3;
const MAX_NOTES_A_PROMPT: usize = 4;
/// A pattern counts as further off than the file itself, and as nearer than its folder.
const BY_GLOB: usize = 1;

/// A note, and its source's place among the views.
pub(crate) type Placed = (usize, Doc);

/// The notes about each of some files. Those about the very file come before those about a folder, and then the newest.
#[derive(Default)]
pub(crate) struct About {
    each: Vec<Vec<Placed>>,
    names: String,
}

impl About {
    pub(crate) fn has(&self, uid: Uid) -> bool {
        self.each.iter().flatten().any(|(_, other)| other.entry.uid == uid)
    }

    /// Picks the passage of a long note.
    pub(super) fn names(&self) -> Query {
        Query::parse(&self.names)
    }

    /// The first few of each file that are new, each once.
    pub(super) fn chosen(&self, is_new: &dyn Fn(&Doc) -> bool) -> Vec<Placed> {
        let mut chosen: Vec<Placed> = Vec::new();
        for note in
            self.each.iter().flat_map(|notes| notes.iter().filter(|(_, doc)| is_new(doc)).take(MAX_NOTES_A_FILE))
        {
            chosen.extend(chosen.iter().all(|(_, taken)| taken.entry.uid != note.1.entry.uid).then(|| note.clone()));
        }
        chosen
    }
}

/// A file that notes are wanted for.
struct Wanted {
    /// As it was spelled.
    given: String,
    /// From the top of the project.
    inside: Option<String>,
    /// Whether it is known to be that very file. A prompt may give only the end of a path.
    is_exact: bool,
}

impl Wanted {
    /// 0 for the file itself, and more the further above it a folder is.
    fn distance(&self, anchor: &str) -> Option<usize> {
        let (anchor, inside) = (anchor.trim_end_matches('/'), self.inside.as_deref().unwrap_or_default());
        if anchor == inside || (!self.is_exact && ends_in(anchor, &self.given)) {
            return Some(0);
        }
        is_below(inside, anchor).then(|| inside.len() - anchor.len())
    }
}

impl Session {
    /// `is_new` only saves work.
    pub(crate) fn about_files(&self, views: &Views, files: &[PathBuf], is_new: &dyn Fn(&Doc) -> bool) -> About {
        let code = files.first().and_then(|_| views.iter().find_map(|(_, view)| view.codebase()));
        let wanted = files.iter().take(MAX_FILES).map(|file| Wanted {
            given: self.shared.cwd.join(file).to_string_lossy().replace('\\', "/"),
            inside: code.and_then(|code| code.inside(file)),
            is_exact: true,
        });
        about(views, &wanted.collect::<Vec<_>>(), is_new, true)
    }

    /// A word that only looks like a file, such as `Node.js`, is no anchor and so calls up nothing.
    pub(super) fn about_prompt(&self, views: &Views, prompt: &str, is_new: &dyn Fn(&Doc) -> bool) -> Vec<Placed> {
        let mut named: Vec<String> = mentions(&within_limit(prompt)).collect();
        let mut seen = foldhash::HashSet::default();
        named.retain(|path| seen.insert(path.clone()));
        let Some(code) = named.first().and_then(|_| views.iter().find_map(|(_, view)| view.codebase())) else {
            return Vec::new();
        };
        let wanted = named.into_iter().take(MAX_FILES).map(|given| {
            let existing = code.existing(&given).map(|path| path.trim_end_matches('/').to_owned());
            Wanted { is_exact: existing.is_some(), inside: existing.or_else(|| code.inside(Path::new(&given))), given }
        });
        let mut chosen = about(views, &wanted.collect::<Vec<_>>(), is_new, false).chosen(is_new);
        chosen.truncate(MAX_NOTES_A_PROMPT);
        chosen
    }
}

fn about(views: &Views, wanted: &[Wanted], is_new: &dyn Fn(&Doc) -> bool, text_is_enough: bool) -> About {
    // First, so that those of them which get their anchors from their text have them below.
    let is_sought = |doc: &Doc| (text_is_enough || doc.facets.anchored == Anchored::ByText) && is_new(doc);
    let naming: Vec<Vec<Placed>> = wanted.iter().map(|file| naming(views, file, &is_sought)).collect();
    let is_needed = wanted.iter().any(|file| file.inside.is_some() || !file.is_exact);
    let ties = Vec::from_iter(views.iter().filter(|_| is_needed).map(|(source, view)| Ties::of(source, view)));
    let each = wanted.iter().zip(naming).map(|(file, naming)| {
        let by_anchor = ties.iter().enumerate().filter_map(|(place, ties)| Some((place, ties.as_ref()?))).flat_map(
            |(place, ties)| {
                let by_glob = file.inside.iter().flat_map(|path| ties.notes_fitting(path)).map(|doc| (BY_GLOB, doc));
                ties.notes_at(|path| file.distance(path))
                    .chain(by_glob)
                    .map(move |(distance, doc)| (distance, place, doc))
            },
        );
        let mut found: Vec<(usize, usize, &Doc)> = by_anchor.collect();
        found.extend(naming.iter().filter(|_| text_is_enough).map(|(place, doc)| (0, *place, doc)));
        found.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| newest_first(a.2, b.2)).then(a.1.cmp(&b.1)));
        let mut seen = foldhash::HashSet::default();
        found.retain(|(_, place, doc)| seen.insert((*place, doc.entry.key)));
        found.into_iter().map(|(_, place, doc)| (place, doc.clone())).collect()
    });
    About { each: each.collect(), names: Vec::from_iter(wanted.iter().map(|file| file_name(&file.given))).join(" ") }
}

/// The notes whose text names the file by some end of its path, and that have no anchor to say which file is meant.
fn naming(views: &Views, file: &Wanted, is_new: &dyn Fn(&Doc) -> bool) -> Vec<Placed> {
    let name = file_name(&file.given);
    let found = rank(views, &Question::in_words(name), &Policy::file(is_new)).top.into_iter().filter(|found| {
        let (view, doc) = (&views[found.source].1, &found.doc);
        let has_anchor = view.anchoring(doc).is_some_and(|it| it.anchors.iter().any(|it| file_name(&it.path) == name));
        let names_it = |text: &str| mentions(text).any(|named| ends_in(&file.given, &named));
        !has_anchor && (names_it(&doc.entry.title) || text_of(view, doc).is_some_and(|text| names_it(&text)))
    });
    found.map(|found| (found.source, found.doc)).collect()
}
