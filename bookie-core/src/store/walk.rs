//! Lists everything below a root.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::parallel;
use super::root::{EntryKind, ReadFailure, Root, Stat};
use crate::cancel::CancelToken;
use crate::error::{Error, ErrorCode, Result};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};

/// Fewer folders than this are not worth a thread.
const MIN_FOLDERS: usize = 8;

pub(crate) struct Walk<'a> {
    pub root: &'a Root,
    pub max_entries: usize,
    pub cancel: &'a CancelToken,
    /// Whether to pass over this entry and all below it.
    pub prunes: &'a (dyn Fn(&str) -> bool + Sync),
}

impl Walk<'_> {
    pub(crate) fn all(&self) -> Result<Vec<(String, Result<Stat, ReadFailure>)>> {
        self.run(|_| {}, |path, stat| Some((path.to_owned(), stat)))
    }

    /// What `keep` makes of the entries, in no particular order.
    ///
    /// `entering` is called on this thread for each folder before it is listed. The root is `""`.
    pub(crate) fn run<T: Send>(
        &self,
        mut entering: impl FnMut(&str),
        keep: impl Fn(&str, Result<Stat, ReadFailure>) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let (mut level, mut kept, seen) = (vec![String::new()], Vec::new(), AtomicUsize::new(0));
        while !level.is_empty() {
            level.iter().for_each(|folder| entering(folder));
            let shares = parallel::in_shares_of(MIN_FOLDERS, &std::mem::take(&mut level), |folders| {
                let (mut kept, mut below) = (Vec::new(), Vec::new());
                let mut visit = |path: &str, stat: Result<Stat, ReadFailure>| {
                    if stat.as_ref().is_ok_and(|stat| stat.kind == EntryKind::Folder) {
                        below.push(path.to_owned());
                    }
                    kept.extend(keep(path, stat));
                };
                folders.iter().try_for_each(|folder| self.list(folder, &seen, &mut visit)).map(|()| (kept, below))
            });
            for share in shares {
                let (found, below) = share?;
                kept = parallel::joined(kept, found);
                level.extend(below);
            }
        }
        Ok(kept)
    }

    fn list(
        &self,
        folder: &str,
        seen: &AtomicUsize,
        visit: &mut impl FnMut(&str, Result<Stat, ReadFailure>),
    ) -> Result<()> {
        let entries = match self.root.folder(folder).and_then(|dir| dir.entries()) {
            Ok(entries) => entries,
            Err(cause) if folder.is_empty() => return Err(unusable_root(self.root.path(), &cause)),
            Err(cause) => {
                visit(folder, Err(cause.into()));
                return Ok(());
            }
        };
        let mut path = format!("{folder}/");
        for entry in entries {
            self.cancel.check()?;
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    visit(folder, Err(cause.into()));
                    break;
                }
            };
            let name = entry.file_name();
            if name == ".git" {
                continue;
            }
            if seen.fetch_add(1, Ordering::Relaxed) >= self.max_entries {
                return Err(out_of_bounds(self.max_entries, "entries"));
            }
            let name = name.into_string();
            path.truncate(folder.len() + 1);
            path.push_str(&name.as_deref().map_or_else(|name| name.to_string_lossy(), Into::into));
            if (self.prunes)(&path) {
                continue;
            }
            let stat = match name {
                Ok(_) => entry.metadata().map(|metadata| self.root.stat_of(&metadata)).map_err(ReadFailure::from),
                Err(_) => Err(ReadFailure::Io(io::Error::other("the name is not UTF-8"))),
            };
            visit(&path, stat);
        }
        Ok(())
    }
}

pub(crate) fn temporary_files(root: &Root, max_entries: usize, cancel: &CancelToken) -> Result<Vec<String>> {
    Walk { root, max_entries, cancel, prunes: &|_| false }
        .run(|_| {}, |path, _| super::publish::is_temporary(path).then(|| path.to_owned()))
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

        let mut found: Vec<_> = walk(expected.len()).unwrap().into_iter().map(|(path, _)| path).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
        assert_eq!(walk(expected.len() - 1).unwrap_err().code(), ErrorCode::TooLarge);
    }
}
