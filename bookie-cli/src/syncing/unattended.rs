//! A sync that a host has started. It is a process of its own, which can prompt nobody and ends with the host.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

/// For the prompts that need no terminal: Git's, OpenSSH's and Git Credential Manager's.
pub(super) const NO_PROMPTS: [(&str, &str); 6] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("DISPLAY", ""),
    ("WAYLAND_DISPLAY", ""),
    ("GCM_INTERACTIVE", "never"),
];

static HAS_STRAGGLERS: AtomicBool = AtomicBool::new(false);

/// For the host. Returns when the sync has ended.
pub(crate) fn run_for(folder: &Path) -> io::Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("-C").arg(folder).args(["sync", "--auto"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    // Waiting would close it first.
    let _lifeline = child.stdin.take();
    child.wait().map(drop)
}

/// Ends what is left of Git's children when it is dropped.
pub(crate) struct Tie;

impl Tie {
    /// Gives up the terminal, where `ssh` would ask for a passphrase. Standard input closes however the host ends.
    pub(crate) fn to_host() -> Self {
        #[cfg(unix)]
        let _ = rustix::process::setsid();
        // The job is never closed, so it takes Git's children along when this process ends.
        #[cfg(windows)]
        if let Ok(job) = crate::job::killing_on_close() {
            let _ = job.assign_current_process();
            std::mem::forget(job);
        }
        thread::spawn(|| {
            let _ = io::stdin().read_to_end(&mut Vec::new());
            end_all();
        });
        Self
    }
}

impl Drop for Tie {
    fn drop(&mut self) {
        if HAS_STRAGGLERS.load(Ordering::Relaxed) {
            end_all();
        }
    }
}

/// A `git` was killed, and its `ssh` may still wait.
pub(super) fn has_stragglers() {
    HAS_STRAGGLERS.store(true, Ordering::Relaxed);
}

/// A sync can be killed at any step. The group is this process's own: `setsid` fails only for one that leads its group.
fn end_all() {
    #[cfg(unix)]
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::KILL);
    std::process::exit(1);
}
