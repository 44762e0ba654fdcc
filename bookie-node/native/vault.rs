//! The operations of [`Vault`].

use bookie_core::{Vault, VaultOptions, compat, wire};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;

use crate::export::NativeExport;
use crate::job::{Job, NativeCancelToken, guard};
use crate::session::NativeSession;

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

    /// Starts a vault from JSON options.
    #[napi]
    pub fn init(options: String) -> AsyncTask<Job<NativeVault>> {
        Job::spawn(move || Ok(Self { vault: Vault::init(wire::decode(&options)?)? }))
    }

    /// Runs every check of an export, and resolves to its cursor.
    #[napi]
    pub fn export(&self, request: String, cancel: &NativeCancelToken) -> AsyncTask<Job<NativeExport>> {
        let vault = self.vault.with_cancel(&cancel.token);
        Job::spawn(move || Ok(vault.export(wire::decode(&request)?)?.into()))
    }

    /// Opens a session from JSON options.
    #[napi]
    pub fn session(&self, options: String, cancel: &NativeCancelToken) -> AsyncTask<Job<NativeSession>> {
        let vault = self.vault.with_cancel(&cancel.token);
        Job::spawn(move || Ok(NativeSession { session: vault.session(wire::decode(&options)?)? }))
    }

    /// Runs the named operation on a JSON request, and resolves to JSON.
    #[napi]
    pub fn call(&self, operation: String, request: String, cancel: &NativeCancelToken) -> AsyncTask<Job<String>> {
        let vault = self.vault.with_cancel(&cancel.token);
        Job::spawn(move || match operation.strip_prefix("compat.") {
            Some(name) => wire::encode(&compat::recall(&vault, name, &request)?),
            None => wire::dispatch(&vault, &operation, &request),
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
