//! The operations of [`Memory`].

use bookie_core::wire::answer;
use bookie_core::{
    ForgetRequest, Memory, MemoryOptions, RecordId, RememberRequest, ResolveModelRequest, RewriteRequest,
    SearchRequest, wire,
};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;

use crate::job::{Job, NativeCancelToken, guard, unknown};
use crate::session::NativeSession;

/// An open memory.
#[napi]
pub struct NativeMemory {
    memory: Memory,
}

#[napi]
impl NativeMemory {
    /// Opens a memory from JSON options.
    #[napi]
    pub fn open(options: String) -> AsyncTask<Job<NativeMemory>> {
        Job::spawn(move || Ok(Self { memory: Memory::open(wire::decode::<MemoryOptions>(&options)?)? }))
    }

    /// Lists a home's memories, as JSON.
    #[napi]
    pub fn list(request: String) -> AsyncTask<Job<String>> {
        Job::spawn(move || answer(&request, Memory::list))
    }

    /// Opens a session from JSON options.
    #[napi]
    pub fn session(&self, options: String, cancel: &NativeCancelToken) -> AsyncTask<Job<NativeSession>> {
        let memory = self.memory.with_cancel(&cancel.token);
        Job::spawn(move || Ok(NativeSession { session: memory.session(wire::decode(&options)?)? }))
    }

    /// Runs the named operation on a JSON request, and resolves to JSON.
    #[napi]
    pub fn call(&self, operation: String, request: String, cancel: &NativeCancelToken) -> AsyncTask<Job<String>> {
        let memory = self.memory.with_cancel(&cancel.token);
        Job::spawn(move || match operation.as_str() {
            "remember" => answer(&request, |request: RememberRequest| memory.remember(request)),
            "search" => answer(&request, |request: SearchRequest| memory.search(request)),
            "read" => answer(&request, |request: RecordId| memory.read(request)),
            "forget" => answer(&request, |request: ForgetRequest| memory.forget(request)),
            "restore" => answer(&request, |request: RecordId| memory.restore(request)),
            "choices" => wire::encode(&memory.choices()?),
            "answer" => answer(&request, |request| memory.answer(request)),
            "journal" => answer(&request, |request| memory.journal(request)),
            "rewrite" => answer(&request, |request: RewriteRequest| memory.rewrite(request)),
            "status" => wire::encode(&memory.status()?),
            "lastDream" => wire::encode(&memory.last_dream()?),
            "undoDream" => wire::encode(&memory.undo_dream()?),
            "renameSession" => answer(&request, |request| memory.rename_session(request)),
            "sessions" => wire::encode(&memory.sessions()?),
            "config" => wire::encode(&memory.config()?),
            "settings" => wire::encode(&memory.settings()?),
            "editConfig" => answer(&request, |request| memory.edit_config(request)),
            "resolveModel" => answer(&request, |request: ResolveModelRequest| memory.resolve_model(request)),
            "auxiliaryModel" => wire::encode(&memory.auxiliary_model()?),
            "allow" => answer(&request, |request| memory.allow(request)),
            "consent" => answer(&request, |request| memory.consent(request)),
            "link" => answer(&request, |request| memory.link(request)),
            "related" => wire::encode(&memory.related()?),
            "shareRelated" => answer(&request, |request| memory.share_related(request)),
            "import" => answer(&request, |request| memory.import(request)),
            "doctor" => answer(&request, |request| memory.doctor(request)),
            "destroy" => wire::encode(&memory.destroy()?),
            other => Err(unknown(other)),
        })
    }

    /// The vault's folder, as JSON.
    #[napi]
    pub fn vault_path(&self) -> napi::Result<String> {
        guard(|| wire::encode(&self.memory.vault_path()))
    }

    /// Makes later calls fail.
    #[napi]
    pub fn close(&self) -> napi::Result<()> {
        guard(|| {
            self.memory.close();
            Ok(())
        })
    }
}
