//! Replaces files that belong to others: whole or not at all, through links, with their permissions.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bookie_core::{Error, ErrorCode, Result};
use similar::TextDiff;

const MAX_LINKS: usize = 40;

/// A file's text before and after. `None` is no file.
pub(crate) struct Rewrite {
    pub path: PathBuf,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Rewrite {
    /// It has no context lines, because a host's file may hold keys.
    pub(crate) fn diff(&self) -> String {
        let name = |text: &Option<String>| text.as_ref().map_or("/dev/null".into(), |_| self.path.to_string_lossy());
        let diff = TextDiff::from_lines(self.old.as_deref().unwrap_or(""), self.new.as_deref().unwrap_or(""));
        diff.unified_diff().context_radius(0).header(&name(&self.old), &name(&self.new)).to_string()
    }

    /// A rename would replace a read-only file, which its owner or a tool such as Nix means to stay as it is.
    pub(super) fn check(&self) -> Result<()> {
        if fs::metadata(&self.path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(Error::new(ErrorCode::Io, format!("{} is read-only", self.path.display())));
        }
        Ok(())
    }

    fn apply(&self) -> Result<()> {
        if read(&self.path)? != self.old {
            let message = format!("{} was changed meanwhile; run this again", self.path.display());
            return Err(Error::new(ErrorCode::Conflict, message));
        }
        replace(&self.path, self.new.as_deref()).map_err(|cause| failed("write", &self.path, &cause))
    }
}

/// Applies them in order. If one fails, those before it are put back.
pub(super) fn apply_all(rewrites: &[&Rewrite]) -> Result<()> {
    for (index, rewrite) in rewrites.iter().enumerate() {
        if let Err(error) = rewrite.apply() {
            let mut left = String::new();
            for done in rewrites[..index].iter().rev() {
                if replace(&done.path, done.old.as_deref()).is_err() {
                    left.push_str(&format!("; {} could not be put back", done.path.display()));
                }
            }
            return Err(Error::new(error.code(), format!("{error}{left}")));
        }
    }
    Ok(())
}

pub(super) fn read(path: &Path) -> Result<Option<String>> {
    // Reading a pipe would never end.
    let read =
        || if fs::metadata(path)?.is_file() { fs::read_to_string(path) } else { Err(io::Error::other("not a file")) };
    match read() {
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(failed("read", path, &cause)),
    }
}

fn replace(path: &Path, text: Option<&str>) -> io::Result<()> {
    let path = behind_links(path);
    let Some(text) = text else { return fs::remove_file(path) };
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)?;
    // A new file keeps the temporary file's permissions, which are private.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(&path) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

/// Unlike `canonicalize`, it follows a link to a file that does not exist yet.
fn behind_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

fn failed(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::new(ErrorCode::Io, format!("cannot {verb} {}: {cause}", path.display()))
}
