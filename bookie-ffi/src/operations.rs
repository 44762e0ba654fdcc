// Generated from bookie-core/src/wire/operations.rs by scripts/generate. Do not edit.

use std::ffi::c_char;

use crate::boundary::operate;
use crate::{BookieCancelToken, BookieMemory, BookieSession, BookieStatus, BookieVault};

/// Saves a note. Saving the same note again changes nothing.
/// `RememberRequest` in, `Saved` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_remember(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "remember", Some(request), None, cancel, out) }
}

/// Changes a note's text, title, question, pin, tags or class, or the text of a `MEMORY.md` or of one line.
/// `EditRequest` in, `Saved` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_edit(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "edit", Some(request), None, cancel, out) }
}

/// Finds the folder's notes, global notes and the teams' records: by rank, by exact text, or the most recent.
/// `SearchRequest` in, `SearchResult` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_search(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "search", Some(request), None, cancel, out) }
}

/// Searches the memories of all folders too, and names each hit's. Never for a model.
/// `SearchRequest` in, `SearchResult` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_search_all(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "searchAll", Some(request), None, cancel, out) }
}

/// Reads one note in full, by UID or path.
/// `RecordId` in, `WholeRecord` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_read(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "read", Some(request), None, cancel, out) }
}

/// The notes that have expired, or whose files have changed, moved or gone.
/// `SearchResult` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_review(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "review", None, None, cancel, out) }
}

/// Says that a note still holds, and anchors it to the code as it is now.
/// `ConfirmRequest` in, `Saved` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_confirm(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "confirm", Some(request), None, cancel, out) }
}

/// Takes a note or a line out of recall. With `erase`, removes its text for good.
/// `ForgetRequest` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_forget(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "forget", Some(request), None, cancel, out) }
}

/// Which notes an erase of this one would take, and which would keep their text.
/// `RecordId` in, `Erasure` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_erasure(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "erasure", Some(request), None, cancel, out) }
}

/// Brings a forgotten note or line back.
/// `RecordId` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_restore(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "restore", Some(request), None, cancel, out) }
}

/// Every journal entry and every line of `MEMORY.md`, each with the id by which it can be forgotten.
/// `Passages` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_lines(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "lines", None, None, cancel, out) }
}

/// Every note, version, entry and memory line that has all the words of a query. Never for a model.
/// `AboutRequest` in, `Passages` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_about(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "about", Some(request), None, cancel, out) }
}

/// The current `private` notes, which no search finds. Never for a model.
/// `Passages` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_private_notes(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "privateNotes", None, None, cancel, out) }
}

/// The questions that wait for the owner.
/// `Choices` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_choices(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "choices", None, None, cancel, out) }
}

/// Records the owner's answer. Call it only for what a person chose.
/// `AnswerRequest` in, `Saved` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_answer(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "answer", Some(request), None, cancel, out) }
}

/// Adds a line to today's journal.
/// `JournalRequest` in, `Journaled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_journal(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "journal", Some(request), None, cancel, out) }
}

/// Replaces the text of `MEMORY.md`.
/// `RewriteRequest` in, `Rewritten` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_rewrite(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "rewrite", Some(request), None, cancel, out) }
}

/// How the memory is doing, and when a dream is due.
/// `MemoryStatus` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_status(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "status", None, None, cancel, out) }
}

/// What an undo would take back. For the owner: it may hold `local` text.
/// `LastDream` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_last_dream(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "lastDream", None, None, cancel, out) }
}

/// Puts the memory back as it was before the last dream.
/// `Undone` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_undo_dream(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "undoDream", None, None, cancel, out) }
}

/// Gives a session the owner's title. No model replaces it.
/// `RenameSessionRequest` in, `TitleEvent` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_rename_session(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "renameSession", Some(request), None, cancel, out) }
}

/// The sessions that have a title or another event.
/// `Sessions` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_sessions(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "sessions", None, None, cancel, out) }
}

/// Which host was shown which notes and why, and what it saved. Never for a model.
/// `ActivityRequest` in, `Activity` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_activity(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "activity", Some(request), None, cancel, out) }
}

/// Reads the configuration.
/// `Config` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_config(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "config", None, None, cancel, out) }
}

/// This memory's settings, even when a provider or a model is configured wrongly.
/// `Settings` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_settings(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "settings", None, None, cancel, out) }
}

/// Changes `config.toml`, and keeps its comments.
/// `EditConfigRequest` in, `Config` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_edit_config(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "editConfig", Some(request), None, cancel, out) }
}

/// A configured model, with its key.
/// `ResolveModelRequest` in, `ResolvedModel` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_resolve_model(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "resolveModel", Some(request), None, cancel, out) }
}

/// The auxiliary model, if it has a key and the owner has allowed it.
/// `ResolvedModel` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_auxiliary_model(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "auxiliaryModel", None, None, cancel, out) }
}

/// Stores the owner's consent, for every memory of the home.
/// `AllowRequest` in, `Consent` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_allow(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "allow", Some(request), None, cancel, out) }
}

/// What the stored consent says about a model.
/// `ConsentRequest` in, `ConsentAnswer` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_consent(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "consent", Some(request), None, cancel, out) }
}

/// Turns recall by meaning on with the model in a folder, or off, for the whole home.
/// `MeaningRequest` in, `MeaningStatus` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_set_meaning(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "setMeaning", Some(request), None, cancel, out) }
}

/// Whether a model is turned on and runs, and how many notes wait for it.
/// `MeaningStatus` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_meaning_status(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "meaningStatus", None, None, cancel, out) }
}

/// Gives every note that waits its vectors, with the model that is turned on.
/// `EmbedRequest` in, `MeaningStatus` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_embed_notes(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "embedNotes", Some(request), None, cancel, out) }
}

/// Makes this folder and another use one memory. Sessions of the memory that moved must be opened again.
/// `LinkRequest` in, `Linked` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_link(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "link", Some(request), None, cancel, out) }
}

/// Ends a link. The notes stay with the folder whose memory it is.
/// `UnlinkRequest` in, `Unlinked` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_unlink(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "unlink", Some(request), None, cancel, out) }
}

/// Has a team's vault recalled with this memory. Call it only for what a person chose.
/// `AttachRequest` in, `Team` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_attach(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "attach", Some(request), None, cancel, out) }
}

/// Ends that. No file of the vault changes.
/// `DetachRequest` in, JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_detach(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "detach", Some(request), None, cancel, out) }
}

/// The attached vaults and what is wrong with them, and the project's other vaults.
/// `Teams` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_teams(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "teams", None, None, cancel, out) }
}

/// Copies a note into an attached vault, for the user to commit. Call it only for what a person chose.
/// `ShareRequest` in, `SharedNote` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_share(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "share", Some(request), None, cancel, out) }
}

/// The nearest other memory that this folder could share.
/// `RelatedMemory` or JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_related(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "related", None, None, cancel, out) }
}

/// Stores the owner's answer about that memory, and links on a yes.
/// `ShareRelatedRequest` in, `RelatedMemory` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_share_related(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "shareRelated", Some(request), None, cancel, out) }
}

/// Brings notes in from a path. Importing again brings what has changed there.
/// `ImportRequest` in, `Imported` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_import(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "import", Some(request), None, cancel, out) }
}

/// Brings in what agents and other tools keep about this project. A dry run lists it.
/// `ImportFoundRequest` in, `FoundImported` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_import_found(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "importFound", Some(request), None, cancel, out) }
}

/// Has this memory and the global notes synced through a folder. Call it only for what a person chose.
/// `EnrolRequest` in, `Enrolled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_enrol(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "enrol", Some(request), None, cancel, out) }
}

/// Stops syncing this memory. What was sent stays where it is.
/// `SyncRequest` in, `Unenrolled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_unenrol(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "unenrol", Some(request), None, cancel, out) }
}

/// Takes in what the other machines have put in that folder, and puts this one's changes there.
/// `SyncRequest` in, `Synced` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_sync(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "sync", Some(request), None, cancel, out) }
}

/// Says what is wrong and how to mend it. A problem is a result, not a failure.
/// `DoctorRequest` in, `Checkup` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_doctor(
    memory: *const BookieMemory,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "doctor", Some(request), None, cancel, out) }
}

/// Deletes all files of a memory that was opened by key. In C, the handle must still be freed.
/// JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_memory_destroy(
    memory: *const BookieMemory,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(memory, "destroy", None, None, cancel, out) }
}

/// Finds records: by rank, by exact text, or the most recent.
/// `SearchRequest` in, `SearchResult` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_search(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "search", Some(request), None, cancel, out) }
}

/// Reads one record in full, by UID or path.
/// `RecordId` in, `WholeRecord` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_read(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "read", Some(request), None, cancel, out) }
}

/// Takes a record out of recall and keeps its file.
/// `ForgetRequest` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_forget(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "forget", Some(request), None, cancel, out) }
}

/// Brings a forgotten record back.
/// `RecordId` in, `Controlled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_restore(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "restore", Some(request), None, cancel, out) }
}

/// Checks every file. An invalid vault is a result, not a failure.
/// `ValidateRequest` in, `Validation` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_validate(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "validate", Some(request), None, cancel, out) }
}

/// Says what is wrong and how to mend it. A problem is a result, not a failure.
/// `DoctorRequest` in, `Checkup` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_doctor(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "doctor", Some(request), None, cancel, out) }
}

/// Writes a new record.
/// `CreateRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_create(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "create", Some(request), None, cancel, out) }
}

/// Changes a record, and keeps the bytes that the edits do not name.
/// `AmendRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_amend(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "amend", Some(request), None, cancel, out) }
}

/// Copies a file into the vault and writes its record.
/// `CaptureEvidenceRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_capture_evidence(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "captureEvidence", Some(request), None, cancel, out) }
}

/// Checks a checkpoint and writes nothing.
/// `CheckpointRequest` in, `PreparedCheckpoint` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_prepare_checkpoint(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "prepareCheckpoint", Some(request), None, cancel, out) }
}

/// Prepares a checkpoint and writes it.
/// `CheckpointRequest` in, `Written` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_checkpoint(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "checkpoint", Some(request), None, cancel, out) }
}

/// Writes a record from a type and a title.
/// `AddRequest` in, `Added` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_add(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "add", Some(request), None, cancel, out) }
}

/// The record that `add` would write.
/// `AddRequest` in, `CreateRequest` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_draft(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "draft", Some(request), None, cancel, out) }
}

/// Adds a relation and any inverse.
/// `RelateRequest` in, `RelationsChanged` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_relate(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "relate", Some(request), None, cancel, out) }
}

/// Replaces one Decision with another.
/// `SupersedeRequest` in, `RelationsChanged` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_supersede(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "supersede", Some(request), None, cancel, out) }
}

/// The absolute path that a write to `path` would change, for a host that queues writes.
/// `WriteTargetRequest` in, a JSON string out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_write_target(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "writeTarget", Some(request), None, cancel, out) }
}

/// Links a finished result to a task of the selected plan.
/// `LinkHandoffRequest` in, `LinkedHandoff` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_link_handoff(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "linkHandoff", Some(request), None, cancel, out) }
}

/// Lists the linked results that are ready for review.
/// `HandoffsRequest` in, `Handoffs` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_handoffs(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "handoffs", Some(request), None, cancel, out) }
}

/// Gives back a result's text if it is exactly what was linked. Approves nothing.
/// `ReviewHandoffRequest` in, `Review` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_vault_review_handoff(
    vault: *const BookieVault,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(vault, "reviewHandoff", Some(request), None, cancel, out) }
}

/// Says which texts that the model wrote, such as earlier arguments, repeat nothing that was taken back.
/// `ScreenRequest` in, `Screening` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_screen(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "screen", Some(request), Some(destination), cancel, out) }
}

/// Call it before compaction. Asks for approval of the checkpoint that the model staged, if there is one.
/// `ToolOutput` or JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_staged_checkpoint(
    session: *const BookieSession,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "stagedCheckpoint", None, Some(destination), cancel, out) }
}

/// What to tell the model before it answers a prompt.
/// `BriefRequest` in, `Brief` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_brief(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "brief", Some(request), Some(destination), cancel, out) }
}

/// Reports an event of the conversation, and gives what the model should be told after it and has not been.
/// `ConversationEvent` in, `Briefing` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_observe(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "observe", Some(request), Some(destination), cancel, out) }
}

/// Call it when a run ends, to save the links that its reply shows.
/// `FinishedReply` in, `Deliveries` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_finish_reply(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "finishReply", Some(request), Some(destination), cancel, out) }
}

/// Starts a dream with this session's model. Applying the reply ends it.
/// `DreamRequest` in, `PreparedRequest` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_request_dream(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "requestDream", Some(request), Some(destination), cancel, out) }
}

/// Checks a dream's reply and writes it.
/// `ModelReply` in, `Dreamed` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_apply_dream(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "applyDream", Some(request), Some(destination), cancel, out) }
}

/// Asks this session's model for a title.
/// `TitleRequest` in, `PreparedRequest` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_request_title(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "requestTitle", Some(request), Some(destination), cancel, out) }
}

/// Cleans up a title and logs it.
/// `ModelReply` in, `Titled` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_apply_title(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "applyTitle", Some(request), Some(destination), cancel, out) }
}

/// The texts for the host's own embedder: some questions, and parts of the notes that have no vector from it yet.
/// `VectorsRequest` in, `TextsToEmbed` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_request_vectors(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "requestVectors", Some(request), Some(destination), cancel, out) }
}

/// Takes their vectors. Searches, briefs and saves with those questions then go by meaning too.
/// `VectorsReply` in, JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_apply_vectors(
    session: *const BookieSession,
    request: *const c_char,
    destination: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "applyVectors", Some(request), Some(destination), cancel, out) }
}

/// Stores a pointer to a result that its producer has verified. None of the result's text is stored.
/// `ProducerRecord` in, `Registered` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_register_reference(
    session: *const BookieSession,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "registerReference", Some(request), None, cancel, out) }
}

/// One turn of registering what a producer lists.
/// `SyncReferencesRequest` in, `SyncProgress` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_sync_references(
    session: *const BookieSession,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "syncReferences", Some(request), None, cancel, out) }
}

/// Lets the model read the text of one producer's results for one owner, until the grant ends.
/// `ProducerAuthority` in, JSON `null` out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bookie_session_allow_producer(
    session: *const BookieSession,
    request: *const c_char,
    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {
    // SAFETY: the header's contract.
    unsafe { operate(session, "allowProducer", Some(request), None, cancel, out) }
}
