//! What a memory remembers about its dreams. Whether one is needed is not stored: it follows from the journal.

use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::apply::Backup;
use super::progress::Progress;
use crate::error::{During, Result};
use crate::format::conflict_copy;
use crate::memory::Memory;
use crate::store::lock::WriteLock;
use crate::store::state_file;
use crate::store::{publish, settle};

pub(crate) const STATE_FILE: &str = "/dream-state.json";
pub(crate) const BACKUP_FILE: &str = "/dream-backup.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub at: i64,
    pub message: String,
    /// How many came just before it.
    #[serde(default)]
    pub earlier: u32,
}

/// Times are in milliseconds since the epoch.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct DreamState {
    /// The id of the one run whose reply will be accepted.
    pub running: Option<String>,
    pub last_daily_append_at: Option<i64>,
    pub last_attempt_at: Option<i64>,
    pub last_success_at: Option<i64>,
    pub last_failure: Option<Failure>,
    pub consolidated: Progress,
}

impl Memory {
    pub(super) fn read_state<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        state_file::read(&self.folder(), file)
    }

    pub(crate) fn damaged_dream_files(&self) -> Result<Vec<PathBuf>> {
        let unread = [
            (STATE_FILE, self.read_state::<DreamState>(STATE_FILE)?.is_none()),
            (BACKUP_FILE, self.read_state::<Backup>(BACKUP_FILE)?.is_none()),
        ];
        let files = unread.into_iter().filter(|file| file.1).map(|(file, _)| self.folder().join(&file[1..]));
        Ok(files.filter(|file| file.exists()).collect())
    }

    /// For good: a power cut must not bring an erased text back with it.
    pub(crate) fn remove_dream_backup(&self, lock: &WriteLock) -> Result<()> {
        self.unlink_dream_backup(lock)?;
        settle::folder(&self.folder()).during("sync", self.folder())
    }

    /// Also removes its copies, and the temporary files of interrupted writes beside it, which may be older backups.
    pub(super) fn unlink_dream_backup(&self, _: &WriteLock) -> Result<()> {
        let folder = self.folder();
        for entry in folder.read_dir().during("list", &folder)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name == BACKUP_FILE[1..] || conflict_copy::is_variant(&name, BACKUP_FILE) || publish::is_temporary(&name)
            {
                std::fs::remove_file(entry.path()).during("remove", entry.path())?;
            }
        }
        Ok(())
    }

    pub(crate) fn dream_state(&self) -> Result<DreamState> {
        Ok(self.read_state(STATE_FILE)?.unwrap_or_default())
    }

    pub(crate) fn update_dream_state(&self, lock: &WriteLock, change: impl FnOnce(&mut DreamState, i64)) -> Result<()> {
        let mut state = self.dream_state()?;
        change(&mut state, self.host().now().as_millisecond());
        state_file::write(lock, &self.folder(), STATE_FILE, &state)
    }

    pub(crate) fn note_append(&self, lock: &WriteLock) -> Result<()> {
        self.update_dream_state(lock, |state, now| state.last_daily_append_at = Some(now))
    }

    /// Records why a dream did not happen. `run` is the run that this ends, if it had begun.
    pub(crate) fn note_failure(&self, run: Option<&str>, message: &str) -> Result<()> {
        let Some(vault) = self.vault()? else { return Ok(()) };
        self.update_dream_state(&vault.lock()?, |state, now| {
            // A run that a newer one took over has nothing to say about the memory.
            if run.is_none() || state.running.take_if(|running| Some(running.as_str()) == run).is_some() {
                // One that sent nothing cost nothing, so it does not lengthen the pause.
                let earlier =
                    state.last_failure.as_ref().map_or(0, |last| last.earlier.saturating_add(run.is_some().into()));
                state.last_failure = Some(Failure { at: now, message: message.to_owned(), earlier });
            }
        })
    }
}
