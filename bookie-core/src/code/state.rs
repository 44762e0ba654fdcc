//! How an anchor stands against the code.

use schemars::JsonSchema;
use serde::Serialize;

use super::codebase::Codebase;
use super::findings::{Findings, Whereabouts};
use crate::format::anchor::{Anchor, Name};

const MAX_TOLD_NAMES: usize = 3;

named_enum! {
    /// Whether a file still bears a note out.
    pub enum FileState {
        /// It is there, with all of the note's names that it had.
        Current = "current",
        /// One of those names has left it.
        Changed = "changed",
        /// It, or what it defined, is in another place now.
        Moved = "moved",
        /// It is not there.
        Gone = "gone",
    }
}

/// A file or a folder that a note is about, as it is in the asker's worktree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AnchoredFile {
    /// Where it was when the note was saved, from the top of the project. A folder's ends in `/`.
    pub path: String,
    /// What has become of it.
    pub state: FileState,
    /// Where to look now. A file that has moved can have changed too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// The names that have left it.
    #[serde(skip)]
    names: Vec<String>,
}

impl AnchoredFile {
    /// Whether the file is in its place, and some definitions have left it for another.
    pub(crate) fn has_handed_over(&self) -> bool {
        self.state == FileState::Moved && !self.names.is_empty()
    }

    /// What is amiss, in a few words.
    pub(crate) fn doubt(&self) -> Option<String> {
        let Self { path, state, moved_to, names } = self;
        let told: Vec<String> = names.iter().take(MAX_TOLD_NAMES).map(|name| format!("`{name}`")).collect();
        let told = told.join(" and ") + if names.len() > MAX_TOLD_NAMES { " and more" } else { "" };
        Some(match (state, moved_to) {
            (FileState::Current, _) => return None,
            (FileState::Gone, _) => format!("gone: {path}"),
            (FileState::Changed, None) => format!("changed: {path} has lost {told}"),
            (FileState::Changed, Some(new)) => format!("changed: {path} is now {new} and has lost {told}"),
            (FileState::Moved, new) if names.is_empty() => format!("moved: {path} is now {}", new.as_ref()?),
            (FileState::Moved, new) => format!("moved: {told} went from {path} to {}", new.as_ref()?),
        })
    }
}

/// What the anchor's own path shows, which takes no search.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Glance {
    Holds,
    Lacks(Vec<Name>),
    Missing,
}

impl Codebase {
    pub(crate) fn glance(&self, anchor: &Anchor) -> Glance {
        let known = self.glances.borrow().get(anchor).cloned();
        known.unwrap_or_else(|| {
            let glance = self.glance_at(&anchor.path, &anchor.names);
            self.glances.borrow_mut().entry(anchor.clone()).or_insert(glance).clone()
        })
    }

    fn glance_at(&self, path: &str, names: &[Name]) -> Glance {
        if self.stat(path).is_none() {
            return Glance::Missing;
        }
        let Some(text) = (!names.is_empty()).then(|| self.text(path)).flatten() else { return Glance::Holds };
        let lost: Vec<Name> = names.iter().filter(|name| !name.is_in(&text)).cloned().collect();
        if lost.is_empty() { Glance::Holds } else { Glance::Lacks(lost) }
    }

    /// `commit` is the one that the anchor was made at.
    pub(crate) fn check(&self, anchor: &Anchor, commit: Option<&str>, findings: &Findings) -> AnchoredFile {
        let file = |state, moved_to, names: &[Name]| AnchoredFile {
            path: anchor.path.clone(),
            state,
            moved_to,
            names: names.iter().map(|name| name.text.clone()).collect(),
        };
        let glance = self.glance(anchor);
        if glance == Glance::Holds {
            return file(FileState::Current, None, &[]);
        }
        let key = self.key((anchor, commit, &glance));
        let is_still_so = |found: &Whereabouts| found.paths().all(|path| self.stat(path).is_some());
        let Whereabouts { renamed, heir } =
            findings.whereabouts(self, key, is_still_so, || self.search(anchor, commit, &glance));
        let glance = renamed.as_ref().map_or(glance, |path| self.glance_at(path, &anchor.names));
        let lost = if let Glance::Lacks(lost) = &glance { lost } else { &anchor.names };
        match (&glance, heir.filter(|heir| self.glance_at(heir, lost) == Glance::Holds)) {
            (Glance::Holds, _) => file(FileState::Moved, renamed, &[]),
            (_, Some(heir)) => file(FileState::Moved, Some(heir), lost),
            (Glance::Lacks(_), None) => file(FileState::Changed, renamed, lost),
            (Glance::Missing, None) => file(FileState::Gone, None, &[]),
        }
    }

    fn search(&self, anchor: &Anchor, commit: Option<&str>, glance: &Glance) -> Whereabouts {
        let renamed = (*glance == Glance::Missing).then(|| self.renamed(anchor, commit)).flatten();
        let path = renamed.as_ref().unwrap_or(&anchor.path);
        let heir = match self.glance_at(path, &anchor.names) {
            Glance::Holds => None,
            Glance::Lacks(lost) => self.heir(path, &lost, commit),
            Glance::Missing => self.heir(path, &anchor.names, commit),
        };
        Whereabouts { renamed, heir }
    }
}
