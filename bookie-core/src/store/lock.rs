//! The vault's writer lock.
//!
//! The lock is the existence of one file, which is all that pi-bookie-core looks at. Ours also carries an OS lock,
//! so that a dead owner can be told from a slow one. Waiters queue at a turnstile outside the vault: without it a
//! busy writer takes the lock again before anyone else wakes, and two waiters could both clear a dead lock.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use cap_std::fs::{Dir, OpenOptions};

use super::holder::{self, Claim, Holder};
use super::platform;
use super::publish::{self, Staged};
use super::root::Root;
use super::step::{self, Step};
use crate::cancel::CancelToken;
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::diagnostic::{Diagnostic, DiagnosticCode};

pub(crate) const LOCK_FILE: &str = "/.bookie-write.lock";
pub(super) const LOCK_NAME: &str = LOCK_FILE.split_at(1).1;
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);
/// How often a wait starts again because the lock has changed hands.
const MAX_RENEWALS: u32 = 11;

/// Whether this is one of the files that exist only during a write. Scans pass over them.
pub(crate) fn is_transient(path: &str) -> bool {
    path == LOCK_FILE || publish::is_temporary(path)
}

pub(crate) struct LockRequest<'a> {
    pub turnstile: &'a Path,
    /// Whether a lock whose owner is proven dead may be removed.
    pub clears_dead: bool,
    pub patience: Duration,
    pub cancel: &'a CancelToken,
}

/// Released on drop.
pub(crate) struct WriteLock(Staged);

impl WriteLock {
    pub(crate) fn acquire(root: &Root, request: &LockRequest) -> Result<Self> {
        let (mut deadline, mut renewals) = (Instant::now() + request.patience, 0);
        let mut first_holder = None;
        let mut pause = || {
            // The queue has no order, so on a slow disk a waiter can be passed over for long while nothing is stuck.
            let holder = || root.stat(LOCK_FILE).ok().map(|stat| stat.stamp);
            let seen = first_holder.get_or_insert_with(holder);
            let now = Instant::now();
            if now >= deadline && renewals < MAX_RENEWALS && std::mem::replace(seen, holder()) != *seen {
                (deadline, renewals) = (now + request.patience, renewals + 1);
            }
            pause(now >= deadline, request.cancel, || locked(root))
        };
        request.cancel.check()?;

        // A vault stays writable when the home is not. The lock still excludes; it is only less fair.
        let mut turnstile = open_turnstile(request.turnstile).ok();
        while let Some(queue) = &turnstile
            && !try_os_lock(queue).during("lock", request.turnstile)?
        {
            match pause() {
                // The waiter in front may be suspended, with the lock itself free.
                Err(error) if error.code() == ErrorCode::Locked => turnstile = None,
                paused => paused?,
            }
        }

        let step = "take the write lock in";
        let mut claim = stage_claim(root).during(step, root.path())?;
        loop {
            match claim.rename_new(LOCK_FILE) {
                Ok(()) => return Ok(Self(claim)),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    if !(request.clears_dead && turnstile.is_some() && clear_if_dead(root, claim.folder())) {
                        pause()?;
                    }
                }
                // Another program, such as `git clean`, removed our claim.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    pause()?;
                    claim = stage_claim(root).during(step, root.path())?;
                }
                Err(error) => return Err(error).during(step, root.path()),
            }
        }
    }

    /// The lock to hold while the vault's folder is renamed. Windows renames no folder in which a file is open, so
    /// there it is released, and a rename that succeeds proves that no other writer is at work.
    pub(crate) fn across_rename(self) -> Option<Self> {
        platform::MOVES_OPEN_FILES.then_some(self)
    }

    /// Removes a temporary file that a dead writer left. Live ones belong to the lock's holder, or are OS-locked claims.
    pub(crate) fn remove_leftover(&self, root: &Root, file: &str) {
        let (folder, name) = crate::format::path::split(file);
        if let Ok(folder) = root.folder(folder) {
            publish::remove_if_dead(&folder, name);
        }
    }
}

impl Drop for WriteLock {
    fn drop(&mut self) {
        // Unlink before closing: an unlocked file that is still there would look dead.
        remove_if_same(self.0.folder(), &self.0.file);
    }
}

/// A permanent file whose OS lock, once taken, is released on drop.
pub(crate) struct Turnstile(File);

impl Drop for Turnstile {
    fn drop(&mut self) {
        // Closing is not enough: a child that the host forked meanwhile has the file open too.
        let _ = self.0.unlock();
    }
}

/// An OS lock on a permanent file, for state that only Bookie's own processes write. Released on drop.
pub(crate) fn hold(path: &Path, cancel: &CancelToken) -> Result<Turnstile> {
    let (deadline, file) = (Instant::now() + PATIENCE, open_turnstile(path).during("create", path)?);
    while !try_os_lock(&file).during("lock", path)? {
        pause(Instant::now() >= deadline, cancel, || {
            Error::new(
                ErrorCode::Locked,
                format!(
                    "another process holds {}; try again, or resume or end a Bookie command that is suspended",
                    path.display()
                ),
            )
        })?;
    }
    Ok(file)
}

/// Waits a moment, with jitter so that waiters do not fall into step.
fn pause(is_late: bool, cancel: &CancelToken, timed_out: impl FnOnce() -> Error) -> Result<()> {
    cancel.check()?;
    if is_late {
        return Err(timed_out());
    }
    std::thread::sleep(Duration::from_micros(fastrand::u64(500..=2_000)));
    Ok(())
}

fn open_turnstile(path: &Path) -> io::Result<Turnstile> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    platform::create_private_folders(folder)?;
    let mut options = OpenOptions::new();
    platform::owner_only(options.write(true).create(true));
    Step::Create.begin()?;
    Ok(Turnstile(Root::open(folder, true)?.folder("")?.open_with(name, &options)?.into_std()))
}

fn try_os_lock(Turnstile(file): &Turnstile) -> io::Result<bool> {
    Step::Lock.begin()?;
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn locked(root: &Root) -> Error {
    let holder = Holder::of(root).map(|holder| format!(" {} {}", holder.describe(), holder.advice(root)));
    let detail = format!("The vault is {}.{}", root.path().display(), holder.unwrap_or_default());
    Diagnostic::new(DiagnosticCode::MutationLocked, LOCK_FILE).because(detail).into()
}

/// The lock file is complete and OS-locked before it gets its name, so no crash leaves one that cannot be judged.
fn stage_claim(root: &Root) -> io::Result<Staged> {
    let claim = Staged::create_held(&root.folder("")?, true)?;
    step::write(&claim.file, (serde_json::to_string(&Claim::new())? + "\n").as_bytes())?;
    // A power cut can leave an unsynced claim blank. Only the time of the last start tells that from one being written.
    if platform::uptime().is_none() {
        step::sync(&claim.file)?;
    }
    Ok(claim)
}

fn clear_if_dead(root: &Root, folder: &Dir) -> bool {
    let Some(file) = holder::dead_lock(folder) else { return false };
    // First, because the lock is the only sign that this is needed.
    super::settle::after_dead_writer(root);
    remove_if_same(folder, &file)
}

fn remove_if_same(folder: &Dir, file: &File) -> bool {
    holder::is_at_name(folder, file) && Step::Release.begin().and_then(|()| folder.remove_file(LOCK_NAME)).is_ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn acquire(folder: &Path, clears_dead: bool) -> Result<WriteLock> {
        let turnstile = folder.join("home/turnstile");
        let request = LockRequest {
            turnstile: &turnstile,
            clears_dead,
            patience: Duration::from_millis(20),
            cancel: &CancelToken::new(),
        };
        WriteLock::acquire(&Root::open(folder, true).unwrap(), &request)
    }

    #[test]
    fn a_waiter_outlasts_a_lock_that_changes_hands() {
        let folder = tempfile::tempdir().unwrap();
        let (file, patience) = (folder.path().join(LOCK_NAME), Duration::from_millis(500));
        let (turnstile, cancel) = (&folder.path().join("turnstile"), &CancelToken::new());
        let request = LockRequest { turnstile, clears_dead: false, patience, cancel };
        fs::write(&file, "").unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for holder in 1..=50 {
                    fs::write(&file, "x".repeat(holder)).unwrap();
                    std::thread::sleep(patience / 25);
                }
                fs::remove_file(&file).unwrap();
            });
            WriteLock::acquire(&Root::open(folder.path(), true).unwrap(), &request).unwrap();
        });
    }

    #[test]
    fn a_suspended_waiter_does_not_keep_others_from_a_free_lock() {
        let folder = tempfile::tempdir().unwrap();
        let _waiter = hold(&folder.path().join("home/turnstile"), &CancelToken::new()).unwrap();
        let _held = acquire(folder.path(), true).unwrap();
        assert!(acquire(folder.path(), true).is_err());
    }

    #[test]
    fn a_forked_child_does_not_keep_the_turnstile() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("turnstile");
        let held = hold(&file, &CancelToken::new()).unwrap();
        let _inherited = held.0.try_clone().unwrap();
        assert!(!try_os_lock(&open_turnstile(&file).unwrap()).unwrap());
        drop(held);
        assert!(try_os_lock(&open_turnstile(&file).unwrap()).unwrap());
    }

    #[test]
    fn only_a_lock_whose_owner_is_proven_dead_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join(LOCK_NAME));
        let is_refused =
            |clears_dead| acquire(folder, clears_dead).err().map(|error| error.code()) == Some(ErrorCode::Locked);

        let held = acquire(folder, true).unwrap();
        // Through the holder's own handle, since Windows lets no other read a locked file.
        std::io::Seek::rewind(&mut &held.0.file).unwrap();
        let claim = io::read_to_string(&held.0.file).unwrap();
        assert!(is_refused(true), "a live owner");
        drop(held);
        assert!(!file.exists());

        for unknown in
            [String::new(), claim.replace(",\"osLock\":1", ""), claim.replace("\"host\":\"", "\"host\":\"other-")]
        {
            fs::write(&file, &unknown).unwrap();
            assert!(is_refused(true), "{unknown}");
        }
        fs::write(&file, &claim).unwrap();
        assert!(is_refused(false), "a vault chosen by hand");
        assert!(!is_refused(true), "a dead owner");
        if platform::uptime().is_some() {
            File::create(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
            assert!(!is_refused(true), "blank, and from before the machine started");
        }
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "only the home is left");
    }
}
