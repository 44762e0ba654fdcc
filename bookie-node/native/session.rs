//! The operations of [`Session`].

use bookie_core::wire::{answer, unknown};
use bookie_core::{BriefRequest, ConversationEvent, FinishedReply, ReplayRequest, Session, TitleRequest, wire};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;
use serde::Deserialize;

use crate::job::{Job, NativeCancelToken, guard};

#[derive(Deserialize)]
struct ToolCall {
    name: String,
    /// JSON text, for the core to parse.
    arguments: String,
}

/// One model's guarded access.
#[napi]
pub struct NativeSession {
    pub(crate) session: Session,
}

#[napi]
impl NativeSession {
    /// Runs the named operation on a JSON request, and resolves to JSON.
    #[napi]
    pub fn call(&self, operation: String, request: String, cancel: &NativeCancelToken) -> AsyncTask<Job<String>> {
        let session = self.session.with_cancel(&cancel.token);
        Job::spawn(move || wire::dispatch(&session, &operation, &request))
    }

    /// As `call`, for an operation whose result is for the model at `destination`.
    #[napi]
    pub fn disclose(
        &self,
        operation: String,
        request: String,
        destination: String,
        cancel: &NativeCancelToken,
    ) -> AsyncTask<Job<String>> {
        let session = self.session.with_cancel(&cancel.token);
        Job::spawn(move || {
            let to = &wire::destination(&destination);
            match operation.as_str() {
                "call" => answer(&request, |ToolCall { name, arguments }| Ok(session.call(&name, arguments, to))),
                other => wire::disclose(&session, other, &request, to),
            }
        })
    }

    /// As `disclose`, with the request's message beside its JSON, which takes neither any size nor half a pair.
    #[napi]
    pub fn disclose_about(
        &self,
        operation: String,
        message: String,
        request: String,
        destination: String,
        cancel: &NativeCancelToken,
    ) -> AsyncTask<Job<String>> {
        let session = self.session.with_cancel(&cancel.token);
        Job::spawn(move || {
            let to = &wire::destination(&destination);
            match operation.as_str() {
                "brief" => answer(&request, |mut request: BriefRequest| {
                    request.prompt = message;
                    session.brief(request, to)
                }),
                "observe" => answer(&request, |mut event: ConversationEvent| {
                    event.prompt = message;
                    Ok(session.observe(event, to))
                }),
                "finishReply" => answer(&request, |mut reply: FinishedReply| {
                    reply.text = message;
                    Ok(session.finish_reply(reply, to))
                }),
                "requestTitle" => answer(&request, |mut request: TitleRequest| {
                    request.message = message;
                    Ok(session.request_title(request, to))
                }),
                other => Err(unknown(other)),
            }
        })
    }

    /// Takes the texts as they are, because a conversation may be longer than any JSON request.
    #[napi]
    pub fn replay(
        &self,
        texts: Vec<String>,
        destination: String,
        cancel: &NativeCancelToken,
    ) -> AsyncTask<Job<String>> {
        let session = self.session.with_cancel(&cancel.token);
        Job::spawn(move || wire::encode(&session.replay(ReplayRequest::new(texts), &wire::destination(&destination))))
    }

    /// The named property, as JSON. None of them needs the disk.
    #[napi]
    pub fn get(&self, property: String) -> napi::Result<String> {
        guard(|| match property.as_str() {
            "instructions" => wire::encode(&self.session.instructions()),
            "tools" => wire::encode(&self.session.tools()),
            "status" => wire::encode(&self.session.status()),
            other => Err(unknown(other)),
        })
    }

    /// Ends one permission, or both.
    #[napi]
    pub fn revoke(&self, only: Option<String>) -> napi::Result<()> {
        guard(|| {
            match only {
                Some(name) => self.session.revoke_only(wire::permission(&name)?),
                None => self.session.revoke(),
            }
            Ok(())
        })
    }
}
