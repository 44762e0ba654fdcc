//! What the page can ask for. These routes are the page's own, and change with it.

mod dream;
mod note;
mod preview;
mod providers;

use bookie_core::wire::{answer, dispatch};
use bookie_core::{Error, ErrorCode, ForgetRequest, RecordId, Result, SearchRequest, wire};
use serde::Deserialize;
use serde_json::Value;

use super::shelf::Shelf;
use crate::target::Opened;

#[derive(Deserialize)]
struct Call {
    /// The id of an entry of the shelf.
    memory: String,
    request: Value,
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
        "search" => answer(request, |request: SearchRequest| opened.search(request)),
        "note" => answer(request, |request| note::view(&opened, request)),
        "forget" => answer(request, |request: ForgetRequest| opened.forget(request)),
        "restore" => answer(request, |request: RecordId| opened.restore(request)),
        "handoffs" => wire::encode(&note::handoffs(&opened)?),
        "remember" | "sessions" | "choices" | "answer" | "undoDream" => dispatch(memory()?, operation, request),
        "dream" => wire::encode(&dream::view(memory()?)?),
        "preview" => answer(request, |request| preview::view(memory()?, request)),
        "status" | "config" | "consent" | "allow" => dispatch(settings, operation, request),
        "editConfig" => answer(request, |request| providers::edit_config(settings, request)),
        "saveProvider" => answer(request, |request| providers::save(settings, request)),
        "testModel" => answer(request, |request| providers::test(settings, request)),
        _ => Err(Error::new(ErrorCode::NotFound, "the viewer has no such operation")),
    }
}
