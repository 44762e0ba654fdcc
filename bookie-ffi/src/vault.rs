//! The functions of [`Vault`].

use std::ffi::c_char;

use bookie_core::{
    CancelToken, CheckpointMetadataRequest, ForgetRequest, InitOptions, RecordId, SearchRequest, Vault, VaultOptions,
    checkpoint_metadata,
};

use crate::boundary::{Handle, call, compute, free, inspect, open};
use crate::{BookieCancelToken, BookieStatus};

/// The owner's full access to a vault.
pub struct BookieVault(Vault);

impl Handle for BookieVault {
    type Core = Vault;

    fn core(&self, cancel: &CancelToken) -> Vault {
        self.0.with_cancel(cancel)
    }
}

/// Opens a vault from `VaultOptions`. `*vault` is NULL on failure; release it with `bookie_vault_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_open(
    options: *const c_char,
    vault: *mut *mut BookieVault,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { open(options, vault, out, |options: VaultOptions| Vault::open(options).map(BookieVault)) }
}

/// Starts a vault from `InitOptions`, and opens it as `bookie_vault_open` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_init(
    options: *const c_char,
    vault: *mut *mut BookieVault,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { open(options, vault, out, |options: InitOptions| Vault::init(options).map(BookieVault)) }
}

/// Makes later calls fail with `closed`. Safe while other threads use the handle, which must still be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_close(vault: *const BookieVault) {
    // SAFETY: the header's contract.
    unsafe { inspect(vault, std::ptr::null_mut(), |vault| vault.0.close()) };
}

/// Releases the handle, closed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_free(vault: *mut BookieVault) {
    // SAFETY: the header's contract.
    unsafe { free(vault) }
}

/// The vault's folder, as a JSON string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_root(vault: *const BookieVault, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { inspect(vault, out, |vault| vault.0.root().to_owned()) }
}

/// Finds records. `SearchRequest` in, `SearchResult` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_search(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, |vault, request: SearchRequest| vault.search(request)) }
}

/// Reads one record in full. `RecordId` in, `WholeRecord` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_read(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, |vault, request: RecordId| vault.read(request)) }
}

/// Takes a record out of recall and keeps its file. `ForgetRequest` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_forget(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, |vault, request: ForgetRequest| vault.forget(request)) }
}

/// Brings a forgotten record back. `RecordId` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_restore(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, |vault, request: RecordId| vault.restore(request)) }
}

/// Checks every file. An invalid vault is a result, not a failure. `ValidateRequest` in, `Validation` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_validate(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::validate) }
}

/// Says what is wrong and how to mend it. A problem is a result, not a failure. `DoctorRequest` in, `Checkup` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_doctor(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::doctor) }
}

/// Writes a new record. `CreateRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_create(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::create) }
}

/// Changes a record, and keeps the bytes that the edits do not name. `AmendRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_amend(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::amend) }
}

/// Copies a file into the vault and writes its record. `CaptureEvidenceRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_capture_evidence(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::capture_evidence) }
}

/// Checks a checkpoint and writes nothing. `CheckpointRequest` in, `PreparedCheckpoint` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_prepare_checkpoint(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::prepare_checkpoint) }
}

/// Prepares a checkpoint and writes it. `CheckpointRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_checkpoint(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::checkpoint) }
}

/// Writes a record from a type and a title. `AddRequest` in, `Added` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_add(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::add) }
}

/// The record that `bookie_vault_add` would write. `AddRequest` in, `CreateRequest` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_draft(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::draft) }
}

/// Adds a relation and any inverse. `RelateRequest` in, `RelationsChanged` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_relate(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::relate) }
}

/// Replaces one Decision with another. `SupersedeRequest` in, `RelationsChanged` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_supersede(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::supersede) }
}

/// The absolute path that a write would change, for a host that queues writes. `WriteTargetRequest` in, a JSON string out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_write_target(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        call(vault, request, cancel, out, |vault, bookie_core::wire::WriteTargetRequest { path }| {
            vault.write_target(&path)
        })
    }
}

/// Makes a checkpoint's UID and times. `CheckpointMetadataRequest` in, `CheckpointMetadata` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_checkpoint_metadata(request: *const c_char, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { compute(request, out, |request: CheckpointMetadataRequest| checkpoint_metadata(request)) }
}

/// Links a finished result to its task. `LinkHandoffRequest` in, `LinkedHandoff` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_link_handoff(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::link_handoff) }
}

/// Lists the results that are ready for review. `HandoffsRequest` in, `Handoffs` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_handoffs(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::handoffs) }
}

/// Checks a result's text against its link, and approves nothing. `ReviewHandoffRequest` in, `Review` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_review_handoff(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(vault, request, cancel, out, Vault::review_handoff) }
}
