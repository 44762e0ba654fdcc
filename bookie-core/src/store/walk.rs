//! Lists everything below a root.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cap_std::fs::DirEntry;

use super::parallel;
use super::root::{EntryKind, ReadFailure, Root, Stat};
use crate::cancel::CancelToken;
use crate::error::{Error, ErrorCode, Result};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};

/// Fewer folders than this are not worth a thread.
const MIN_FOLDERS: usize = 8;
/// An import can put all of a memory in one folder.
const MIN_ENTRIES: usize = 2_000;

/// An entry's path, and what is there.
pub(crate) type Listed<Path = String> = (Path, Result<Stat, ReadFailure>);

pub(crate) struct Walk<'a> {
    pub root: &'a Root,
    pub max_entries: usize,
    pub cancel: &'a CancelToken,
    /// Whether to pass over this entry and all below it.
    pub prunes: &'a (dyn Fn(&str) -> bool + Sync),
}

impl Walk<'_> {
    /// Sorted by path.
    pub(crate) fn all(&self) -> Result<Vec<Listed<Arc<str>>>> {
        let mut folders: Vec<Vec<Listed<Arc<str>>>> = self.by_folder(|mut entries| {
            entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            // Copied in one go, they lie in memory in their order.
            let paths = Vec::from_iter(entries.iter().map(|(path, _)| Arc::from(path.as_str())));
            Vec::from_iter(paths.into_iter().zip(entries.into_iter().map(|(_, stat)| stat)))
        })?;
        folders.sort_unstable_by(|a, b| a.first().map(|first| &first.0).cmp(&b.first().map(|first| &first.0)));
        let mut all = Vec::with_capacity(folders.iter().map(Vec::len).sum());
        all.extend(folders.into_iter().flatten());
        // They are nearly in order now, and this sort makes use of that.
        all.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(all)
    }

    /// What `keep` makes of the entries, in no particular order.
    pub(crate) fn run<T: Send>(&self, keep: impl Fn(Listed) -> Option<T> + Sync) -> Result<Vec<T>> {
        let kept = self.by_folder(|entries| Vec::from_iter(entries.into_iter().filter_map(&keep)))?;
        Ok(kept.into_iter().fold(Vec::new(), parallel::joined))
    }

    fn by_folder<T: Send>(&self, make: impl Fn(Vec<Listed>) -> T + Sync) -> Result<Vec<T>> {
        let visit = |folder: &str, seen: &AtomicUsize| {
            let entries = self.list(folder, seen)?;
            let below = folders_among(&entries).map(str::to_owned).collect();
            Ok((make(entries), below))
        };
        by_folder(vec![String::new()], |_| {}, visit)
    }

    /// `seen` counts the entries of the whole walk. A folder that cannot be listed is its own entry, with the cause.
    pub(crate) fn list(&self, folder: &str, seen: &AtomicUsize) -> Result<Vec<Listed>> {
        let entries = match self.root.folder(folder).and_then(|dir| dir.entries()) {
            Ok(entries) => entries,
            Err(cause) if folder.is_empty() => return Err(unusable_root(self.root.path(), &cause)),
            Err(cause) => return Ok(vec![(folder.to_owned(), Err(cause.into()))]),
        };
        let (mut found, mut failure) = (Vec::new(), None);
        for entry in entries {
            self.cancel.check()?;
            let Ok(entry) = entry.map_err(|cause| failure = Some((folder.to_owned(), Err(cause.into())))) else {
                break;
            };
            if entry.file_name() == ".git" {
                continue;
            }
            if seen.fetch_add(1, Ordering::Relaxed) >= self.max_entries {
                return Err(out_of_bounds(self.max_entries, "entries"));
            }
            found.push(entry);
        }
        // The paths outlive the entries. Made in turns with them, they would leave a hole in the heap for each file, and
        // every later allocation would go to a cold one.
        let named = found.into_iter().filter_map(|entry| {
            let name = entry.file_name();
            let path = [folder, "/", &name.to_string_lossy()].concat();
            (!(self.prunes)(&path)).then(|| (path, name.to_str().map(|_| entry)))
        });
        let found = Vec::from_iter(named);
        let stat = |(_, entry): &(String, Option<DirEntry>)| match entry {
            Some(entry) => Ok(self.root.stat_of(&entry.metadata()?)),
            None => Err(ReadFailure::Io(io::Error::other("the name is not UTF-8"))),
        };
        let stats = parallel::in_shares_of(MIN_ENTRIES, &found, |share| Vec::from_iter(share.iter().map(stat)));
        Ok(found.into_iter().map(|(path, _)| path).zip(stats.into_iter().flatten()).chain(failure).collect())
    }
}

/// What `visit` makes of these folders and of those that it says come next, in no particular order.
///
/// `entering` is called on this thread for each folder before it is visited. The root is `""`.
pub(crate) fn by_folder<T: Send>(
    mut level: Vec<String>,
    mut entering: impl FnMut(&str),
    visit: impl Fn(&str, &AtomicUsize) -> Result<(T, Vec<String>)> + Sync,
) -> Result<Vec<T>> {
    let (mut results, seen) = (Vec::new(), AtomicUsize::new(0));
    while !level.is_empty() {
        level.iter().for_each(|folder| entering(folder));
        for visited in parallel::each(MIN_FOLDERS, &std::mem::take(&mut level), |folder| visit(folder, &seen)) {
            let (result, next) = visited?;
            results.push(result);
            level.extend(next);
        }
    }
    Ok(results)
}

pub(crate) fn folders_among(entries: &[Listed]) -> impl Iterator<Item = &str> {
    let folders = entries.iter().filter(|(_, stat)| stat.as_ref().is_ok_and(|stat| stat.kind == EntryKind::Folder));
    folders.map(|(path, _)| path.as_str())
}

pub(crate) fn temporary_files(root: &Root, max_entries: usize, cancel: &CancelToken) -> Result<Vec<String>> {
    Walk { root, max_entries, cancel, prunes: &|_| false }
        .run(|(path, _)| super::publish::is_temporary(&path).then_some(path))
}

pub(crate) fn out_of_bounds(limit: impl std::fmt::Display, unit: &str) -> Error {
    let finding = Diagnostic::new(DiagnosticCode::VaultBounds, "/").because(format!("The limit is {limit} {unit}."));
    finding.into()
}

pub(crate) fn unusable_root(root: &std::path::Path, cause: &io::Error) -> Error {
    let code = if cause.kind() == io::ErrorKind::NotFound { ErrorCode::NotFound } else { ErrorCode::Io };
    Error::new(code, format!("cannot open the vault {}: {cause}; check the path and its permissions", root.display()))
        .with_diagnostics(vec![Diagnostic::new(DiagnosticCode::VaultRoot, "/")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_share_the_folders_and_the_limit() {
        let scratch = tempfile::tempdir().unwrap();
        let mut expected = Vec::new();
        for number in 0..4 * MIN_FOLDERS {
            std::fs::create_dir_all(scratch.path().join(format!("{number}/inner"))).unwrap();
            std::fs::write(scratch.path().join(format!("{number}/inner/a.md")), "").unwrap();
            expected.extend(["", "/inner", "/inner/a.md"].map(|rest| format!("/{number}{rest}")));
        }
        let (root, cancel) = (Root::open(scratch.path(), true).unwrap(), CancelToken::default());
        let walk = |max_entries| Walk { root: &root, max_entries, cancel: &cancel, prunes: &|_| false }.all();

        let found: Vec<_> = walk(expected.len()).unwrap().into_iter().map(|(path, _)| path.to_string()).collect();
        expected.sort();
        assert_eq!(found, expected);
        assert_eq!(walk(expected.len() - 1).unwrap_err().code(), ErrorCode::TooLarge);
    }
}
