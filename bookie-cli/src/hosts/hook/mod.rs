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
use std::{panic, thread};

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
/// A main thread's usual size, which the core is used to.
const STACK_BYTES: usize = 8 << 20;

enum Progress<T> {
    Starting,
    Done(Result<T>),
}

pub(crate) fn run(caller: Caller) {
    // A panic's text may quote a note, and hosts log standard error.
    panic::set_hook(Box::new(|_| ()));
    let _ = wire::catch_panic(|| {
        match caller.host().filter(|_| !command::is_inside()) {
            Some(host) => match watch(move |progress| answer(host, progress)) {
                Ok(false) => host.note_idle_run(Work::Hook),
                outcome => host.note_run(Work::Hook, outcome.err()),
            },
            // A host that is still writing the event would report a broken pipe.
            None => drop(watch(|_| io::copy(&mut io::stdin(), &mut io::sink()).map(drop).or(Ok(())))),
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

/// Work that is late is abandoned, and ends with the process. The core's files survive that as they do a kill.
fn watch<T: Send + 'static>(
    work: impl FnOnce(&Sender<Progress<T>>) -> Result<T> + Send + 'static,
) -> Result<T, String> {
    let (began, mut patience) = (Instant::now(), PATIENCE);
    let (sender, progress) = mpsc::channel();
    let worker = move || drop(sender.send(Progress::Done(wire::catch_panic(|| work(&sender)))));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(worker).map_err(|cause| format!("cannot start: {cause}"))?;
    loop {
        match progress.recv_timeout(patience.saturating_sub(began.elapsed())) {
            Ok(Progress::Starting) => patience = PATIENCE_AT_START,
            Ok(Progress::Done(result)) => return result.map_err(|cause| cause.to_string()),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                return Err(format!("gave up after {} seconds", patience.as_secs()));
            }
        }
    }
}

/// Returns whether it has shown that recall works.
fn answer(host: Host, progress: &Sender<Progress<bool>>) -> Result<bool> {
    let payload = Payload::read(io::stdin())?;
    let Some(event) = Event::of(host, &payload)? else { return Ok(false) };
    if event.may_open(host) {
        let _ = progress.send(Progress::Starting);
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
