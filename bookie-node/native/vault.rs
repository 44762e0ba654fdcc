//! The operations of [`Vault`].

use bookie_core::{ForgetRequest, RecordId, SearchRequest, Vault, VaultOptions, wire};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;

use crate::job::{Job, NativeCancelToken, answer, guard, unknown};

/// An open vault.
#[napi]
pub struct NativeVault {
    vault: Vault,
}

#[napi]
impl NativeVault {
    /// Opens a vault from JSON options.
    #[napi]
    pub fn open(options: String) -> AsyncTask<Job<NativeVault>> {
        Job::spawn(move || Ok(Self { vault: Vault::open(wire::decode::<VaultOptions>(&options)?)? }))
    }

    /// Runs the named operation on a JSON request, and resolves to JSON.
    #[napi]
    pub fn call(&self, operation: String, request: String, cancel: &NativeCancelToken) -> AsyncTask<Job<String>> {
        let vault = self.vault.with_cancel(&cancel.token);
        Job::spawn(move || match operation.as_str() {
            "search" => answer(&request, |request: SearchRequest| vault.search(request)),
            "read" => answer(&request, |request: RecordId| vault.read(request)),
            "forget" => answer(&request, |request: ForgetRequest| vault.forget(request)),
            "restore" => answer(&request, |request: RecordId| vault.restore(request)),
            other => Err(unknown(other)),
        })
    }

    /// The vault's folder, as JSON.
    #[napi]
    pub fn root(&self) -> napi::Result<String> {
        guard(|| wire::encode(&self.vault.root()))
    }

    /// Makes later calls fail.
    #[napi]
    pub fn close(&self) -> napi::Result<()> {
        guard(|| {
            self.vault.close();
            Ok(())
        })
    }
}
