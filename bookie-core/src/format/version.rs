//! Hosts of different versions share a home, so a file that a newer Bookie wrote is refused and never rewritten.

use std::fmt::Display;
use std::path::Path;

use crate::error::{Error, ErrorCode, Result};

/// The end of a sentence that starts with the file's name.
pub(crate) fn mismatch(found: impl Display, known: impl Display) -> String {
    format!("has version {found}, and this Bookie reads version {known}; upgrade Bookie")
}

/// A file that states no version has the first.
pub(crate) fn refuse_newer(file: &Path, found: Option<u64>, known: u64) -> Result<()> {
    match found {
        Some(found) if found > known => {
            Err(Error::new(ErrorCode::InvalidState, format!("{} {}", file.display(), mismatch(found, known))))
        }
        _ => Ok(()),
    }
}
