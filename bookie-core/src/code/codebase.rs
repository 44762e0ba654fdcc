//! The asker's own worktree, for the length of one call.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use cap_std::fs::Dir;
use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::history::History;
use super::ignored::Ignored;
use super::state::Glance;
use crate::format::anchor::{Anchor, is_anchorable};
use crate::format::path;
use crate::store::root::{EntryKind, Root, Stat, open_any_file, read_opened};
use crate::store::worktree::Worktree;

/// Of a larger file, only that it exists is known.
pub(super) const MAX_SOURCE_BYTES: usize = 2 << 20;
/// As Git does, a NUL among these first bytes is taken for a binary file.
const SNIFFED_BYTES: usize = 8_000;
/// macOS allows a process 256 open files.
const MAX_OPEN_FOLDERS: usize = 16;
const MAX_LISTED: usize = 200_000;
/// Once a call has spent this long on searches it starts no other. A hook has three seconds in all.
const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Codebase {
    root: Root,
    top_key: u64,
    /// Where a relative path starts, as a path from the top.
    here: PathBuf,
    worktree: Option<Worktree>,
    /// For the owner, who has asked for just this: no search is skipped, and none is taken from the cache.
    pub is_thorough: bool,
    pub(super) opened_at: SystemTime,
    spent: Cell<Duration>,
    history: OnceCell<Option<History>>,
    ignored: OnceCell<Ignored>,
    listing: OnceCell<Listing>,
    entries: RefCell<HashMap<String, Option<Stat>>>,
    stamps: RefCell<HashMap<String, Option<u64>>>,
    open_folders: RefCell<VecDeque<(String, Dir)>>,
    pub(super) glances: RefCell<HashMap<Anchor, Glance>>,
}

/// The files outside ignored folders, the shallowest first. Some may be ignored themselves.
#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<String>,
    pub is_cut: bool,
}

impl Codebase {
    /// `top` is a real path. Relative paths start from the first of `starts` that is below it.
    pub(crate) fn open(top: &Path, worktree: Option<Worktree>, starts: &[&Path]) -> std::io::Result<Self> {
        Ok(Self {
            // A hard link is a file like any other here, since nothing is written.
            root: Root::open(top, true)?,
            top_key: key(top),
            here: starts.iter().find_map(|start| below(top, start)).unwrap_or_default(),
            worktree: worktree.filter(|worktree| worktree.top == top),
            is_thorough: false,
            opened_at: SystemTime::now(),
            spent: Cell::default(),
            history: OnceCell::new(),
            ignored: OnceCell::new(),
            listing: OnceCell::new(),
            entries: RefCell::default(),
            stamps: RefCell::default(),
            open_folders: RefCell::default(),
            glances: RefCell::default(),
        })
    }

    /// Where someone's path would lead, from the top, if it stays inside. It need not exist.
    pub(crate) fn inside(&self, given: &Path) -> Option<String> {
        let whole = if given.is_absolute() { below(self.root.path(), given)? } else { self.here.join(given) };
        from_top(&whole)
    }

    /// The file or folder that someone's path names, as an anchor spells it. It may also start from the top.
    pub(crate) fn existing(&self, given: &str) -> Option<String> {
        let given = PathBuf::from(given.trim().replace('\\', "/"));
        [self.inside(&given), from_top(&given)].into_iter().flatten().find_map(|path| self.at_top(&path))
    }

    /// As [`existing`](Self::existing), for a path that starts from the top.
    pub(crate) fn at_top(&self, path: &str) -> Option<String> {
        let end = if self.stat(path)?.kind == EntryKind::Folder { "/" } else { "" };
        Some([path.trim_end_matches('/'), end].concat())
    }

    /// `None` unless it is a file or a folder that an anchor may be made to.
    pub(super) fn stat(&self, path: &str) -> Option<Stat> {
        let path = path.trim_end_matches('/');
        let stat = is_anchorable(path).then(|| self.entry(path))??;
        // Git ignores no file that it tracks.
        let is_committed = || self.history().is_some_and(|history| history.has_now(path));
        (!self.ignored().has(&self.root, path, stat.kind == EntryKind::Folder) || is_committed()).then_some(stat)
    }

    /// Whether an anchor's path is taken, if only by an ignored file. It only decides where to look for a move.
    pub(crate) fn has_entry(&self, path: &str) -> bool {
        self.entry(path.trim_end_matches('/')).is_some()
    }

    /// Only for a path that has passed a check before. See [`Root::settled_stamp`].
    pub(super) fn settled_stamp(&self, path: &str) -> Option<u64> {
        let look = || self.root.settled_stamp(if path.is_empty() { "." } else { path }, self.opened_at);
        once_for(path, &self.stamps, look)
    }

    fn entry(&self, path: &str) -> Option<Stat> {
        once_for(path, &self.entries, || {
            let metadata = self.in_folder_of(path, |folder, name| folder.symlink_metadata(name).ok());
            metadata.map(|it| self.root.stat_of(&it)).filter(|stat| stat.kind != EntryKind::Unsafe)
        })
    }

    fn in_folder_of<T>(&self, path: &str, look: impl FnOnce(&Dir, &str) -> Option<T>) -> Option<T> {
        let ((folder, name), mut open) = (path::split(path), self.open_folders.borrow_mut());
        let place = open.iter().position(|(known, _)| known == folder).or_else(|| {
            open.truncate(MAX_OPEN_FOLDERS - 1);
            self.root.folder(folder).ok().map(|dir| open.push_front((folder.to_owned(), dir))).map(|()| 0)
        })?;
        look(&open[place].1, name)
    }

    /// `path` has passed [`stat`](Self::stat). `None` for a folder, and a file that is too large or cannot be read.
    pub(super) fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        let (file, metadata) = self.in_folder_of(path, |folder, name| open_any_file(folder, name.as_ref()).ok())?;
        read_opened(&file, &metadata, MAX_SOURCE_BYTES).ok().map(|contents| contents.bytes)
    }

    /// As [`bytes`](Self::bytes), and `None` for a binary file.
    pub(super) fn text(&self, path: &str) -> Option<Vec<u8>> {
        self.bytes(path).filter(|bytes| memchr::memchr(0, &bytes[..bytes.len().min(SNIFFED_BYTES)]).is_none())
    }

    pub(crate) fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| {
            let (mut listing, mut waiting, mut seen) = (Listing::default(), VecDeque::from([String::new()]), 0);
            while let Some(folder) = waiting.pop_front() {
                for entry in self.root.folder(&folder).and_then(|dir| dir.entries()).into_iter().flatten().flatten() {
                    seen += 1;
                    if seen > MAX_LISTED {
                        return Listing { is_cut: true, ..listing };
                    }
                    let (Ok(kind), Ok(name)) = (entry.file_type(), entry.file_name().into_string()) else { continue };
                    let path = [&*folder, &name].concat();
                    if kind.is_file() {
                        listing.files.push(path);
                    } else if kind.is_dir() && name != ".git" && !self.ignored().has(&self.root, &path, true) {
                        waiting.push_back(path + "/");
                    }
                }
            }
            listing
        })
    }

    /// Runs a search over many files, unless this call has had enough of them.
    pub(super) fn patiently<T>(&self, search: impl FnOnce() -> T) -> Option<T> {
        let began = Instant::now();
        let found = (self.is_thorough || self.spent.get() < PATIENCE).then(search);
        self.spent.update(|spent| spent + began.elapsed());
        found
    }

    pub(super) fn history(&self) -> Option<&History> {
        self.history.get_or_init(|| History::open(&self.worktree.as_ref()?.git)).as_ref()
    }

    fn ignored(&self) -> &Ignored {
        self.ignored.get_or_init(|| Ignored::new(self.worktree.as_ref(), || self.history().map(|it| &it.repository)))
    }

    /// Changes with a commit, a checkout and a `git add`.
    pub(super) fn index_stamp(&self) -> Option<u64> {
        Some(Root::open(&self.worktree.as_ref()?.git, true).ok()?.stat("index").ok()?.stamp)
    }

    /// A key for something about this worktree.
    pub(super) fn key(&self, of: impl Hash) -> u64 {
        key((self.top_key, of))
    }

    /// As [`key`](Self::key), and the same in every worktree of the repository.
    pub(super) fn repository_key(&self, of: impl Hash) -> u64 {
        key((self.worktree.as_ref().and_then(|it| it.main.as_deref()).unwrap_or(self.root.path()), of))
    }
}

fn once_for<T: Copy>(path: &str, known: &RefCell<HashMap<String, T>>, look: impl FnOnce() -> T) -> T {
    let earlier = known.borrow().get(path).copied();
    earlier.unwrap_or_else(|| {
        let found = look();
        *known.borrow_mut().entry(path.to_owned()).or_insert(found)
    })
}

/// The same in every process.
pub(crate) fn key(of: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    of.hash(&mut hasher);
    hasher.finish()
}

/// The rest of an absolute path. The way to the top may have links, as `/tmp` is one on macOS.
fn below(top: &Path, path: &Path) -> Option<PathBuf> {
    let spelled = || path.ancestors().filter(|above| dunce::canonicalize(above).is_ok_and(|real| real == top)).last();
    path.strip_prefix(top).ok().or_else(|| path.strip_prefix(spelled()?).ok()).map(Path::to_owned)
}

/// Without a look at the disk, so that `..` tells nothing about it.
fn from_top(relative: &Path) -> Option<String> {
    let mut names = Vec::new();
    for part in relative.components() {
        match part {
            Component::Normal(name) => names.push(name.to_str()?),
            Component::ParentDir => drop(names.pop()?),
            Component::CurDir => {}
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(names.join("/")).filter(|path| !path.is_empty())
}
