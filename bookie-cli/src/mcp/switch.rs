//! Notices that the memory was turned on or off, so that the client can be told to list the tools again.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tokio::sync::watch;

use super::Grant;

/// The setting can be in either of two files, which may not exist yet and may move, so it is polled.
const INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Switch {
    is_on: watch::Sender<bool>,
    since_start: watch::Receiver<bool>,
}

impl Switch {
    pub(super) fn watching(grant: &Arc<Grant>) -> Arc<Self> {
        let (is_on, since_start) = watch::channel(grant.is_on());
        let switch = Arc::new(Self { is_on, since_start });
        if grant.memory().is_some() {
            let (grant, switch) = (Arc::clone(grant), Arc::downgrade(&switch));
            thread::spawn(move || {
                while switch.upgrade().map(|switch| switch.saw(grant.is_on())).is_some() {
                    thread::sleep(INTERVAL);
                }
            });
        }
        switch
    }

    /// A listing reports here too, or a client that listed during a short spell would keep that list.
    pub(super) fn saw(&self, is_on: bool) {
        self.is_on.send_if_modified(|known| std::mem::replace(known, is_on) != is_on);
    }

    pub(super) fn changes(&self) -> watch::Receiver<bool> {
        self.since_start.clone()
    }
}
