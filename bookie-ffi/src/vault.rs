//! The functions of [`Vault`] that are not generated.

use std::ffi::c_char;

use bookie_core::{CancelToken, CheckpointMetadataRequest, InitOptions, Vault, VaultOptions, checkpoint_metadata};

use crate::BookieStatus;
use crate::boundary::{Handle, compute, free, inspect, open};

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

/// Makes a checkpoint's UID and times. `CheckpointMetadataRequest` in, `CheckpointMetadata` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_checkpoint_metadata(request: *const c_char, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { compute(request, out, |request: CheckpointMetadataRequest| checkpoint_metadata(request)) }
}
