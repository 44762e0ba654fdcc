//! Dreams when the memory says that one is due, on a thread that neither a call nor the exit waits for.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use bookie_core::{Memory, Result};
use jiff::Timestamp;

use super::dream_report;
use super::idle_sync::IdleSync;
use crate::dreaming::{self, DEFAULT_TIMEOUT_SECONDS, Ending};
use crate::hosts::Host;
use crate::output::tell;

/// Keeps a dream that stays due from being retried in a loop.
const PAUSE_AFTER_ATTEMPT: Duration = Duration::from_secs(60);
/// Another process may add an entry or a model, and a timer does not count the time that the machine sleeps.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// A look reads the whole catalog, so a burst of calls shares one.
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(250);

pub(super) struct IdleDream {
    wake: SyncSender<()>,
    client: Arc<OnceLock<Host>>,
}

#[derive(Clone, PartialEq)]
enum Outcome {
    Dreamed,
    Failed(String),
    /// In any host: there is no model, or the memory cannot be read. `status` finds that by itself.
    Impossible(String),
}

impl IdleDream {
    pub(super) fn start(memory: Memory, sync: IdleSync) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let client = Arc::default();
        let started = Self { wake, client: Arc::clone(&client) };
        thread::spawn(move || watch(&memory, &sync, &woken, &client));
        started
    }

    /// The first dream may be over before the client has said who it is.
    pub(super) fn serve(&self, client_name: &str) {
        if dream_report::host_named(client_name).is_some_and(|host| self.client.set(host).is_ok()) {
            self.reschedule();
        }
    }

    /// A call may have changed when the dream is due.
    pub(super) fn reschedule(&self) {
        // A full channel holds a wake-up already.
        let _ = self.wake.try_send(());
    }
}

fn watch(memory: &Memory, sync: &IdleSync, woken: &Receiver<()>, client: &OnceLock<Host>) {
    let (mut last, mut unreported) = (None, None);
    let report =
        |unreported: &mut Option<Outcome>| match client.get().and_then(|&host| Some((host, unreported.take()?))) {
            Some((host, Outcome::Dreamed)) => dream_report::leave(host, None),
            Some((host, Outcome::Failed(cause))) => dream_report::leave(host, Some(cause)),
            Some((_, Outcome::Impossible(_))) | None => {}
        };
    loop {
        let (wait, outcome) = dream_if_due(memory, sync)
            .unwrap_or_else(|cause| (PAUSE_AFTER_ATTEMPT, Some(Outcome::Failed(cause.to_string()))));
        // A success always counts, because another server of this host may have failed since.
        if outcome.is_some() && (outcome != last || outcome == Some(Outcome::Dreamed)) {
            if let Some(Outcome::Failed(cause) | Outcome::Impossible(cause)) = &outcome {
                tell(&format!("no dream: {cause}"));
            }
            (last, unreported) = (outcome.clone(), outcome);
        }
        report(&mut unreported);
        if woken.recv_timeout(wait.min(LONGEST_WAIT)) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
        report(&mut unreported);
        thread::sleep(PAUSE_BETWEEN_LOOKS);
    }
}

/// How long to wait before looking again, and what came of this look.
fn dream_if_due(memory: &Memory, sync: &IdleSync) -> Result<(Duration, Option<Outcome>)> {
    let status = match memory.status() {
        Ok(status) => status,
        Err(cause) => return Ok((Duration::MAX, Some(Outcome::Impossible(cause.to_string())))),
    };
    let Some(due_at) = status.dream.due_at.and_then(|at| at.parse::<Timestamp>().ok()) else {
        return Ok((Duration::MAX, None));
    };
    // Said before the dream is due, because the client may be gone by then.
    if let Some(problem) = status.auxiliary_problem {
        let has_model = memory.config().map_or(true, |config| !config.available_models.is_empty());
        let outcome = if has_model { Outcome::Failed(problem) } else { Outcome::Impossible(problem) };
        return Ok((Duration::MAX, Some(outcome)));
    }
    if let Ok(wait) = Duration::try_from(due_at.duration_since(Timestamp::now())) {
        return Ok((wait, None));
    }
    // Another machine may have dreamed the same entries, or be about to.
    sync.now();
    let report = dreaming::dream(memory, true, Duration::from_secs(DEFAULT_TIMEOUT_SECONDS))?;
    sync.soon();
    let outcome = match report.status {
        Ending::Applied => Some(Outcome::Dreamed),
        Ending::Failed => report.reason.map(Outcome::Failed),
        Ending::Skipped => None,
    };
    Ok((PAUSE_AFTER_ATTEMPT, outcome))
}
