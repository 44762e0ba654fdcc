//! The operations of [`Memory`].

use bookie_core::{Memory, MemoryOptions, wire};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;

use crate::job::{Job, NativeCancelToken, guard};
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
        Job::spawn(move || wire::answer(&request, Memory::list))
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
        Job::spawn(move || wire::dispatch(&memory, &operation, &request))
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
