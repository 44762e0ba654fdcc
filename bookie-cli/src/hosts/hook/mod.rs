//! Passes a host's event to the core, and the core's text back. Whatever goes wrong, the host gets silence, in time.

mod caller;
mod event;
mod gemini;
mod payload;
mod reply;
mod tools;

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{panic, process, thread};

use bookie_core::{
    Briefing, Capture, ConversationEvent, Destination, Error, ErrorCode, HostAbilities, Memory, MemoryOptions, Result,
    SessionOptions, wire,
};
use serde_json::Value;

pub(crate) use self::caller::Caller;
use self::event::Event;
use self::payload::Payload;
use super::Host;
use super::activity::Work;
use crate::model::command;

/// Hosts are told to wait 10 seconds.
const PATIENCE: Duration = Duration::from_secs(3);
/// A start may have to build the index.
const PATIENCE_AT_START: Duration = Duration::from_secs(8);
/// Claude Code and Codex cut a text of more than about 10,000 characters.
const MAX_TEXT_BYTES: usize = 9_000;

pub(crate) fn run(caller: Caller) {
    // A panic's text may quote a note, and hosts log standard error.
    panic::set_hook(Box::new(|_| ()));
    let _ = wire::catch_panic(|| {
        let host = caller.host().filter(|_| !command::is_inside());
        let outcome = watch(host).and_then(|starting| {
            // A host that is still writing the event would report a broken pipe.
            let drain = || io::copy(&mut io::stdin(), &mut io::sink()).map(|_| false).or(Ok(false));
            wire::catch_panic(|| host.map_or_else(drain, |host| answer(host, &starting)))
                .map_err(|cause| cause.to_string())
        });
        match (host, outcome) {
            (Some(host), Ok(false)) => host.note_idle_run(Work::Hook),
            (Some(host), outcome) => host.note_run(Work::Hook, outcome.err()),
            (None, _) => {}
        }
        Ok(())
    });
}

/// Leaves `cause` for `status`, and does nothing else.
pub(crate) fn refuse(caller: Caller, cause: &str) {
    if let Some(host) = caller.host() {
        host.note_run(Work::Hook, Some(cause.to_owned()));
    }
}

/// Ends the process if the sender is not dropped in time. The core's files survive that as they do a kill. A message
/// says that this is a start.
///
/// The work stays on the main thread, whose heap grows in far fewer steps.
fn watch(host: Option<Host>) -> Result<Sender<()>, String> {
    let (began, (sender, starting)) = (Instant::now(), mpsc::channel());
    let watcher = move || {
        let mut patience = PATIENCE;
        loop {
            match starting.recv_timeout(patience.saturating_sub(began.elapsed())) {
                Ok(()) => patience = PATIENCE_AT_START,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        let cause = format!("gave up after {} seconds", patience.as_secs());
        host.into_iter().for_each(|host| host.note_run(Work::Hook, Some(cause.clone())));
        process::exit(0);
    };
    thread::Builder::new().spawn(watcher).map(|_| sender).map_err(|cause| format!("cannot start: {cause}"))
}

/// Returns whether it has shown that recall works.
fn answer(host: Host, starting: &Sender<()>) -> Result<bool> {
    let payload = Payload::read(io::stdin())?;
    let Some(event) = Event::of(host, &payload)? else { return Ok(false) };
    if event.may_open(host) {
        let _ = starting.send(());
    }
    let memory = Memory::open(MemoryOptions::folder(&event.project))?;
    let observe = |conversation: &str, steps: &[ConversationEvent]| {
        let destination = Destination::opaque("bookie hook");
        // No host says which provider it uses, so the class is named, and no stored mark can add `local`.
        let options = SessionOptions::new(&destination)
            .classes(["internal"])
            .capture(Capture::default().summaries(true))
            .host(HostAbilities::default().name(host.name()).wraps_text(true).max_text_bytes(MAX_TEXT_BYTES))
            .session_id(conversation)
            .keep_conversation(true)
            .cwd(&event.cwd);
        let session = memory.session(options)?;
        let mut briefing = Briefing::default();
        for step in steps {
            briefing = session.observe(step.clone(), &destination);
        }
        match session.status().last_failure {
            Some(cause) if briefing.text().is_empty() => Err(cause),
            cause => Ok((briefing, cause)),
        }
    };
    // The parent goes first, so that no wait comes between a text's release and its printing.
    let of_parent = event.for_parent().map(|(parent, step)| observe(parent, &[step]));
    let (briefing, cause) = observe(&event.conversation, &event.steps)?;
    reply::to(host, &payload.hook_event_name, &briefing).as_ref().map(print).transpose()?;
    of_parent.transpose()?;
    cause.map_or(Ok(event.recalls()), Err)
}

fn print(reply: &Value) -> Result<()> {
    io::stdout()
        .write_all(format!("{reply}\n").as_bytes())
        .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot answer the host: {cause}")))
}
