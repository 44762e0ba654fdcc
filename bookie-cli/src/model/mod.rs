//! Calls a configured model, or fetches one. Only this folder sends anything to another machine, or hands it to a
//! program that does.

mod api;
pub(crate) mod catalog;
pub(crate) mod command;
mod http;
#[cfg(feature = "meaning")]
pub(crate) mod hub;
mod trouble;

use std::time::Duration;

use bookie_core::{ModelRequest, ResolvedModel};

/// The model's text, or why there is none. It blocks, so it cannot be called from an async task.
///
/// The reason gets stored and shown, so it never quotes the answer, which may repeat the key or the request.
pub(crate) fn ask(model: &ResolvedModel, request: &ModelRequest, timeout: Duration) -> Result<String, String> {
    match model.command.as_deref() {
        Some([program, args @ ..]) => {
            command::run(program, args, &format!("{}\n\n{}", request.system(), request.prompt()), timeout)
        }
        _ => api::ask(model, request, timeout),
    }
}

fn timed_out(timeout: Duration) -> String {
    format!("timed out after {} s", timeout.as_secs())
}
