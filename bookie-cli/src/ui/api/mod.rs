//! What the page can ask for. These routes are the page's own, and change with it.

mod dream;
mod listing;
mod note;
mod overview;
mod preview;
mod providers;

use std::time::Duration;

use bookie_core::wire::{answer, dispatch, viewer};
use bookie_core::{Error, ErrorCode, ForgetRequest, RecordId, Result, wire};
use serde::Deserialize;
use serde_json::Value;

use super::shelf::Shelf;
use crate::dreaming;
use crate::target::Opened;

#[derive(Deserialize)]
struct Call {
    /// The id of an entry of the shelf.
    memory: String,
    request: Value,
}

#[derive(Deserialize)]
struct Draft {
    text: String,
}

pub(super) fn operate(shelf: &Shelf, operation: &str, body: &str) -> Result<String> {
    let Call { memory, request } = wire::decode(body)?;
    if operation == "memories" {
        return wire::encode(&shelf.entries()?);
    }
    let opened = shelf.open(&memory)?;
    let memory = || match &opened {
        Opened::Memory(memory) => Ok(memory),
        Opened::Vault(_) => Err(Error::new(ErrorCode::InvalidInput, "only a folder's memory can do this")),
    };
    let settings = memory().unwrap_or(&shelf.home);
    let request = &request.to_string();
    // Each is named here, because the table also has what a page may not ask for, such as a model with its key.
    match operation {
        "search" => answer(request, |request| listing::notes(&opened, request)),
        "note" => answer(request, |request| note::view(&opened, request)),
        "forget" => answer(request, |request: ForgetRequest| opened.forget(request)),
        "restore" => answer(request, |request: RecordId| opened.restore(request)),
        "handoffs" => wire::encode(&note::handoffs(&opened)?),
        "question" => answer(request, |Draft { text }| Ok(viewer::question_in(&text))),
        "remember" | "edit" | "read" | "erasure" | "confirm" | "share" | "teams" | "answer" | "lines" | "about"
        | "privateNotes" | "sessions" | "activity" | "undoDream" => dispatch(memory()?, operation, request),
        "choices" => wire::encode(&listing::choices(memory()?)?),
        "review" => wire::encode(&listing::glimpsed(memory()?.review()?)),
        "overview" => wire::encode(&overview::view(memory()?)?),
        "dreamNow" => {
            wire::encode(&dreaming::dream(memory()?, false, Duration::from_secs(dreaming::DEFAULT_TIMEOUT_SECONDS))?)
        }
        "dream" => wire::encode(&dream::view(memory()?)?),
        "preview" => answer(request, |request| preview::view(memory()?, request)),
        "config" | "consent" | "allow" => dispatch(settings, operation, request),
        "settings" => wire::encode(&viewer::scoped_settings(settings)?),
        "editSettings" => answer(request, |request| viewer::edit_settings(settings, &request)),
        "setConfigAside" => wire::encode(&viewer::set_config_aside(settings)?),
        "editConfig" => answer(request, |request| providers::edit_config(settings, request)),
        "saveProvider" => answer(request, |request| providers::save(settings, request)),
        "testModel" => answer(request, |request| providers::test(settings, request)),
        _ => Err(Error::new(ErrorCode::NotFound, "the viewer has no such operation")),
    }
}
