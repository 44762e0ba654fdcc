// Bookie: private project memory for AI agents.
//
// Every function follows these rules.
//
// - `request` and `options` are NUL-terminated UTF-8 JSON, borrowed for the call. Their types are defined in
//   bookie.schema.json.
// - `*out` receives JSON: the result on BOOKIE_STATUS_OK, else an ErrorInfo with `code` and `message`. Release it with
//   bookie_string_free. Pass NULL for `out` to get the status alone.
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

// The private memory of one folder or key.
typedef struct BookieMemory BookieMemory;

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

// Opens a memory from `MemoryOptions`. `*memory` is NULL on failure; release it with `bookie_memory_free`.
BookieStatus bookie_memory_open(const char *options, BookieMemory **memory, char **out);

// Makes later calls fail with `closed`. Safe while other threads use the handle, which must still be freed.
void bookie_memory_close(const BookieMemory *memory);

// Releases the handle, closed or not.
void bookie_memory_free(BookieMemory *memory);

// The folder that holds the notes, as a JSON string, or JSON `null` until the first save.
BookieStatus bookie_memory_vault_path(const BookieMemory *memory, char **out);

// Saves a note. `RememberRequest` in, `Saved` out.
BookieStatus bookie_memory_remember(const BookieMemory *memory,
                                    const char *request,
                                    const BookieCancelToken *cancel,
                                    char **out);

// Finds notes. `SearchRequest` in, `SearchResult` out.
BookieStatus bookie_memory_search(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Reads one note in full. `RecordId` in, `Record` out.
BookieStatus bookie_memory_read(const BookieMemory *memory,
                                const char *request,
                                const BookieCancelToken *cancel,
                                char **out);

// Takes a note out of recall and keeps its file. `ForgetRequest` in, `Controlled` out.
BookieStatus bookie_memory_forget(const BookieMemory *memory,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

// Brings a forgotten note back. `RecordId` in, `Controlled` out.
BookieStatus bookie_memory_restore(const BookieMemory *memory,
                                   const char *request,
                                   const BookieCancelToken *cancel,
                                   char **out);

// Opens a vault from `VaultOptions`. `*vault` is NULL on failure; release it with `bookie_vault_free`.
BookieStatus bookie_vault_open(const char *options, BookieVault **vault, char **out);

// Makes later calls fail with `closed`. Safe while other threads use the handle, which must still be freed.
void bookie_vault_close(const BookieVault *vault);

// Releases the handle, closed or not.
void bookie_vault_free(BookieVault *vault);

// The vault's folder, as a JSON string.
BookieStatus bookie_vault_root(const BookieVault *vault, char **out);

// Finds records. `SearchRequest` in, `SearchResult` out.
BookieStatus bookie_vault_search(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Reads one record in full. `RecordId` in, `Record` out.
BookieStatus bookie_vault_read(const BookieVault *vault,
                               const char *request,
                               const BookieCancelToken *cancel,
                               char **out);

// Takes a record out of recall and keeps its file. `ForgetRequest` in, `Controlled` out.
BookieStatus bookie_vault_forget(const BookieVault *vault,
                                 const char *request,
                                 const BookieCancelToken *cancel,
                                 char **out);

// Brings a forgotten record back. `RecordId` in, `Controlled` out.
BookieStatus bookie_vault_restore(const BookieVault *vault,
                                  const char *request,
                                  const BookieCancelToken *cancel,
                                  char **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* BOOKIE_H */
