//! Shows a person at a terminal that a long call is moving.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use bookie_core::{CancelToken, wire};

use crate::output::status;

const QUIET_START: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);

/// `work` makes its call with the token, which counts the files.
pub(crate) fn with_progress<T: Send>(work: impl FnOnce(&CancelToken) -> T + Send) -> T {
    let token = &CancelToken::new();
    if !io::stderr().is_terminal() {
        return work(token);
    }
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = scope.spawn(move || {
            // Its drop ends the wait below, after a panic too.
            let _running = running;
            work(token)
        });
        let mut wait = QUIET_START;
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            match wire::progress(token) {
                // Before and between the stages that count files.
                (_, 0) => status("Checking"),
                (done, due) => status(&format!("Read {done} of {due} files")),
            }
            wait = REDRAW;
        }
        if wait == REDRAW {
            status("");
        }
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
