//! The operations of [`Vault`].

use bookie_core::wire::answer;
use bookie_core::{ForgetRequest, RecordId, SearchRequest, Vault, VaultOptions, compat, wire};
use napi::bindgen_prelude::AsyncTask;
use napi_derive::napi;

use crate::export::NativeExport;
use crate::job::{Job, NativeCancelToken, guard, unknown};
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
        Job::spawn(move || match operation.as_str() {
            "search" => answer(&request, |request: SearchRequest| vault.search(request)),
            "read" => answer(&request, |request: RecordId| vault.read(request)),
            "forget" => answer(&request, |request: ForgetRequest| vault.forget(request)),
            "restore" => answer(&request, |request: RecordId| vault.restore(request)),
            "validate" => answer(&request, |request| vault.validate(request)),
            "doctor" => answer(&request, |request| vault.doctor(request)),
            "create" => answer(&request, |request| vault.create(request)),
            "amend" => answer(&request, |request| vault.amend(request)),
            "captureEvidence" => answer(&request, |request| vault.capture_evidence(request)),
            "prepareCheckpoint" => answer(&request, |request| vault.prepare_checkpoint(request)),
            "add" => answer(&request, |request| vault.add(request)),
            "draft" => answer(&request, |request| vault.draft(request)),
            "relate" => answer(&request, |request| vault.relate(request)),
            "supersede" => answer(&request, |request| vault.supersede(request)),
            "writeTarget" => answer(&request, |wire::WriteTargetRequest { path }| vault.write_target(&path)),
            "linkHandoff" => answer(&request, |request| vault.link_handoff(request)),
            "handoffs" => answer(&request, |request| vault.handoffs(request)),
            "reviewHandoff" => answer(&request, |request| vault.review_handoff(request)),
            other => {
                let name = other.strip_prefix("compat.").ok_or_else(|| unknown(other))?;
                wire::encode(&compat::recall(&vault, name, &request)?)
            }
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
