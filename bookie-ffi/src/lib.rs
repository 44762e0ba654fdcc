//! The C ABI. Each function hands its pointers to [`boundary`], which alone reads and writes them.
//!
//! # Safety
//! All functions share the contract at the top of `include/bookie.h`: every pointer is NULL or valid for the call.
#![expect(clippy::missing_safety_doc, reason = "the contract is stated once, above")]

mod boundary;
mod cancel;
mod export;
mod lenient;
mod memory;
mod session;
mod status;
mod vault;

// Last, so that the header shows how to open a handle before what it can do.
#[rustfmt::skip]
mod operations;

use std::ffi::{CString, c_char};

pub use cancel::*;
pub use export::*;
pub use memory::*;
pub use operations::*;
pub use session::*;
pub use status::BookieStatus;
pub use vault::*;

/// The ABI version that this header describes. New functions and JSON fields do not raise it.
pub const BOOKIE_ABI_VERSION: u32 = 1;

/// The ABI version of the loaded library. Compare it with `BOOKIE_ABI_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn bookie_abi_version() -> u32 {
    BOOKIE_ABI_VERSION
}

/// Releases a string that Bookie returned. Its length must be unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_string_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: every string handed out comes from `CString::into_raw`.
        drop(unsafe { CString::from_raw(text) });
    }
}
