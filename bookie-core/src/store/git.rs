//! Reads a vault out of a local Git commit. Nothing here fetches, and no hook or filter runs.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use git2::{IndexEntryExtendedFlag, Oid, Reference, Repository, RepositoryOpenFlags, TreeEntry};

use super::root::{EntryKind, ReadFailure};
use super::tree::{Listed, Listing, Origin};
use super::walk::out_of_bounds;
use crate::cancel::CancelToken;
use crate::error::Result;

const MAX_REF_BYTES: usize = 255;
const REGULAR_MODES: [u32; 2] = [0o100_644, 0o100_755];
const FOLDER_MODE: u32 = 0o040_000;

/// The repository around a vault. Failures are sentences for the owner.
pub(crate) struct Repo {
    repository: Repository,
    /// The vault's folder within the work tree.
    prefix: PathBuf,
}

impl Repo {
    pub(crate) fn around(vault: &Path) -> Result<Self, String> {
        let repository = Repository::discover(vault).map_err(|error| match error.message() {
            message if message.contains("sha256") || message.contains("objectformat") => {
                "The repository uses SHA-256 object IDs, which libgit2 cannot read.".to_owned()
            }
            message if message.contains("refstorage") => {
                "The repository keeps its refs in a reftable, which libgit2 cannot read; `git refs migrate --ref-format=files` converts it.".to_owned()
            }
            _ if error.code() == git2::ErrorCode::NotFound => "The vault is not in a Git repository.".to_owned(),
            _ => says(&error),
        })?;
        let work_tree = repository.workdir().and_then(|folder| dunce::canonicalize(folder).ok());
        let prefix = work_tree.and_then(|work_tree| Some(vault.strip_prefix(work_tree).ok()?.to_owned()));
        Ok(Self { prefix: prefix.ok_or("The vault is not in the repository's work tree.")?, repository })
    }

    /// `name` is a full object ID or a ref name. Anything whose meaning can drift, such as `HEAD~1`, is refused.
    pub(crate) fn commit(&self, name: &str) -> Result<Commit, String> {
        let is_hex = name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_ref_name = || {
            name.len() <= MAX_REF_BYTES
                && name != "@"
                && !name.starts_with('-')
                && !name.contains(|c: char| c.is_whitespace() || c.is_control())
                && Reference::is_valid_name(&format!("refs/heads/{name}"))
        };
        let commit = if is_hex && name.len() == 40 {
            Oid::from_str(name).and_then(|id| self.repository.find_object(id, None)?.peel_to_commit())
        } else if !is_hex && is_ref_name() {
            self.repository.resolve_reference_from_short_name(name).and_then(|reference| reference.peel_to_commit())
        } else {
            return Err("The ref is neither a full commit ID nor a plain name; `git rev-parse` gives the ID.".into());
        };
        let commit = commit.map_err(|error| match error.code() {
            git2::ErrorCode::NotFound | git2::ErrorCode::UnbornBranch => {
                "The ref names no commit in this clone; fetch it first.".to_owned()
            }
            _ => says(&error),
        })?;
        let top = commit.tree().map_err(|error| says(&error))?;
        let tree = match top.get_path(&self.prefix) {
            _ if self.prefix.as_os_str().is_empty() => Some(top.id()),
            Ok(entry) => (entry.filemode() as u32 == FOLDER_MODE).then(|| entry.id()),
            Err(_) => None,
        };
        Ok(Commit { id: commit.id(), tree, git_folder: self.repository.path().to_owned() })
    }

    /// The vault paths that are staged as regular files.
    pub(crate) fn tracked(&self) -> Result<HashSet<String>, String> {
        const STAGE_BITS: u16 = 0x3000;
        let index = self.repository.index().map_err(|error| match error.message() {
            message if message.contains("'sdir'") => {
                "The repository has a sparse index, which libgit2 cannot read; `git sparse-checkout reapply --no-sparse-index` converts it.".to_owned()
            }
            message if message.contains("'link'") => {
                "The repository has a split index, which libgit2 cannot read; `git update-index --no-split-index` converts it.".to_owned()
            }
            _ => says(&error),
        })?;
        let prefix: String = self.prefix.iter().map(|name| format!("/{}", name.to_string_lossy())).collect();
        let staged = index.iter().filter(|entry| {
            entry.flags & STAGE_BITS == 0
                && REGULAR_MODES.contains(&entry.mode)
                && !IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_intent_to_add()
        });
        Ok(staged
            .filter_map(|entry| {
                Some(format!("/{}", str::from_utf8(&entry.path).ok()?).strip_prefix(&prefix)?.to_owned())
            })
            .collect())
    }
}

fn says(error: &git2::Error) -> String {
    format!("Git says: {}.", error.message())
}

pub(crate) struct Commit {
    pub id: Oid,
    /// The vault's folder, if the commit has it.
    tree: Option<Oid>,
    git_folder: PathBuf,
}

impl Commit {
    pub(crate) fn holding_vault(self) -> Result<Self, String> {
        if self.tree.is_some() { Ok(self) } else { Err("The commit does not have the vault's folder.".into()) }
    }

    /// A repository handle cannot be shared, so each thread opens its own.
    pub(super) fn open(&self) -> Result<Repository, ReadFailure> {
        Repository::open_ext(&self.git_folder, RepositoryOpenFlags::NO_SEARCH, std::iter::empty::<&Path>())
            .map_err(failure)
    }

    pub(super) fn entry(&self, path: &str) -> Result<Listed, ReadFailure> {
        let repository = self.open()?;
        let tree = repository.find_tree(self.tree.ok_or(ReadFailure::Missing)?).map_err(failure)?;
        let entry = tree.get_path(Path::new(&path[1..])).map_err(|_| ReadFailure::Missing)?;
        Ok(listed(crate::format::path::split(path).0, &entry))
    }

    pub(super) fn list(
        &self,
        prunes: &dyn Fn(&str) -> bool,
        max_entries: usize,
        cancel: &CancelToken,
    ) -> Result<Listing> {
        let (mut entries, mut failures, mut seen) = (Vec::new(), Vec::new(), 0);
        let repository = match self.open() {
            Ok(repository) => repository,
            Err(failure) => return Ok(Listing::new(entries, vec![("/".into(), failure)])),
        };
        let mut pending: Vec<_> = self.tree.map(|tree| (String::new(), tree)).into_iter().collect();
        while let Some((folder, tree)) = pending.pop() {
            cancel.check()?;
            let Ok(tree) = repository.find_tree(tree).map_err(|error| failures.push((folder.clone(), failure(error))))
            else {
                continue;
            };
            seen += tree.len();
            if seen > max_entries {
                return Err(out_of_bounds(max_entries, "entries"));
            }
            let waiting = pending.len();
            for entry in &tree {
                let listed = listed(&folder, &entry);
                if !prunes(&listed.path) {
                    pending.extend((listed.kind == EntryKind::Folder).then(|| (listed.path.to_string(), entry.id())));
                    entries.push(listed);
                }
            }
            pending[waiting..].reverse();
        }
        // The folders were taken in order, so there is little left to sort.
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Listing::new(entries, failures))
    }
}

fn listed(folder: &str, entry: &TreeEntry) -> Listed {
    let is_plain_name = entry.name().is_ok_and(|name| !matches!(name, "." | ".." | ".git") && !name.contains('/'));
    let kind = match entry.filemode() as u32 {
        FOLDER_MODE if is_plain_name => EntryKind::Folder,
        mode if is_plain_name && REGULAR_MODES.contains(&mode) => EntryKind::File,
        _ => EntryKind::Unsafe,
    };
    Listed {
        path: format!("{folder}/{}", String::from_utf8_lossy(entry.name_bytes())).into(),
        kind,
        origin: Origin::Blob(entry.id()),
    }
}

/// libgit2 checks the bytes against the ID.
pub(super) fn read_blob(repository: &Repository, id: Oid, max_bytes: usize) -> Result<Vec<u8>, ReadFailure> {
    let objects = repository.odb().map_err(failure)?;
    if objects.read_header(id).map_err(failure)?.0 > max_bytes {
        return Err(ReadFailure::TooLarge(max_bytes));
    }
    Ok(objects.read(id).map_err(failure)?.data().to_vec())
}

fn failure(error: git2::Error) -> ReadFailure {
    ReadFailure::Io(io::Error::other(error.message().to_owned()))
}
