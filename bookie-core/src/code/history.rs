//! What the project's files were in earlier commits. Nothing here fetches, and no hook or filter runs.

use std::cell::RefCell;
use std::path::Path;

use git2::{ObjectType, Oid, Repository, RepositoryOpenFlags, Tree, TreeWalkMode, TreeWalkResult};

use super::codebase::MAX_SOURCE_BYTES;
use crate::format::path;

const MAX_COMMITS: usize = 1_000;

pub(super) struct History {
    pub repository: Repository,
    /// `HEAD` and its first parents, each with its tree, as far as they were needed.
    line: RefCell<Vec<(Oid, Oid)>>,
}

/// A commit's files.
pub(super) struct Version<'a> {
    repository: &'a Repository,
    tree: Tree<'a>,
}

pub(super) enum Content {
    Bytes(Vec<u8>),
    /// Too large to compare by more than its size.
    Size(u64),
}

impl History {
    pub(super) fn open(git: &Path) -> Option<Self> {
        let repository = Repository::open_ext(git, RepositoryOpenFlags::NO_SEARCH, std::iter::empty::<&Path>()).ok()?;
        Some(Self { repository, line: RefCell::default() })
    }

    pub(super) fn head(&self) -> Option<Oid> {
        self.repository.refname_to_id("HEAD").ok()
    }

    pub(super) fn at(&self, commit: &str) -> Option<Version<'_>> {
        self.version(self.repository.find_commit(commit.parse().ok()?).ok()?.tree_id())
    }

    pub(super) fn has_now(&self, path: &str) -> bool {
        self.before_head(0).and_then(|(_, tree)| self.version(tree)?.entry(path)).is_some()
    }

    /// The latest version that has `path`, looking no further back than `saved`. That may be on another branch.
    pub(super) fn last_with(&self, path: &str, saved: Option<&str>) -> Option<Version<'_>> {
        let end = saved.and_then(|commit| commit.parse::<Oid>().ok());
        let since =
            (0..MAX_COMMITS).map_while(|back| self.before_head(back).filter(|&(commit, _)| Some(commit) != end));
        let mut versions =
            since.map_while(|(_, tree)| self.version(tree)).chain(saved.and_then(|commit| self.at(commit)));
        versions.find(|version| version.entry(path).is_some())
    }

    fn before_head(&self, back: usize) -> Option<(Oid, Oid)> {
        let mut line = self.line.borrow_mut();
        while line.len() <= back {
            let parent = |&(commit, _): &(Oid, Oid)| self.repository.find_commit(commit).ok()?.parent_id(0).ok();
            let next = line.last().map_or_else(|| self.head(), parent)?;
            line.push((next, self.repository.find_commit(next).ok()?.tree_id()));
        }
        Some(line[back])
    }

    fn version(&self, tree: Oid) -> Option<Version<'_>> {
        Some(Version { repository: &self.repository, tree: self.repository.find_tree(tree).ok()? })
    }
}

impl Version<'_> {
    fn entry(&self, path: &str) -> Option<Oid> {
        Some(self.tree.get_path(Path::new(path.trim_end_matches('/'))).ok()?.id())
    }

    fn folder(&self, path: &str) -> Option<Tree<'_>> {
        self.repository.find_tree(if path.is_empty() { self.tree.id() } else { self.entry(path)? }).ok()
    }

    pub(super) fn content(&self, path: &str) -> Option<Content> {
        let (id, objects) = (self.entry(path)?, self.repository.odb().ok()?);
        match objects.read_header(id).ok().filter(|&(_, kind)| kind == ObjectType::Blob)?.0 {
            ..=MAX_SOURCE_BYTES => Some(Content::Bytes(objects.read(id).ok()?.data().to_vec())),
            size => Some(Content::Size(size as u64)),
        }
    }

    /// Those of `files` that it does not have. Siblings stand together.
    pub(super) fn lacking<'f>(&self, files: &'f [String]) -> Vec<&'f str> {
        let siblings = files.chunk_by(|a, b| path::split(a).0 == path::split(b).0);
        let each = siblings.flat_map(|files| {
            let folder = self.folder(path::split(&files[0]).0);
            files.iter().filter(move |file| folder.as_ref().is_none_or(|it| it.get_name(path::split(file).1).is_none()))
        });
        each.map(String::as_str).collect()
    }

    /// The first files below `folder`, as paths from it.
    pub(super) fn files_below(&self, folder: &str, most: usize) -> Vec<String> {
        let mut files = Vec::new();
        let _ = self.folder(folder).map(|tree| {
            tree.walk(TreeWalkMode::PreOrder, |above, entry| {
                let name = entry.name().ok().filter(|_| entry.kind() == Some(ObjectType::Blob));
                files.extend(name.map(|name| [above, name].concat()));
                if files.len() < most { TreeWalkResult::Ok } else { TreeWalkResult::Abort }
            })
        });
        files
    }
}
