//! The functions of [`Vault`].

use std::ffi::c_char;

use bookie_core::{CancelToken, ForgetRequest, RecordId, SearchRequest, Vault, VaultOptions};

use crate::boundary::{Handle, call, free, inspect, open};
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

/// Reads one record in full. `RecordId` in, `Record` out.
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
