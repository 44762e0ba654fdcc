//! Who holds a vault's writer lock, and whether they still live.

use std::fs::{File, TryLockError};
use std::io::{self, Read};
use std::time::{Duration, Instant};

use cap_std::fs::{Dir, Metadata};
use jiff::{Timestamp, tz::TimeZone};
use serde::Serialize;
use serde_json::Value;

use super::lock::{LOCK_FILE, LOCK_NAME};
use super::platform;
use super::root::{self, ReadFailure, Root};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::format::grammar::timestamp_text;
use crate::format::secrets;
use crate::host::in_zone;

/// No ordinary write takes this long. It is less than a waiter's patience, so whoever made one give up has passed it.
const LONG: Duration = Duration::from_secs(3);
/// A claim is dated before its writer has queued, so even an old one may be released in a moment.
const SHORTEST_WATCH: Duration = Duration::from_millis(500);

/// What a lock file says.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Claim {
    schema: u32,
    token: String,
    pid: u32,
    host: String,
    started_at: String,
    os_lock: u32,
}

impl Claim {
    pub(super) fn new() -> Self {
        Self {
            schema: 1,
            token: uuid::Uuid::new_v4().to_string(),
            pid: std::process::id(),
            host: host_name(),
            started_at: timestamp_text(Timestamp::now().as_millisecond()),
            os_lock: 1,
        }
    }
}

fn host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Alive,
    Dead,
    Unknown,
}

pub(crate) struct Holder {
    pub life: Life,
    /// `Null` when it cannot be read.
    claim: Value,
    /// By the file's own time.
    age: Option<Duration>,
}

impl Holder {
    /// `None` when the vault is not locked.
    pub(crate) fn of(root: &Root) -> Option<Self> {
        judge(&root.folder("").ok()?, File::try_lock).map(|(holder, _)| holder)
    }

    fn since(&self) -> Option<Timestamp> {
        self.claim["startedAt"].as_str()?.parse().ok()
    }

    /// Whether it keeps the lock for longer than a write takes. Finding out may take that long.
    pub(crate) fn is_stuck(&self, root: &Root, cancel: &CancelToken) -> Result<bool> {
        let held_for = self.since().and_then(|since| Timestamp::now().duration_since(since).try_into().ok());
        // The claim has no time, or the clock was set back since.
        let Some(held_for) = held_for else { return Ok(self.age.is_none_or(|age| age >= LONG)) };
        let deadline = Instant::now() + LONG.saturating_sub(held_for).max(SHORTEST_WATCH);
        while Self::of(root).is_some_and(|now| now.claim == self.claim) {
            cancel.check()?;
            if Instant::now() >= deadline {
                return Ok(true);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(false)
    }

    /// A sentence that names it.
    pub(crate) fn describe(&self) -> String {
        let process = self.claim["pid"].as_u64().map_or("An unknown program".into(), |pid| format!("Process {pid}"));
        let host = self.claim["host"].as_str().map(|host| format!(" on {:.64}", secrets::mask(host)));
        let since = self.since().map(|since| format!(" at {}", in_zone(since, &TimeZone::system(), 0)));
        let life = match self.life {
            Life::Alive => "is still running or suspended",
            Life::Dead => "is dead",
            Life::Unknown => "may still be writing",
        };
        format!("{process}{} took the lock{}, and {life}.", host.unwrap_or_default(), since.unwrap_or_default())
            .replace(char::is_control, " ")
    }

    /// What frees the lock.
    pub(crate) fn advice(&self, root: &Root) -> String {
        let file = root.absolute(LOCK_FILE);
        let (vault, file) = (root.path().display(), file.display());
        match self.life {
            Life::Alive => "Let it finish, resume it if it is suspended (`fg`), or end it.".into(),
            Life::Dead => format!("Run `bookie doctor --fix --vault \"{vault}\"`, which clears the lock."),
            // A machine that only shares the disk may not pass its OS locks on, so a free one proves nothing.
            Life::Unknown if self.claim["host"].as_str().is_some_and(|host| host != host_name()) => format!(
                "This machine is {}. If that was its former name, or no writer is running there, delete {file}.",
                host_name()
            ),
            Life::Unknown => format!("If no writer is running, delete {file}."),
        }
    }
}

/// Also gives the file, which keeps a dead owner's OS lock for the caller.
fn judge(folder: &Dir, try_lock: fn(&File) -> Result<(), TryLockError>) -> Option<(Holder, Option<File>)> {
    let (file, metadata) = match root::open_to_lock(folder, LOCK_NAME.as_ref()) {
        Ok((file, metadata)) => (file.into_std(), metadata),
        Err(ReadFailure::Missing) => return None,
        Err(_) => return Some((Holder { life: Life::Unknown, claim: Value::Null, age: None }, None)),
    };
    let locked = try_lock(&file);
    let mut bytes = Vec::new();
    let is_read = (&file).take(4_096).read_to_end(&mut bytes).is_ok();
    let claim: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let age = metadata.modified().ok().and_then(|time| time.into_std().elapsed().ok());
    let is_ours = claim["osLock"] == 1 && claim["host"] == host_name();
    let was_cut_off = is_read
        && bytes.iter().all(|&byte| byte == 0)
        && age.zip(platform::uptime()).is_some_and(|(age, uptime)| age > uptime);
    let life = match locked {
        Err(TryLockError::WouldBlock) => Life::Alive,
        Ok(()) if is_ours || was_cut_off => Life::Dead,
        _ => Life::Unknown,
    };
    // Its owner may have released it since it was opened.
    (life == Life::Alive || is_at_name(folder, &file)).then_some((Holder { life, claim, age }, Some(file)))
}

/// The lock file, OS-locked, if its owner is proven dead.
pub(super) fn dead_lock(folder: &Dir) -> Option<File> {
    judge(folder, File::try_lock).filter(|(holder, _)| holder.life == Life::Dead)?.1
}

pub(super) fn is_at_name(folder: &Dir, file: &File) -> bool {
    let number = |metadata: io::Result<Metadata>| metadata.ok().map(|metadata| platform::identity(&metadata).1);
    let held = number(Metadata::from_file(file));
    held.is_some() && held == number(folder.symlink_metadata(LOCK_NAME))
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::fs::{OFlags, fcntl_getfl};
    use rustix::io::Errno;

    use super::*;

    fn life_of_an_abandoned_claim(try_lock: fn(&File) -> Result<(), TryLockError>) -> Life {
        let scratch = tempfile::tempdir().unwrap();
        std::fs::write(scratch.path().join(LOCK_NAME), serde_json::to_vec(&Claim::new()).unwrap()).unwrap();
        judge(&Root::open(scratch.path(), true).unwrap().folder("").unwrap(), try_lock).unwrap().0.life
    }

    #[test]
    fn a_dead_owner_is_known_where_only_a_writable_file_can_be_locked() {
        let as_on_nfs = |file: &File| match fcntl_getfl(file).unwrap().contains(OFlags::RDWR) {
            true => file.try_lock(),
            false => Err(TryLockError::Error(Errno::BADF.into())),
        };
        assert_eq!(life_of_an_abandoned_claim(as_on_nfs), Life::Dead);
    }

    #[test]
    fn a_failure_to_lock_is_no_sign_of_life() {
        assert_eq!(life_of_an_abandoned_claim(|_| Err(TryLockError::Error(Errno::NOLCK.into()))), Life::Unknown);
    }
}
