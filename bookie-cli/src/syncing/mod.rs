//! Runs a sync, with Git around the core's exchange where a memory has a remote.

mod git;
pub(crate) mod unattended;

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use bookie_core::wire::{SyncPlace, SyncRun};
use bookie_core::{ErrorCode, Memory, Result, SyncRequest, Synced};

use crate::output::tell;
use crate::progress::counting;
use crate::terminal::one_line;

const MAX_PUSHES: u32 = 8;
/// Times the number of races lost, so that machines which collide fall out of step.
const LONGEST_PAUSE_MILLIS: u128 = 300;

/// It waits for a sync that is running, which may have started before the latest change.
pub(crate) fn sync(memory: &Memory, request: &SyncRequest, is_attended: bool) -> Result<Synced> {
    let mut has_waited = false;
    let mut run = loop {
        match SyncRun::start(memory, request) {
            Err(error) if error.code() == ErrorCode::Locked && has_waited => {}
            Err(error) if error.code() == ErrorCode::Locked => tell("Waiting for another sync to end."),
            started => break started?,
        }
        has_waited = true;
    };
    for place in run.places() {
        match &place {
            SyncPlace::Folder(_) => drop(exchange(&mut run, &place)?),
            SyncPlace::Remote(remote) => {
                let clone = git::Clone { folder: run.folder_of(&place), remote, is_attended };
                if let Err(cause) = over_git(&mut run, &place, &clone)? {
                    run.fail(&place, &one_line(&cause.replace(remote, &place.shown())));
                }
            }
        }
    }
    run.finish()
}

fn exchange(run: &mut SyncRun, place: &SyncPlace) -> Result<BTreeSet<String>> {
    counting("Synced", "files", |token| run.exchange(place, token))
}

/// The inner error is Git's.
fn over_git(run: &mut SyncRun, place: &SyncPlace, clone: &git::Clone) -> Result<Result<(), String>> {
    let mut refused: Option<(git::Base, String)> = None;
    for races in 1..=MAX_PUSHES {
        let base = match (clone.pull(), refused) {
            (Err(cause), _) => return Ok(Err(cause)),
            // The remote has not moved, so the push did not lose a race.
            (Ok(base), Some((before, cause))) if base == before => return Ok(Err(cause)),
            (Ok(base), _) => base,
        };
        match clone.push(&base, &exchange(run, place)?) {
            Ok(()) => return Ok(Ok(())),
            Err(cause) => refused = Some((base, cause)),
        }
        let millis = uuid::Uuid::new_v4().as_u128() % LONGEST_PAUSE_MILLIS;
        thread::sleep(Duration::from_millis(millis as u64) * races);
    }
    Ok(Err(format!("other machines pushed first {MAX_PUSHES} times running")))
}
