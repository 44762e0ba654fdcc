//! The functions of [`Export`].

use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard};

use bookie_core::Export;

use crate::boundary::{free, inspect, open_from, pull};
use crate::{BookieCancelToken, BookieStatus, BookieVault};

/// An export that has passed every check. It may outlive its vault.
pub struct BookieExport(Mutex<Export>);

impl BookieExport {
    fn lock(&self) -> MutexGuard<'_, Export> {
        self.0.lock().expect("an earlier panic may have lost lines")
    }
}

/// Checks and starts an export from an `ExportRequest`. `*cursor` is NULL on failure; release it with
/// `bookie_export_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_export(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    cursor: *mut *mut BookieExport,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe {
        open_from(vault, request, cancel, cursor, out, |vault, request| Ok(BookieExport(vault.export(request)?.into())))
    }
}

/// What the export holds, as an `ExportSummary`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_export_summary(cursor: *const BookieExport, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { inspect(cursor, out, |cursor| cursor.lock().summary().clone()) }
}

/// Puts the exact bytes of the next whole lines in `*lines`; release them with `bookie_string_free`. `*lines` is NULL
/// after the last, and on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_export_next_chunk(
    cursor: *const BookieExport,
    lines: *mut *mut c_char,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { pull(cursor, lines, out, |cursor| cursor.lock().next_chunk()) }
}

/// Releases the export, read to its end or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_export_free(cursor: *mut BookieExport) {
    // SAFETY: the header's contract.
    unsafe { free(cursor) }
}
