//! The functions of [`Memory`] that are not generated.

use std::ffi::c_char;

use bookie_core::{CancelToken, Memory, MemoryOptions};

use crate::BookieStatus;
use crate::boundary::{Handle, compute, free, inspect, open};

/// The private memory of one folder or key.
pub struct BookieMemory(Memory);

impl Handle for BookieMemory {
    type Core = Memory;

    fn core(&self, cancel: &CancelToken) -> Memory {
        self.0.with_cancel(cancel)
    }
}

/// Opens a memory from `MemoryOptions`. `*memory` is NULL on failure; release it with `bookie_memory_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_open(
    options: *const c_char,
    memory: *mut *mut BookieMemory,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { open(options, memory, out, |options: MemoryOptions| Memory::open(options).map(BookieMemory)) }
}

/// Makes later calls fail with `closed`. Safe while other threads use the handle, which must still be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_close(memory: *const BookieMemory) {
    // SAFETY: the header's contract.
    unsafe { inspect(memory, std::ptr::null_mut(), |memory| memory.0.close()) };
}

/// Releases the handle, closed or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_free(memory: *mut BookieMemory) {
    // SAFETY: the header's contract.
    unsafe { free(memory) }
}

/// The folder that holds the notes, as a JSON string, or JSON `null` until the first save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_vault_path(memory: *const BookieMemory, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { inspect(memory, out, |memory| memory.0.vault_path()) }
}

/// The memories of a home. `ListRequest` in, `Memories` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_list(request: *const c_char, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { compute(request, out, Memory::list) }
}
