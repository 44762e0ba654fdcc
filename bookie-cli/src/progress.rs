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
    counting("Read", "files", work)
}

/// The same for a call that counts something else.
pub(crate) fn counting<T: Send>(verb: &str, things: &str, work: impl FnOnce(&CancelToken) -> T + Send) -> T {
    let token = &CancelToken::new();
    let line = || match wire::progress(token) {
        // Before and between the stages that count.
        (_, 0) => "Checking".into(),
        (done, due) => format!("{verb} {done} of {due} {things}"),
    };
    showing(line, || work(token))
}

/// Keeps `line` on the screen while `work` runs.
pub(crate) fn showing<T: Send>(line: impl Fn() -> String, work: impl FnOnce() -> T + Send) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = scope.spawn(move || {
            // Its drop ends the wait below, after a panic too.
            let _running = running;
            work()
        });
        let mut wait = QUIET_START;
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            status(&line());
            wait = REDRAW;
        }
        if wait == REDRAW {
            status("");
        }
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
