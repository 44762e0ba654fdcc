// Answers the line protocol of support/drivers.mjs through the C ABI.
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bookie.h"

typedef struct {
    BookieMemory *memory;
    BookieVault *vault;
    BookieExport *cursor;
    BookieSession *session;
} Slot;

enum { SLOTS = 32 };

#define ON(name, expression) if (strcmp(operation, name) == 0) return (expression)
#define CALL(kind, name, function) ON(#kind "." name, function(slot->kind, json, cancel, out))
#define ASK(kind, name, function) ON(#kind "." name, function(slot->kind, cancel, out))
#define OPEN(kind) ON(#kind ".open", (bookie_##kind##_free(slot->kind), bookie_##kind##_open(json, &slot->kind, out)))
#define CLOSE(kind) ON(#kind ".close", (bookie_##kind##_close(slot->kind), BOOKIE_STATUS_OK))
#define GRANT(kind) \
    ON(#kind ".session", \
       (bookie_session_free(slot->session), bookie_##kind##_session(slot->kind, json, cancel, &slot->session, out)))
#define DISCLOSE(name, function) ON("session." name, function(slot->session, json, to, cancel, out))

// The one result that is not JSON already.
static char *lines;

static void print_lines(void) {
    fputs("{\"result\":\"", stdout);
    for (const char *next = lines; *next; next++) {
        if (strchr("\"\\\n", *next)) putchar('\\');
        putchar(*next == '\n' ? 'n' : *next);
    }
    puts("\"}");
    bookie_string_free(lines);
    lines = NULL;
}

static BookieStatus answer(const char *operation, Slot *slot, BookieCancelToken *cancel, char *fields, char **out) {
    const char *json = strtok(fields, "\t");
    const char *to = strtok(NULL, "\t");
    const char *named = strtok(NULL, "\t");

    OPEN(memory);
    CLOSE(memory);
    ON("memory.vaultPath", bookie_memory_vault_path(slot->memory, out));
    CALL(memory, "remember", bookie_memory_remember);
    CALL(memory, "search", bookie_memory_search);
    CALL(memory, "read", bookie_memory_read);
    CALL(memory, "forget", bookie_memory_forget);
    CALL(memory, "restore", bookie_memory_restore);
    ASK(memory, "choices", bookie_memory_choices);
    CALL(memory, "answer", bookie_memory_answer);
    CALL(memory, "journal", bookie_memory_journal);
    CALL(memory, "rewrite", bookie_memory_rewrite);
    ASK(memory, "status", bookie_memory_status);
    ASK(memory, "lastDream", bookie_memory_last_dream);
    ASK(memory, "undoDream", bookie_memory_undo_dream);
    CALL(memory, "renameSession", bookie_memory_rename_session);
    ASK(memory, "sessions", bookie_memory_sessions);
    ASK(memory, "settings", bookie_memory_settings);
    ASK(memory, "config", bookie_memory_config);
    CALL(memory, "editConfig", bookie_memory_edit_config);
    CALL(memory, "resolveModel", bookie_memory_resolve_model);
    ASK(memory, "auxiliaryModel", bookie_memory_auxiliary_model);
    CALL(memory, "allow", bookie_memory_allow);
    CALL(memory, "consent", bookie_memory_consent);
    CALL(memory, "link", bookie_memory_link);
    ASK(memory, "related", bookie_memory_related);
    CALL(memory, "shareRelated", bookie_memory_share_related);
    CALL(memory, "import", bookie_memory_import);
    CALL(memory, "doctor", bookie_memory_doctor);
    ASK(memory, "destroy", bookie_memory_destroy);
    GRANT(memory);

    OPEN(vault);
    CLOSE(vault);
    ON("vault.root", bookie_vault_root(slot->vault, out));
    CALL(vault, "search", bookie_vault_search);
    CALL(vault, "read", bookie_vault_read);
    CALL(vault, "forget", bookie_vault_forget);
    CALL(vault, "restore", bookie_vault_restore);
    ON("vault.init", (bookie_vault_free(slot->vault), bookie_vault_init(json, &slot->vault, out)));
    CALL(vault, "validate", bookie_vault_validate);
    CALL(vault, "doctor", bookie_vault_doctor);
    CALL(vault, "create", bookie_vault_create);
    CALL(vault, "amend", bookie_vault_amend);
    CALL(vault, "captureEvidence", bookie_vault_capture_evidence);
    CALL(vault, "prepareCheckpoint", bookie_vault_prepare_checkpoint);
    CALL(vault, "checkpoint", bookie_vault_checkpoint);
    CALL(vault, "add", bookie_vault_add);
    CALL(vault, "draft", bookie_vault_draft);
    CALL(vault, "relate", bookie_vault_relate);
    CALL(vault, "supersede", bookie_vault_supersede);
    CALL(vault, "writeTarget", bookie_vault_write_target);
    CALL(vault, "linkHandoff", bookie_vault_link_handoff);
    CALL(vault, "handoffs", bookie_vault_handoffs);
    CALL(vault, "reviewHandoff", bookie_vault_review_handoff);
    GRANT(vault);
    ON("vault.export",
       (bookie_export_free(slot->cursor), bookie_vault_export(slot->vault, json, cancel, &slot->cursor, out)));

    ON("session.instructions", bookie_session_instructions(slot->session, out));
    ON("session.tools", bookie_session_tools(slot->session, out));
    ON("session.status", bookie_session_status(slot->session, out));
    ON("session.revoke", (bookie_session_revoke(slot->session), BOOKIE_STATUS_OK));
    ON("session.revokeOnly", bookie_session_revoke_only(slot->session, named, out));
    ON("session.call", bookie_session_call(slot->session, named, json, to, cancel, out));
    ON("session.stagedCheckpoint", bookie_session_staged_checkpoint(slot->session, to, cancel, out));
    DISCLOSE("resume", bookie_session_resume);
    DISCLOSE("replay", bookie_session_replay);
    DISCLOSE("brief", bookie_session_brief);
    DISCLOSE("finishReply", bookie_session_finish_reply);
    DISCLOSE("requestDream", bookie_session_request_dream);
    DISCLOSE("applyDream", bookie_session_apply_dream);
    DISCLOSE("requestTitle", bookie_session_request_title);
    DISCLOSE("applyTitle", bookie_session_apply_title);
    CALL(session, "registerReference", bookie_session_register_reference);
    CALL(session, "syncReferences", bookie_session_sync_references);
    CALL(session, "allowProducer", bookie_session_allow_producer);

    ON("export.summary", bookie_export_summary(slot->cursor, out));
    ON("export.next", bookie_export_next_chunk(slot->cursor, &lines, out));

    ON("bookie.listMemories", bookie_memory_list(json, out));
    ON("bookie.checkpointMetadata", bookie_checkpoint_metadata(json, out));

    fprintf(stderr, "the C driver lacks %s\n", operation);
    exit(EXIT_FAILURE);
}

int main(void) {
    Slot slots[SLOTS] = {{0}};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        const char *operation = strtok(line, " ");
        int slot = atoi(strtok(NULL, " "));
        assert(slot < SLOTS);
        BookieCancelToken *cancel = bookie_cancel_token_new();
        if (strcmp(strtok(NULL, " "), "cancelled") == 0) bookie_cancel_token_cancel(cancel);

        char *out = NULL;
        BookieStatus status = answer(operation, &slots[slot], cancel, strtok(NULL, "\n"), &out);
        if (lines) print_lines();
        else printf("{\"%s\":%s}\n", status == BOOKIE_STATUS_OK ? "result" : "error", out ? out : "null");
        fflush(stdout);
        bookie_string_free(out);
        bookie_cancel_token_free(cancel);
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        bookie_memory_free(slots[slot].memory);
        bookie_vault_free(slots[slot].vault);
        bookie_export_free(slots[slot].cursor);
        bookie_session_free(slots[slot].session);
    }
    free(line);
    return EXIT_SUCCESS;
}
