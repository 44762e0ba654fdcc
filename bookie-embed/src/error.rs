//! Why a model cannot be used.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// A file of the model is missing, damaged or of a kind that this crate does not run.
///
/// The message names the file and the cause. It never quotes a text that was being embedded.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", file.display())]
#[non_exhaustive]
pub struct Error {
    file: PathBuf,
    cause: String,
}

impl Error {
    pub(crate) fn new(file: &Path, cause: impl Display) -> Error {
        Error { file: file.to_owned(), cause: cause.to_string() }
    }
}

/// What went wrong, before it is known in which file.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Runs `work`, and blames `file` if it fails. The runtimes panic on some damaged files, so that is a failure too.
pub(crate) fn blaming<T>(file: &Path, work: impl FnOnce() -> Result<T, Cause>) -> Result<T, Error> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the file is damaged".into()));
    outcome.map_err(|cause| Error::new(file, cause))
}
