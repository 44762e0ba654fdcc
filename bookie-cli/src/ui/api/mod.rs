//! What the page can ask for. These routes are the page's own, and change with it.

mod dream;
mod note;
mod preview;
mod providers;

use bookie_core::wire::answer;
use bookie_core::{Error, ErrorCode, ForgetRequest, RecordId, RememberRequest, Result, SearchRequest, wire};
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
    match operation {
        "search" => answer(request, |request: SearchRequest| opened.search(request)),
        "note" => answer(request, |request| note::view(&opened, request)),
        "forget" => answer(request, |request: ForgetRequest| opened.forget(request)),
        "restore" => answer(request, |request: RecordId| opened.restore(request)),
        "handoffs" => wire::encode(&note::handoffs(&opened)?),
        "remember" => answer(request, |request: RememberRequest| memory()?.remember(request)),
        "sessions" => wire::encode(&memory()?.sessions()?),
        "choices" => wire::encode(&memory()?.choices()?),
        "answer" => answer(request, |request| memory()?.answer(request)),
        "dream" => wire::encode(&dream::view(memory()?)?),
        "undoDream" => wire::encode(&memory()?.undo_dream()?),
        "preview" => answer(request, |request| preview::view(memory()?, request)),
        "status" => wire::encode(&settings.status()?),
        "config" => wire::encode(&settings.config()?),
        "editConfig" => answer(request, |request| settings.edit_config(request)),
        "consent" => answer(request, |request| settings.consent(request)),
        "allow" => answer(request, |request| settings.allow(request)),
        "saveProvider" => answer(request, |request| providers::save(settings, request)),
        "testModel" => answer(request, |request| providers::test(settings, request)),
        _ => Err(Error::new(ErrorCode::NotFound, "the viewer has no such operation")),
    }
}
