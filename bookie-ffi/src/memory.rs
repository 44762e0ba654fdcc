//! The functions of [`Memory`].

use std::ffi::c_char;

use bookie_core::{
    CancelToken, ForgetRequest, Memory, MemoryOptions, RecordId, RememberRequest, ResolveModelRequest, RewriteRequest,
    SearchRequest,
};

use crate::boundary::{Handle, call, compute, free, inspect, open, run};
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

/// Reads one note in full. `RecordId` in, `WholeRecord` out.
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

/// Takes a note out of recall. With `erase`, removes its text for good. `ForgetRequest` in, `Controlled` out.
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

/// The questions that wait for the owner. `Choices` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_choices(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::choices) }
}

/// Records the owner's answer. Call it only for what a person chose. `AnswerRequest` in, `Saved` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_answer(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::answer) }
}

/// Adds a line to today's journal. `JournalRequest` in, `Journaled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_journal(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::journal) }
}

/// Replaces the text of `MEMORY.md`. `RewriteRequest` in, `Rewritten` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_rewrite(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: RewriteRequest| memory.rewrite(request)) }
}

/// How the memory is doing, and when a dream is due. `MemoryStatus` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_status(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::status) }
}

/// What an undo would take back. `LastDream` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_last_dream(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::last_dream) }
}

/// Puts the memory back as it was before the last dream. `Undone` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_undo_dream(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::undo_dream) }
}

/// Gives a session the owner's title. No model replaces it. `RenameSessionRequest` in, `TitleEvent` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_rename_session(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::rename_session) }
}

/// The sessions that have a title or another event. `Sessions` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_sessions(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::sessions) }
}

/// Reads the configuration. `Config` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_config(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::config) }
}

/// This memory's settings, even when a provider or a model is configured wrongly. `Settings` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_settings(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::settings) }
}

/// Changes `config.toml`, and keeps its comments. `EditConfigRequest` in, `Config` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_edit_config(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::edit_config) }
}

/// A configured model, with its key. `ResolveModelRequest` in, `ResolvedModel` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_resolve_model(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, |memory, request: ResolveModelRequest| memory.resolve_model(request)) }
}

/// The auxiliary model, if it has a key and the owner has allowed it. `ResolvedModel` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_auxiliary_model(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::auxiliary_model) }
}

/// Stores the owner's consent, for every memory of the home. `AllowRequest` in, `Consent` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_allow(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::allow) }
}

/// What the stored consent says about a model. `ConsentRequest` in, `ConsentAnswer` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_consent(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::consent) }
}

/// The memories of a home. `ListRequest` in, `Memories` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_list(request: *const c_char, out: *mut *mut c_char) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { compute(request, out, Memory::list) }
}

/// Makes this folder and another use one memory. `LinkRequest` in, `Linked` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_link(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::link) }
}

/// The nearest other memory that this folder could share. `RelatedMemory` or JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_related(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::related) }
}

/// Stores the owner's answer about that memory, and links on a yes. `ShareRelatedRequest` in, `RelatedMemory` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_share_related(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::share_related) }
}

/// Brings notes in from a path. `ImportRequest` in, `Imported` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_import(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::import) }
}

/// Says what is wrong and how to mend it. A problem is a result, not a failure. `DoctorRequest` in, `Checkup` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_doctor(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { call(memory, request, cancel, out, Memory::doctor) }
}

/// Deletes all files of a memory that was opened by key. The handle must still be freed. JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_destroy(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { run(memory, cancel, out, Memory::destroy) }
}
