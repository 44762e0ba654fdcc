//! The functions of [`Memory`].

use std::ffi::c_char;

use bookie_core::{CancelToken, ForgetRequest, Memory, MemoryOptions, RecordId, RememberRequest, SearchRequest};

use crate::boundary::{Handle, call, free, inspect, open};
use crate::{BookieCancelToken, BookieStatus};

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

/// Saves a note. `RememberRequest` in, `Saved` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_remember(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: RememberRequest| memory.remember(request)) }
}

/// Finds notes. `SearchRequest` in, `SearchResult` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_search(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: SearchRequest| memory.search(request)) }
}

/// Reads one note in full. `RecordId` in, `Record` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_read(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: RecordId| memory.read(request)) }
}

/// Takes a note out of recall and keeps its file. `ForgetRequest` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_forget(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: ForgetRequest| memory.forget(request)) }
}

/// Brings a forgotten note back. `RecordId` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_restore(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: RecordId| memory.restore(request)) }
}
