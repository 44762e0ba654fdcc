//! Which code a memory's notes are about: where that is, and how a save or a confirmation ties a note to it.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Memory;
use super::home::Place;
use super::note::Note;
use super::related::is_project_folder;
use crate::code::anchoring::mentions;
use crate::code::codebase::Codebase;
use crate::error::{During, Error, Result};
use crate::format::anchor::{Anchoring, ends_in};
use crate::format::edit::Edit;
use crate::format::expiry::Expiry;
use crate::format::yaml::Mapping;
use crate::store::worktree::Worktree;
use crate::vault::doubts::LazyCodebase;
use crate::vault::read::Opened;
use crate::vault::view::View;

/// Where someone stands who asks about the code.
#[derive(Clone, Default)]
pub(crate) struct Standpoint {
    /// `None` for a memory that belongs to no folder.
    folder: Option<PathBuf>,
    place: Option<Place>,
    /// Where relative paths start, if that is in the project. Otherwise they start from `folder`.
    pub cwd: Option<PathBuf>,
    /// See [`Codebase::is_thorough`].
    pub is_thorough: bool,
}

impl Standpoint {
    pub(super) fn in_folder(folder: &str) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    pub(crate) fn has_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// The top of the worktree, else the folder of the memory.
    pub(super) fn top(&self) -> Option<(PathBuf, Option<Worktree>)> {
        let folder = self.folder.as_ref()?;
        let worktree = Worktree::around(folder).filter(|worktree| is_project_folder(&worktree.top));
        let of_record =
            || self.place.as_ref()?.record().ok()??.folder.map(PathBuf::from).filter(|it| folder.starts_with(it));
        let top = worktree.as_ref().map(|worktree| worktree.top.clone()).or_else(of_record);
        Some((top.unwrap_or_else(|| folder.clone()), worktree))
    }

    /// `None` where there is no project, as in the user's home folder.
    pub(crate) fn project(&self) -> Option<(PathBuf, Option<Worktree>)> {
        self.top().filter(|(top, worktree)| worktree.is_some() || is_project_folder(top))
    }

    fn open(&self) -> Result<Codebase> {
        let no_project = || Error::input("only a note of a project's folder can have files; leave them out");
        let (top, worktree) = self.project().ok_or_else(no_project)?;
        let starts: Vec<&Path> = self.cwd.iter().chain(&self.folder).map(PathBuf::as_path).collect();
        let mut code = Codebase::open(&top, worktree, &starts).during("open the project", &top)?;
        code.is_thorough = self.is_thorough;
        Ok(code)
    }

    pub(crate) fn codebase(self) -> LazyCodebase {
        Rc::new(LazyCell::new(Box::new(move || self.open().ok())))
    }

    /// The paths that someone gave for a note, as anchors spell them.
    pub(crate) fn given(&self, files: &[String]) -> Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        self.open()?.given(files)
    }
}

impl Memory {
    pub(crate) fn standpoint(&self) -> Standpoint {
        let folder = self.shared.opened_for.path().map(Path::to_owned);
        Standpoint { folder, place: Some(self.place()), ..Standpoint::default() }
    }
}

/// What a note holds good for.
pub(super) struct Conditions {
    pub anchoring: Option<Anchoring>,
    pub expiry: Option<Expiry>,
}

impl Conditions {
    pub(super) fn write_to(&self, frontmatter: &mut Mapping) {
        self.anchoring.iter().flat_map(Anchoring::fields).for_each(|(key, value)| frontmatter["bookie"][key] = value);
        self.expiry.iter().for_each(|expiry| expiry.write_to(frontmatter));
    }
}

impl View<'_> {
    /// For a note that is about to be saved. The same words with a new title, pin or answer keep what they had.
    pub(super) fn conditions_for(&self, note: &Note, replaced: Option<&Opened>) -> Conditions {
        let same = replaced.filter(|old| Note::summary_of(&old.concept) == note.summary);
        let anchoring = match same.filter(|_| note.files.is_empty()) {
            Some(same) => self.anchoring(&same.doc).map(Cow::into_owned).or_else(|| Anchoring::of(&same.concept)),
            None => {
                let text = format!("{}\n{}", note.title, note.summary);
                self.afresh(&text, &note.files, replaced.filter(|_| note.files.is_empty()))
            }
        };
        // New words are not born expired.
        let inherited = || Expiry::of(&replaced?.concept).filter(|it| same.is_some() || !it.has_passed(self.host));
        Conditions { anchoring, expiry: note.expiry.clone().or_else(inherited) }
    }

    /// What anchors a stored note to the code as it is now, and to `files`. An expiry that has passed is taken off.
    pub(super) fn confirming(&self, note: &Opened, files: &[String], expiry: Option<&Expiry>) -> Vec<Edit> {
        let (concept, stored) = (&note.concept, Anchoring::of(&note.concept));
        let fresh = self.afresh(&text_of(note), files, Some(note)).filter(|fresh| match &stored {
            Some(stored) => stored.anchors != fresh.anchors,
            // An empty list keeps a note from the anchors that its text once gave it.
            None => !fresh.anchors.is_empty() || !self.files(&note.doc).is_empty(),
        });
        let lasting = note.doc.entry.expiry.as_deref().filter(|expiry| !expiry.has_passed(self.host));
        let fields = fresh.iter().flat_map(Anchoring::fields).map(|(key, value)| Edit::set(["bookie", key], value));
        fields.chain(Expiry::edits(expiry.or(lasting), concept)).collect()
    }

    /// The anchors of `old` are followed to where they are now. `None` if there is nothing to look for. An empty list
    /// keeps a note from getting anchors from its text later.
    fn afresh(&self, text: &str, files: &[String], old: Option<&Opened>) -> Option<Anchoring> {
        let names = |text: &str, path: &str| mentions(text).any(|mention| ends_in(path, &mention));
        let mut before = old.map(|old| self.files(&old.doc)).unwrap_or_default();
        // A text that names other files than before has replaced them.
        let is_replaced = |path: &str| !names(text, path) && old.is_some_and(|old| names(&text_of(old), path));
        before.retain(|file| mentions(text).next().is_none() || !is_replaced(&file.path));
        let globs = old.and_then(|old| old.doc.entry.anchoring.as_ref()).map(|it| it.globs.clone()).unwrap_or_default();
        if files.is_empty() && before.is_empty() && globs.is_empty() && mentions(text).next().is_none() {
            return None;
        }
        let code = self.codebase()?;
        let carried = before.iter().flat_map(|file| [&file.path].into_iter().chain(&file.moved_to));
        let paths = files.iter().chain(carried).filter_map(|path| code.at_top(path)).collect();
        let mut fresh = code.anchoring(text, paths, &Vec::from_iter(before.iter().map(|file| &*file.path)));
        let has_handed_over = |path: &str| before.iter().any(|file| file.path == path && file.has_handed_over());
        fresh
            .anchors
            .retain(|anchor| anchor.names.iter().any(|name| name.is_defined) || !has_handed_over(&anchor.path));
        Some(Anchoring { globs, ..fresh })
    }
}

fn text_of(Opened { concept, .. }: &Opened) -> String {
    format!("{}\n{}", concept.title(), Note::summary_of(concept))
}
