//! Keeps a memory the same on several machines, through a folder in which each writes only its own subfolder.
//!
//! A memory is seen as keys with values (`snapshot`). Each change of a value becomes a `fact`, and the `ledger` says which
//! of all machines' facts hold. Texts then come in as an import's do, with its limits and checks.

mod apply_notes;
mod apply_pages;
pub(crate) mod enrol;
mod exchange;
mod fact;
mod ledger;
mod machine;
mod name;
pub(crate) mod report;
mod send;
mod shared_note;
mod snapshot;
mod subfolder;
mod twins;

use std::collections::BTreeSet;
use std::path::PathBuf;

use derive_setters::Setters;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::exchange::{Exchange, Exchanged};
use self::machine::Machine;
use self::report::{SyncChanges, Synced, SyncedMemory};
use crate::cancel::CancelToken;
use crate::error::{During, Error, ErrorCode, Result};
use crate::memory::Memory;
use crate::memory::enrolment::{SyncPlace, SyncStatus};
use crate::store::lock::{self, Turnstile};
use crate::store::publish;
use crate::store::root::Root;

/// Which memories.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema, Setters)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SyncRequest {
    /// Every enrolled memory of the home, in place of this one.
    #[serde(default)]
    pub all: bool,
}

impl Memory {
    /// Exchanges this memory and the global notes with the folder that they were [enrolled](Self::enrol) in. After a
    /// failure or a cancellation, the next call finishes the work. A memory whose exchange fails has `failure` in the result.
    ///
    /// # Errors
    /// `invalid-state` when the memory is not enrolled, or is synced over Git, which only the command does. `locked` while
    /// another sync runs, and `cancelled`.
    pub fn sync(&self, request: SyncRequest) -> Result<Synced> {
        let mut run = SyncRun::start(self, &request)?;
        let is_folder = |member: &Member| matches!(member.place, SyncPlace::Folder(_));
        if !request.all && !run.members.last().is_some_and(is_folder) {
            return Err(Error::new(ErrorCode::InvalidState, "this memory is synced over Git; run `bookie sync`"));
        }
        run.members.retain(is_folder);
        for place in run.places() {
            run.exchange(&place, &self.cancel)?;
        }
        run.finish()
    }
}

struct Member {
    memory: Memory,
    place: SyncPlace,
    report: SyncedMemory,
}

/// A sync in steps, between which the command runs Git. A home has one at a time.
pub struct SyncRun {
    members: Vec<Member>,
    clones: PathBuf,
    _lock: Turnstile,
}

impl SyncRun {
    /// Fails with `locked` while another runs.
    pub fn start(memory: &Memory, request: &SyncRequest) -> Result<Self> {
        if !request.all && memory.sync_status()?.is_none() {
            let place = match memory.home_root().sync_status()? {
                Some(SyncStatus { remote: Some(remote), .. }) => format!("--remote {remote}"),
                Some(SyncStatus { folder: Some(folder), .. }) => format!("--folder {folder}"),
                _ => "--remote URL".into(),
            };
            let message = format!("this memory is not synced; enrol it, as with `bookie sync {place}`");
            return Err(Error::new(ErrorCode::InvalidState, message));
        }
        let _lock = lock::hold(&memory.host().home.join("locks").join("sync"), &memory.cancel)?;
        // The root memory goes first, since what it forgets withholds lines of the others.
        let (root, others) = match request.all {
            true => (Some(memory.home_root()), memory.all_in_home()?),
            false => (memory.root(), vec![memory.clone()]),
        };
        let mut members = Vec::new();
        for memory in root.into_iter().chain(others) {
            // One that cannot be opened is `doctor`'s to name.
            let Some(enrolment) = memory.enrolment().unwrap_or_default().filter(|it| it.is_on) else { continue };
            let (received, sent) = Default::default();
            let report = SyncedMemory { name: enrolment.name, received, sent, skipped: Vec::new(), failure: None };
            members.push(Member { memory, place: enrolment.place, report });
        }
        let clones = machine::folder_in(memory.host());
        if !members.is_empty() {
            // For the owner alone, whatever Git makes in it.
            publish::create_root(&clones, true).during("create", &clones)?;
        }
        Ok(Self { members, clones, _lock })
    }

    /// Each once.
    pub fn places(&self) -> Vec<SyncPlace> {
        let mut places = Vec::new();
        for member in &self.members {
            places.extend((!places.contains(&member.place)).then(|| member.place.clone()));
        }
        places
    }

    /// The shared folder. For a remote, it is the command's to make and to keep up to date.
    pub fn folder_of(&self, place: &SyncPlace) -> PathBuf {
        match place {
            SyncPlace::Folder(folder) => folder.clone(),
            SyncPlace::Remote(address) => self.clones.join(machine::clone_name(address)),
        }
    }

    /// Can be repeated. Returns the subfolders that it has changed: this machine's, or none.
    pub fn exchange(&mut self, place: &SyncPlace, cancel: &CancelToken) -> Result<BTreeSet<String>> {
        let (folder, mut changed) = (self.folder_of(place), BTreeSet::new());
        let shared = match Root::open(&folder, true) {
            // An enrolment makes this machine's subfolder, so this is a disk that is not mounted.
            Ok(shared)
                if matches!(place, SyncPlace::Folder(_))
                    && shared.children(|name| !name.starts_with('.')).is_ok_and(|all| all.is_empty()) =>
            {
                self.fail(place, &format!("{} is empty; mount it, or enrol again to fill it", folder.display()));
                return Ok(changed);
            }
            Ok(shared) => shared,
            Err(cause) => {
                self.fail(place, &format!("cannot open {}: {cause}", folder.display()));
                return Ok(changed);
            }
        };
        let is_one_of_many = self.members.len() > 2;
        for Member { memory, report, .. } in self.members.iter_mut().filter(|member| member.place == *place) {
            // A handle keeps its index, and a home's would add up.
            let own = if is_one_of_many { Memory::of(memory.owner(), memory.host().clone()) } else { memory.clone() };
            let own = own.with_cancel(cancel);
            let has_written = match own.vault().and_then(|_| Exchange::run(&own, &report.name, &shared)) {
                Ok(Exchanged { received, sent, has_written, mut skipped }) => {
                    skipped.retain(|it| !report.skipped.contains(it));
                    report.skipped.append(&mut skipped);
                    report.received.add(received);
                    (report.sent, report.failure) = (sent, None);
                    has_written
                }
                Err(error) if matches!(error.code(), ErrorCode::Cancelled | ErrorCode::Closed) => return Err(error),
                Err(error) => {
                    report.failure = Some(error.to_string());
                    true
                }
            };
            if has_written {
                changed.extend(
                    Machine::this(own.host()).map(|it| it.name).into_iter().filter(|it| folder.join(it).exists()),
                );
            }
        }
        Ok(changed)
    }

    /// Says that what was written for this place has not reached it.
    pub fn fail(&mut self, place: &SyncPlace, cause: &str) {
        for Member { report, .. } in self.members.iter_mut().filter(|member| member.place == *place) {
            (report.sent, report.failure) = (SyncChanges::default(), Some(cause.to_owned()));
        }
    }

    /// Stores how it went, for `status`.
    pub fn finish(self) -> Result<Synced> {
        for Member { memory, report, .. } in &self.members {
            let skipped = report.skipped.first().map(|first| format!("{}: {}", first.file, first.reason));
            memory.note_sync(
                &Machine::this(memory.host())?.name,
                report.failure.is_none(),
                report.failure.clone().or(skipped).as_deref(),
            )?;
        }
        Ok(Synced { memories: self.members.into_iter().map(|member| member.report).collect() })
    }
}
