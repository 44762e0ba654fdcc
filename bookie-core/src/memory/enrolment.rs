//! Whether a memory is synced, with what, and how that last went.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Memory;
use crate::error::{During, Result};
use crate::format::grammar::timestamp_text;
use crate::format::secrets;
use crate::store::{publish, state_file};
use crate::vault::acts::SYNC_FOLDER;

const ENROLMENT_FILE: &str = "/enrolment.json";
/// Apart from the enrolment, so that a sync that ends cannot undo the owner's change to that.
const OUTCOME_FILE: &str = "/outcome.json";

/// Where machines meet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum SyncPlace {
    /// One that another program keeps the same on each machine.
    Folder(PathBuf),
    /// The address of a Git repository.
    Remote(String),
}

impl SyncPlace {
    /// Without the password or token that an address may hold.
    pub fn shown(&self) -> String {
        match self {
            Self::Folder(folder) => folder.to_string_lossy().into_owned(),
            Self::Remote(address) => match url::Url::parse(address) {
                Ok(mut url) if url.scheme().starts_with("http") || url.password().is_some() => {
                    let _ = (url.set_username(""), url.set_password(None));
                    url.into()
                }
                _ => secrets::mask(address).into_owned(),
            },
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Enrolment {
    /// What the other machines know the memory by.
    pub name: String,
    pub place: SyncPlace,
    /// The `bookie` that enrolled it.
    pub command: Option<PathBuf>,
    /// False once the owner has taken it out.
    pub is_on: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    machine: Option<String>,
    last_sync_at: Option<String>,
    last_failure: Option<SyncFailure>,
}

/// Why a sync did not finish, or what it had to leave out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SyncFailure {
    /// When, in UTC.
    pub at: String,
    /// The cause, for the owner.
    pub message: String,
}

/// How a memory is synced. It has either a `folder` or a `remote`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SyncStatus {
    /// What it is matched by on the other machines.
    pub name: String,
    /// The shared folder.
    pub folder: Option<String>,
    /// The Git repository, which only the command reaches.
    pub remote: Option<String>,
    /// The `bookie` command that enrolled it, for a host to run with `sync --auto`.
    pub command: Option<String>,
    /// The name of this machine's subfolder there.
    pub machine: Option<String>,
    /// When a sync last finished, in UTC.
    pub last_sync_at: Option<String>,
    /// Missing if the last sync went well.
    pub last_failure: Option<SyncFailure>,
}

impl Memory {
    /// As the last look for the vault found it.
    pub(crate) fn sync_folder(&self) -> PathBuf {
        self.folder().join(SYNC_FOLDER)
    }

    /// Also one that has ended.
    pub(crate) fn enrolment(&self) -> Result<Option<Enrolment>> {
        self.vault()?.map_or(Ok(None), |_| state_file::read(&self.sync_folder(), ENROLMENT_FILE))
    }

    pub(crate) fn write_enrolment(&self, enrolment: &Enrolment) -> Result<()> {
        self.vault_or_create()?;
        publish::create_root(&self.sync_folder(), true).during("create", self.sync_folder())?;
        state_file::replace(&self.sync_folder(), ENROLMENT_FILE, enrolment)
    }

    fn outcome(&self) -> Result<Outcome> {
        Ok(state_file::read(&self.sync_folder(), OUTCOME_FILE)?.unwrap_or_default())
    }

    pub(crate) fn note_sync(&self, machine: &str, has_finished: bool, problem: Option<&str>) -> Result<()> {
        let now = timestamp_text(self.host().now().as_millisecond());
        let outcome = Outcome {
            machine: Some(machine.to_owned()),
            last_sync_at: if has_finished { Some(now.clone()) } else { self.outcome()?.last_sync_at },
            last_failure: problem.map(|message| SyncFailure { at: now, message: secrets::mask(message).into_owned() }),
        };
        state_file::replace(&self.sync_folder(), OUTCOME_FILE, &outcome)
    }

    pub(crate) fn sync_status(&self) -> Result<Option<SyncStatus>> {
        let Some(Enrolment { name, place, command, .. }) = self.enrolment()?.filter(|it| it.is_on) else {
            return Ok(None);
        };
        let (Outcome { machine, last_sync_at, last_failure }, is_folder) =
            (self.outcome()?, matches!(place, SyncPlace::Folder(_)));
        let [folder, remote] = [is_folder, !is_folder].map(|is_it| is_it.then(|| place.shown()));
        let command = command.map(|file| file.to_string_lossy().into_owned());
        Ok(Some(SyncStatus { name, folder, remote, command, machine, last_sync_at, last_failure }))
    }

    /// What an erase here does not reach. It must not fail the erase.
    pub(super) fn sync_notice(&self) -> Option<String> {
        let Enrolment { place, is_on, .. } = self.enrolment().ok()??;
        let shown = place.shown();
        let history = match place {
            SyncPlace::Folder(_) => String::new(),
            SyncPlace::Remote(_) => format!(" Git's history keeps it, in {shown} and in each machine's clone."),
        };
        Some(match is_on {
            true => format!("If the text was synced, each machine erases it at its next sync.{history}"),
            false => {
                format!("This memory is no longer synced, so what it sent stays in {shown} and on your other machines.")
            }
        })
    }
}
