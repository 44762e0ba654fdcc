//! Lists everything below a root.

use std::io;

use super::root::{EntryKind, ReadFailure, Root, Stat};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};
use crate::{CancelToken, Error, ErrorCode, Result};

pub(crate) trait Visitor {
    /// Whether to pass over this entry and all below it.
    fn prunes(&self, path: &str) -> bool;

    /// Called for each folder just before it is listed. The root is `""`.
    fn entering(&mut self, _folder: &str) {}

    fn visit(&mut self, path: &str, stat: Result<Stat, ReadFailure>);
}

pub(crate) fn walk(root: &Root, max_entries: usize, cancel: &CancelToken, visitor: &mut impl Visitor) -> Result<()> {
    let mut pending = vec![String::new()];
    let (mut seen, mut path) = (0, String::new());
    while let Some(folder) = pending.pop() {
        visitor.entering(&folder);
        let entries = match root.folder(&folder).and_then(|dir| dir.entries()) {
            Ok(entries) => entries,
            Err(cause) if folder.is_empty() => return Err(unusable_root(root.path(), &cause)),
            Err(cause) => {
                visitor.visit(&folder, Err(cause.into()));
                continue;
            }
        };
        for entry in entries {
            cancel.check()?;
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    visitor.visit(&folder, Err(cause.into()));
                    break;
                }
            };
            let name = entry.file_name();
            if name == ".git" {
                continue;
            }
            seen += 1;
            if seen > max_entries {
                return Err(out_of_bounds(max_entries, "entries"));
            }
            let name = name.into_string();
            path.clone_from(&folder);
            path.push('/');
            path.push_str(&name.as_deref().map_or_else(|name| name.to_string_lossy(), Into::into));
            if visitor.prunes(&path) {
                continue;
            }
            let stat = match name {
                Ok(_) => entry.metadata().map(|metadata| Stat::of(&metadata)).map_err(ReadFailure::from),
                Err(_) => Err(ReadFailure::Io(io::Error::other("the name is not UTF-8"))),
            };
            if stat.as_ref().is_ok_and(|stat| stat.kind == EntryKind::Folder) {
                pending.push(path.clone());
            }
            visitor.visit(&path, stat);
        }
    }
    Ok(())
}

pub(crate) fn temporary_files(root: &Root, max_entries: usize, cancel: &CancelToken) -> Result<Vec<String>> {
    struct Found(Vec<String>);
    impl Visitor for Found {
        fn prunes(&self, _: &str) -> bool {
            false
        }

        fn visit(&mut self, path: &str, _: Result<Stat, ReadFailure>) {
            self.0.extend(super::publish::is_temporary(path).then(|| path.to_owned()));
        }
    }
    let mut found = Found(Vec::new());
    walk(root, max_entries, cancel, &mut found).map(|()| found.0)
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
