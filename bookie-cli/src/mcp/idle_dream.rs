//! Dreams when the memory says that one is due, on a thread that neither a call nor the exit waits for.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use bookie_core::{Memory, Result};
use jiff::Timestamp;

use crate::dreaming::{self, DEFAULT_TIMEOUT_SECONDS, Ending};
use crate::output::tell;

/// Keeps a dream that stays due from being retried in a loop.
const PAUSE_AFTER_ATTEMPT: Duration = Duration::from_secs(60);

pub(super) struct IdleDream {
    wake: SyncSender<()>,
}

impl IdleDream {
    pub(super) fn start(memory: Memory) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        thread::spawn(move || watch(&memory, &woken));
        Self { wake }
    }

    /// A call may have changed when the dream is due.
    pub(super) fn reschedule(&self) {
        // A full channel holds a wake-up already.
        let _ = self.wake.try_send(());
    }
}

fn watch(memory: &Memory, woken: &Receiver<()>) {
    let mut told = None;
    loop {
        let (wait, problem) = dream_if_due(memory).unwrap_or_else(|cause| (Duration::MAX, Some(cause.to_string())));
        if let Some(problem) = problem.filter(|problem| Some(problem) != told.as_ref()) {
            tell(&format!("no dream: {problem}"));
            told = Some(problem);
        }
        if woken.recv_timeout(wait) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}

/// How long to wait before looking again, and why a dream failed.
fn dream_if_due(memory: &Memory) -> Result<(Duration, Option<String>)> {
    let Some(due_at) = memory.status()?.dream.due_at.and_then(|at| at.parse::<Timestamp>().ok()) else {
        return Ok((Duration::MAX, None));
    };
    if let Ok(wait) = Duration::try_from(due_at.duration_since(Timestamp::now())) {
        return Ok((wait, None));
    }
    let report = dreaming::dream(memory, true, Duration::from_secs(DEFAULT_TIMEOUT_SECONDS))?;
    Ok((PAUSE_AFTER_ATTEMPT, report.reason.filter(|_| report.status == Ending::Failed)))
}
