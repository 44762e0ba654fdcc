//! Syncs an enrolled memory at the start, soon after a save, and now and then. Neither a call nor the exit waits for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use bookie_core::{Memory, wire};

use crate::output::tell;
use crate::syncing::unattended;

/// Saves often come in a row. A longer wait would miss the session that ends with one.
const QUIET_AFTER_SAVE: Duration = Duration::from_secs(2);
const PERIOD: Duration = Duration::from_secs(300);

#[derive(Clone)]
pub(super) struct IdleSync {
    wake: SyncSender<()>,
    of: Arc<(Memory, PathBuf)>,
}

impl IdleSync {
    /// It starts whether or not the memory is enrolled, since the owner may enrol it at any time.
    pub(super) fn start(memory: Memory, folder: PathBuf) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let started = Self { wake, of: Arc::new((memory, folder)) };
        let of = Arc::clone(&started.of);
        thread::spawn(move || {
            loop {
                sync(&of);
                let mut wait = woken.recv_timeout(PERIOD);
                while wait.is_ok() {
                    wait = woken.recv_timeout(QUIET_AFTER_SAVE);
                }
                if wait == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
        });
        started
    }

    /// Something may have been saved.
    pub(super) fn soon(&self) {
        // A full channel holds a wake-up already.
        let _ = self.wake.try_send(());
    }

    /// Returns when it has ended.
    pub(super) fn now(&self) {
        sync(&self.of);
    }
}

fn sync((memory, folder): &(Memory, PathBuf)) {
    if let Some(Err(cause)) = wire::syncs_by_itself(memory).then(|| unattended::run_for(folder)) {
        tell(&format!("no sync: cannot start Bookie: {cause}"));
    }
}
