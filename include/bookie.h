// Bookie: private project memory for AI agents.
//
// Every function follows these rules.
//
// - `request` and `options` are NUL-terminated UTF-8 JSON, borrowed for the call. Their types are defined in
//   bookie.schema.json.
// - `*out` receives JSON: the result on BOOKIE_STATUS_OK, else an ErrorInfo with `code` and `message`. Release it with
//   bookie_string_free. Pass NULL for `out` to get the status alone.
// - `destination` is the JSON of a Destination. One that is NULL or malformed matches no grant, so the result is a
//   refusal and the status is BOOKIE_STATUS_OK.
// - `cancel` may be NULL. Any other NULL argument gives BOOKIE_STATUS_INVALID, or does nothing where there is no status.
// - A handle or token may be used from many threads at once. Free it once, when no call is using it.

#ifndef BOOKIE_H
#define BOOKIE_H

// Generated from bookie-ffi by scripts/generate. Do not edit.

#include <stdint.h>

// The ABI version that this header describes. New functions and JSON fields do not raise it.
#define BOOKIE_ABI_VERSION 1

// How a call ended. The error's `code` is more exact. Treat a value not listed here as a failure.
enum BookieStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Success.
  BOOKIE_STATUS_OK = 0,
  // The call itself is wrong: `invalid-input`, `too-large`, `secret-detected` or `closed`.
  BOOKIE_STATUS_INVALID = 1,
  // `not-found`.
  BOOKIE_STATUS_NOT_FOUND = 2,
  // Another writer was in the way: `locked` or `conflict`.
  BOOKIE_STATUS_CONFLICT = 3,
  // `denied`.
  BOOKIE_STATUS_DENIED = 4,
  // `cancelled`.
  BOOKIE_STATUS_CANCELLED = 5,
  // The files or the system are at fault: `io`, `invalid-vault`, `invalid-state` or `ambiguous`.
  BOOKIE_STATUS_FAILED = 6,
  // A bug in Bookie: `internal`.
  BOOKIE_STATUS_INTERNAL = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum BookieStatus BookieStatus;
#else
typedef int32_t BookieStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Stops the calls that it was passed to.
typedef struct BookieCancelToken BookieCancelToken;

// An export that has passed every check. It may outlive its vault.
typedef struct BookieExport BookieExport;

// The private memory of one folder or key.
typedef struct BookieMemory BookieMemory;

// One model's guarded access. It may outlive its memory's or vault's handle.
typedef struct BookieSession BookieSession;

// The owner's full access to a vault.
typedef struct BookieVault BookieVault;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The ABI version of the loaded library. Compare it with `BOOKIE_ABI_VERSION`.
uint32_t bookie_abi_version(void);

// Releases a string that Bookie returned. Its length must be unchanged.
void bookie_string_free(char *text);

// Makes a token. Release it with `bookie_cancel_token_free`.
BookieCancelToken *bookie_cancel_token_new(void);

// Triggers the token for good, from any thread. A write that has begun to publish still finishes and succeeds.
void bookie_cancel_token_cancel(const BookieCancelToken *cancel);

// Releases a token.
void bookie_cancel_token_free(BookieCancelToken *cancel);

// Checks and starts an export from an `ExportRequest`. `*cursor` is NULL on failure; release it with
// `bookie_export_free`.
BookieStatus bookie_vault_export(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 BookieExport **cursor,
                                 char **out);

// What the export holds, as an `ExportSummary`.
BookieStatus bookie_export_summary(const BookieExport *cursor, char **out);

// Puts the exact bytes of the next whole lines in `*lines`; release them with `bookie_string_free`. `*lines` is NULL
// after the last, and on failure.
BookieStatus bookie_export_next_chunk(const BookieExport *cursor, char **lines, char **out);

// Releases the export, read to its end or not.
void bookie_export_free(BookieExport *cursor);

// Opens a memory from `MemoryOptions`. `*memory` is NULL on failure; release it with `bookie_memory_free`.
BookieStatus bookie_memory_open(const char *options, BookieMemory **memory, char **out);

// Makes later calls fail with `closed`. Safe while other threads use the handle, which must still be freed.
void bookie_memory_close(const BookieMemory *memory);

// Releases the handle, closed or not.
void bookie_memory_free(BookieMemory *memory);

// The folder that holds the notes, as a JSON string, or JSON `null` until the first save.
BookieStatus bookie_memory_vault_path(const BookieMemory *memory, char **out);

// The memories of a home. `ListRequest` in, `Memories` out.
BookieStatus bookie_memory_list(const char *request, char **out);

// Grants one model this memory, from `SessionOptions`. `*session` is NULL on failure; release it with
// `bookie_session_free`.
BookieStatus bookie_memory_session(const BookieMemory *memory,
                                   const char *options,
                                   const BookieCancelToken *cancel,
                                   BookieSession **session,
                                   char **out);

// Grants one model one Project, from `SessionOptions`. `*session` is NULL on failure; release it with
// `bookie_session_free`.
BookieStatus bookie_vault_session(const BookieVault *vault,
                                  const char *options,
                                  const BookieCancelToken *cancel,
                                  BookieSession **session,
                                  char **out);

// Releases the handle.
void bookie_session_free(BookieSession *session);

// Guidance for the system prompt, as a JSON string. It holds no memory.
BookieStatus bookie_session_instructions(const BookieSession *session, char **out);

// The tools to offer, as an array of `Tool`.
BookieStatus bookie_session_tools(const BookieSession *session, char **out);

// The session as its owner sees it, as a `SessionStatus`. Not for a model.
BookieStatus bookie_session_status(const BookieSession *session, char **out);

// Runs the tool `name`, which is plain text, and gives a `ToolOutput`. Pass the name and the arguments as the model sent
// them: if either is malformed, the output is a refusal. NULL `arguments` are none.
BookieStatus bookie_session_call(const BookieSession *session,
                                 const char *name,
                                 const char *arguments,
                                 const char *destination,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Answers a pending step, once. `ResumeRequest` in, `ToolOutput` out.
BookieStatus bookie_session_resume(const BookieSession *session,
                                   const char *answer,
                                   const char *destination,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Says which earlier tool results may be sent again. `ReplayRequest` in, `Replay` out.
BookieStatus bookie_session_replay(const BookieSession *session,
                                   const char *request,
                                   const char *destination,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Ends both permissions for good, from any thread. A call that is under way gives no text.
void bookie_session_revoke(const BookieSession *session);

// Ends one permission for good, from any thread. `permission` is the plain text `disclosure` or `capture`.
BookieStatus bookie_session_revoke_only(const BookieSession *session, const char *permission, char **out);

// Opens a vault from `VaultOptions`. `*vault` is NULL on failure; release it with `bookie_vault_free`.
BookieStatus bookie_vault_open(const char *options, BookieVault **vault, char **out);

// Starts a vault from `InitOptions`, and opens it as `bookie_vault_open` does.
BookieStatus bookie_vault_init(const char *options, BookieVault **vault, char **out);

// Makes later calls fail with `closed`. Safe while other threads use the handle, which must still be freed.
void bookie_vault_close(const BookieVault *vault);

// Releases the handle, closed or not.
void bookie_vault_free(BookieVault *vault);

// The vault's folder, as a JSON string.
BookieStatus bookie_vault_root(const BookieVault *vault, char **out);

// Makes a checkpoint's UID and times. `CheckpointMetadataRequest` in, `CheckpointMetadata` out.
BookieStatus bookie_checkpoint_metadata(const char *request, char **out);

// Saves a note. Saving the same note again changes nothing.
// `RememberRequest` in, `Saved` out.
BookieStatus bookie_memory_remember(const BookieMemory *memory,
                                    const char *request,
                                    const BookieCancelToken *cancel,
                                    char **out);

// Changes a note's text, title, question, pin, tags or class, or the text of a `MEMORY.md` or of one line.
// `EditRequest` in, `Saved` out.
BookieStatus bookie_memory_edit(const BookieMemory *memory,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// Finds the folder's notes, global notes and the teams' records: by rank, by exact text, or the most recent.
// `SearchRequest` in, `SearchResult` out.
BookieStatus bookie_memory_search(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Searches the memories of all folders too, and names each hit's. Never for a model.
// `SearchRequest` in, `SearchResult` out.
BookieStatus bookie_memory_search_all(const BookieMemory *memory,
                                      const char *request,
                                      const BookieCancelToken *cancel,
                                      char **out);

// Reads one note in full, by UID or path.
// `RecordId` in, `WholeRecord` out.
BookieStatus bookie_memory_read(const BookieMemory *memory,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// The notes that have expired, or whose files have changed, moved or gone.
// `SearchResult` out.
BookieStatus bookie_memory_review(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Says that a note still holds, and anchors it to the code as it is now.
// `ConfirmRequest` in, `Saved` out.
BookieStatus bookie_memory_confirm(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Takes a note or a line out of recall. With `erase`, removes its text for good.
// `ForgetRequest` in, `Controlled` out.
BookieStatus bookie_memory_forget(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Which notes an erase of this one would take, and which would keep their text.
// `RecordId` in, `Erasure` out.
BookieStatus bookie_memory_erasure(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Brings a forgotten note or line back.
// `RecordId` in, `Controlled` out.
BookieStatus bookie_memory_restore(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Every journal entry and every line of `MEMORY.md`, each with the id by which it can be forgotten.
// `Passages` out.
BookieStatus bookie_memory_lines(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Every note, version, entry and memory line that has all the words of a query. Never for a model.
// `AboutRequest` in, `Passages` out.
BookieStatus bookie_memory_about(const BookieMemory *memory,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// The current `private` notes, which no search finds. Never for a model.
// `Passages` out.
BookieStatus bookie_memory_private_notes(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// The questions that wait for the owner.
// `Choices` out.
BookieStatus bookie_memory_choices(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Records the owner's answer. Call it only for what a person chose.
// `AnswerRequest` in, `Saved` out.
BookieStatus bookie_memory_answer(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Adds a line to today's journal.
// `JournalRequest` in, `Journaled` out.
BookieStatus bookie_memory_journal(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Replaces the text of `MEMORY.md`.
// `RewriteRequest` in, `Rewritten` out.
BookieStatus bookie_memory_rewrite(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// How the memory is doing, and when a dream is due.
// `MemoryStatus` out.
BookieStatus bookie_memory_status(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// What an undo would take back. For the owner: it may hold `local` text.
// `LastDream` out.
BookieStatus bookie_memory_last_dream(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Puts the memory back as it was before the last dream.
// `Undone` out.
BookieStatus bookie_memory_undo_dream(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Gives a session the owner's title. No model replaces it.
// `RenameSessionRequest` in, `TitleEvent` out.
BookieStatus bookie_memory_rename_session(const BookieMemory *memory,
                                          const char *request,
                                          const BookieCancelToken *cancel,
                                          char **out);

// The sessions that have a title or another event.
// `Sessions` out.
BookieStatus bookie_memory_sessions(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Which host was shown which notes and why, and what it saved. Never for a model.
// `ActivityRequest` in, `Activity` out.
BookieStatus bookie_memory_activity(const BookieMemory *memory,
                                    const char *request,
                                    const BookieCancelToken *cancel,
                                    char **out);

// Reads the configuration.
// `Config` out.
BookieStatus bookie_memory_config(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// This memory's settings, even when a provider or a model is configured wrongly.
// `Settings` out.
BookieStatus bookie_memory_settings(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Changes `config.toml`, and keeps its comments.
// `EditConfigRequest` in, `Config` out.
BookieStatus bookie_memory_edit_config(const BookieMemory *memory,
                                       const char *request,
                                       const BookieCancelToken *cancel,
                                       char **out);

// A configured model, with its key.
// `ResolveModelRequest` in, `ResolvedModel` out.
BookieStatus bookie_memory_resolve_model(const BookieMemory *memory,
                                         const char *request,
                                         const BookieCancelToken *cancel,
                                         char **out);

// The auxiliary model, if it has a key and the owner has allowed it.
// `ResolvedModel` out.
BookieStatus bookie_memory_auxiliary_model(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Stores the owner's consent, for every memory of the home.
// `AllowRequest` in, `Consent` out.
BookieStatus bookie_memory_allow(const BookieMemory *memory,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// What the stored consent says about a model.
// `ConsentRequest` in, `ConsentAnswer` out.
BookieStatus bookie_memory_consent(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Turns recall by meaning on with the model in a folder, or off, for the whole home.
// `MeaningRequest` in, `MeaningStatus` out.
BookieStatus bookie_memory_set_meaning(const BookieMemory *memory,
                                       const char *request,
                                       const BookieCancelToken *cancel,
                                       char **out);

// Whether a model is turned on and runs, and how many notes wait for it.
// `MeaningStatus` out.
BookieStatus bookie_memory_meaning_status(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Gives every note that waits its vectors, with the model that is turned on.
// `EmbedRequest` in, `MeaningStatus` out.
BookieStatus bookie_memory_embed_notes(const BookieMemory *memory,
                                       const char *request,
                                       const BookieCancelToken *cancel,
                                       char **out);

// Makes this folder and another use one memory. Sessions of the memory that moved must be opened again.
// `LinkRequest` in, `Linked` out.
BookieStatus bookie_memory_link(const BookieMemory *memory,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// Ends a link. The notes stay with the folder whose memory it is.
// `UnlinkRequest` in, `Unlinked` out.
BookieStatus bookie_memory_unlink(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Has a team's vault recalled with this memory. Call it only for what a person chose.
// `AttachRequest` in, `Team` out.
BookieStatus bookie_memory_attach(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Ends that. No file of the vault changes.
// `DetachRequest` in, JSON `null` out.
BookieStatus bookie_memory_detach(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// The attached vaults and what is wrong with them, and the project's other vaults.
// `Teams` out.
BookieStatus bookie_memory_teams(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Copies a note into an attached vault, for the user to commit. Call it only for what a person chose.
// `ShareRequest` in, `SharedNote` out.
BookieStatus bookie_memory_share(const BookieMemory *memory,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// The nearest other memory that this folder could share.
// `RelatedMemory` or JSON `null` out.
BookieStatus bookie_memory_related(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Stores the owner's answer about that memory, and links on a yes.
// `ShareRelatedRequest` in, `RelatedMemory` out.
BookieStatus bookie_memory_share_related(const BookieMemory *memory,
                                         const char *request,
                                         const BookieCancelToken *cancel,
                                         char **out);

// Brings notes in from a path. Importing again brings what has changed there.
// `ImportRequest` in, `Imported` out.
BookieStatus bookie_memory_import(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Brings in what agents and other tools keep about this project. A dry run lists it.
// `ImportFoundRequest` in, `FoundImported` out.
BookieStatus bookie_memory_import_found(const BookieMemory *memory,
                                        const char *request,
                                        const BookieCancelToken *cancel,
                                        char **out);

// Has this memory and the global notes synced through a folder. Call it only for what a person chose.
// `EnrolRequest` in, `Enrolled` out.
BookieStatus bookie_memory_enrol(const BookieMemory *memory,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Stops syncing this memory. What was sent stays where it is.
// `SyncRequest` in, `Unenrolled` out.
BookieStatus bookie_memory_unenrol(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Takes in what the other machines have put in that folder, and puts this one's changes there.
// `SyncRequest` in, `Synced` out.
BookieStatus bookie_memory_sync(const BookieMemory *memory,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// Says what is wrong and how to mend it. A problem is a result, not a failure.
// `DoctorRequest` in, `Checkup` out.
BookieStatus bookie_memory_doctor(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Deletes all files of a memory that was opened by key. In C, the handle must still be freed.
// JSON `null` out.
BookieStatus bookie_memory_destroy(const BookieMemory *memory, const BookieCancelToken *cancel, char **out);

// Finds records: by rank, by exact text, or the most recent.
// `SearchRequest` in, `SearchResult` out.
BookieStatus bookie_vault_search(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Reads one record in full, by UID or path.
// `RecordId` in, `WholeRecord` out.
BookieStatus bookie_vault_read(const BookieVault *vault,
                               const char *request,
                               const BookieCancelToken *cancel,
                               char **out);

// Takes a record out of recall and keeps its file.
// `ForgetRequest` in, `Controlled` out.
BookieStatus bookie_vault_forget(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Brings a forgotten record back.
// `RecordId` in, `Controlled` out.
BookieStatus bookie_vault_restore(const BookieVault *vault,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Checks every file. An invalid vault is a result, not a failure.
// `ValidateRequest` in, `Validation` out.
BookieStatus bookie_vault_validate(const BookieVault *vault,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Says what is wrong and how to mend it. A problem is a result, not a failure.
// `DoctorRequest` in, `Checkup` out.
BookieStatus bookie_vault_doctor(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Writes a new record.
// `CreateRequest` in, `Written` out.
BookieStatus bookie_vault_create(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Changes a record, and keeps the bytes that the edits do not name.
// `AmendRequest` in, `Written` out.
BookieStatus bookie_vault_amend(const BookieVault *vault,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// Copies a file into the vault and writes its record.
// `CaptureEvidenceRequest` in, `Written` out.
BookieStatus bookie_vault_capture_evidence(const BookieVault *vault,
                                           const char *request,
                                           const BookieCancelToken *cancel,
                                           char **out);

// Checks a checkpoint and writes nothing.
// `CheckpointRequest` in, `PreparedCheckpoint` out.
BookieStatus bookie_vault_prepare_checkpoint(const BookieVault *vault,
                                             const char *request,
                                             const BookieCancelToken *cancel,
                                             char **out);

// Prepares a checkpoint and writes it.
// `CheckpointRequest` in, `Written` out.
BookieStatus bookie_vault_checkpoint(const BookieVault *vault,
                                     const char *request,
                                     const BookieCancelToken *cancel,
                                     char **out);

// Writes a record from a type and a title.
// `AddRequest` in, `Added` out.
BookieStatus bookie_vault_add(const BookieVault *vault,
                              const char *request,
                              const BookieCancelToken *cancel,
                              char **out);

// The record that `add` would write.
// `AddRequest` in, `CreateRequest` out.
BookieStatus bookie_vault_draft(const BookieVault *vault,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// Adds a relation and any inverse.
// `RelateRequest` in, `RelationsChanged` out.
BookieStatus bookie_vault_relate(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Replaces one Decision with another.
// `SupersedeRequest` in, `RelationsChanged` out.
BookieStatus bookie_vault_supersede(const BookieVault *vault,
                                    const char *request,
                                    const BookieCancelToken *cancel,
                                    char **out);

// The absolute path that a write to `path` would change, for a host that queues writes.
// `WriteTargetRequest` in, a JSON string out.
BookieStatus bookie_vault_write_target(const BookieVault *vault,
                                       const char *request,
                                       const BookieCancelToken *cancel,
                                       char **out);

// Links a finished result to a task of the selected plan.
// `LinkHandoffRequest` in, `LinkedHandoff` out.
BookieStatus bookie_vault_link_handoff(const BookieVault *vault,
                                       const char *request,
                                       const BookieCancelToken *cancel,
                                       char **out);

// Lists the linked results that are ready for review.
// `HandoffsRequest` in, `Handoffs` out.
BookieStatus bookie_vault_handoffs(const BookieVault *vault,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Gives back a result's text if it is exactly what was linked. Approves nothing.
// `ReviewHandoffRequest` in, `Review` out.
BookieStatus bookie_vault_review_handoff(const BookieVault *vault,
                                         const char *request,
                                         const BookieCancelToken *cancel,
                                         char **out);

// Says which texts that the model wrote, such as earlier arguments, repeat nothing that was taken back.
// `ScreenRequest` in, `Screening` out.
BookieStatus bookie_session_screen(const BookieSession *session,
                                   const char *request,
                                   const char *destination,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Call it before compaction. Asks for approval of the checkpoint that the model staged, if there is one.
// `ToolOutput` or JSON `null` out.
BookieStatus bookie_session_staged_checkpoint(const BookieSession *session,
                                              const char *destination,
                                              const BookieCancelToken *cancel,
                                              char **out);

// What to tell the model before it answers a prompt.
// `BriefRequest` in, `Brief` out.
BookieStatus bookie_session_brief(const BookieSession *session,
                                  const char *request,
                                  const char *destination,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Reports an event of the conversation, and gives what the model should be told after it and has not been.
// `ConversationEvent` in, `Briefing` out.
BookieStatus bookie_session_observe(const BookieSession *session,
                                    const char *request,
                                    const char *destination,
                                    const BookieCancelToken *cancel,
                                    char **out);

// Call it when a run ends, to save the links that its reply shows.
// `FinishedReply` in, `Deliveries` out.
BookieStatus bookie_session_finish_reply(const BookieSession *session,
                                         const char *request,
                                         const char *destination,
                                         const BookieCancelToken *cancel,
                                         char **out);

// Starts a dream with this session's model. Applying the reply ends it.
// `DreamRequest` in, `PreparedRequest` out.
BookieStatus bookie_session_request_dream(const BookieSession *session,
                                          const char *request,
                                          const char *destination,
                                          const BookieCancelToken *cancel,
                                          char **out);

// Checks a dream's reply and writes it.
// `ModelReply` in, `Dreamed` out.
BookieStatus bookie_session_apply_dream(const BookieSession *session,
                                        const char *request,
                                        const char *destination,
                                        const BookieCancelToken *cancel,
                                        char **out);

// Asks this session's model for a title.
// `TitleRequest` in, `PreparedRequest` out.
BookieStatus bookie_session_request_title(const BookieSession *session,
                                          const char *request,
                                          const char *destination,
                                          const BookieCancelToken *cancel,
                                          char **out);

// Cleans up a title and logs it.
// `ModelReply` in, `Titled` out.
BookieStatus bookie_session_apply_title(const BookieSession *session,
                                        const char *request,
                                        const char *destination,
                                        const BookieCancelToken *cancel,
                                        char **out);

// The texts for the host's own embedder: some questions, and parts of the notes that have no vector from it yet.
// `VectorsRequest` in, `TextsToEmbed` out.
BookieStatus bookie_session_request_vectors(const BookieSession *session,
                                            const char *request,
                                            const char *destination,
                                            const BookieCancelToken *cancel,
                                            char **out);

// Takes their vectors. Searches, briefs and saves with those questions then go by meaning too.
// `VectorsReply` in, JSON `null` out.
BookieStatus bookie_session_apply_vectors(const BookieSession *session,
                                          const char *request,
                                          const char *destination,
                                          const BookieCancelToken *cancel,
                                          char **out);

// Stores a pointer to a result that its producer has verified. None of the result's text is stored.
// `ProducerRecord` in, `Registered` out.
BookieStatus bookie_session_register_reference(const BookieSession *session,
                                               const char *request,
                                               const BookieCancelToken *cancel,
                                               char **out);

// One turn of registering what a producer lists.
// `SyncReferencesRequest` in, `SyncProgress` out.
BookieStatus bookie_session_sync_references(const BookieSession *session,
                                            const char *request,
                                            const BookieCancelToken *cancel,
                                            char **out);

// Lets the model read the text of one producer's results for one owner, until the grant ends.
// `ProducerAuthority` in, JSON `null` out.
BookieStatus bookie_session_allow_producer(const BookieSession *session,
                                           const char *request,
                                           const BookieCancelToken *cancel,
                                           char **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BOOKIE_H */
