//! From what `--model` says to a folder that holds a model.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use bookie_core::{Error, ErrorCode, Memory, Result, wire};

use crate::model::hub::{CHOICES, Choice};
use crate::progress::showing;

/// With nothing asked for, the model in use stays, and one of Bookie's own is repaired.
pub(super) fn folder(asked: Option<&Path>, memory: &Memory) -> Result<PathBuf> {
    let home = wire::default_home()?;
    let Some(asked) = asked else {
        let current = memory.meaning_status()?.model.map(PathBuf::from);
        return match (current.as_deref().and_then(|folder| installed_at(folder, &home)), current) {
            (Some(choice), _) => install(choice, &home),
            (None, Some(folder)) if folder.is_dir() => Ok(folder),
            (None, _) => install(&CHOICES[0], &home),
        };
    };
    match asked.to_str().and_then(Choice::named) {
        Some(choice) => install(choice, &home),
        None if asked.is_dir() => Ok(asked.to_owned()),
        None => Err(unknown(asked)),
    }
}

fn installed_at(folder: &Path, home: &Path) -> Option<&'static Choice> {
    CHOICES.iter().find(|choice| choice.folder(home) == folder)
}

fn install(choice: &Choice, home: &Path) -> Result<PathBuf> {
    let done = AtomicU64::new(0);
    let line = || format!("Fetched {} of {} MB", megabytes(done.load(Ordering::Relaxed)), megabytes(choice.bytes()));
    showing(line, || choice.install(home, &done))
}

fn unknown(asked: &Path) -> Error {
    let choices = CHOICES.iter().map(|it| format!("{} ({}, {} MB)", it.name, it.repository, megabytes(it.bytes())));
    let choices = choices.collect::<Vec<_>>().join(", ");
    let message = format!("{} is neither a folder nor one of these models: {choices}", asked.display());
    Error::new(ErrorCode::InvalidInput, message)
}

fn megabytes(bytes: u64) -> u64 {
    (bytes + 500_000) / 1_000_000
}
