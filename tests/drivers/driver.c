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
#define OPEN(kind) \
    ON(#kind ".open", (bookie_##kind##_free(slot->kind), bookie_##kind##_open(request, &slot->kind, out)))
#define CLOSE(kind) ON(#kind ".close", (bookie_##kind##_close(slot->kind), BOOKIE_STATUS_OK))
#define GRANT(kind) \
    ON(#kind ".session", \
       (bookie_session_free(slot->session), bookie_##kind##_session(slot->kind, request, cancel, &slot->session, out)))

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
    const char *request = strtok(fields, "\t");
    const char *destination = strtok(NULL, "\t");
    const char *named = strtok(NULL, "\t");

#include "operations.inc"

    OPEN(memory);
    CLOSE(memory);
    ON("memory.vaultPath", bookie_memory_vault_path(slot->memory, out));
    GRANT(memory);

    OPEN(vault);
    CLOSE(vault);
    ON("vault.root", bookie_vault_root(slot->vault, out));
    ON("vault.init", (bookie_vault_free(slot->vault), bookie_vault_init(request, &slot->vault, out)));
    GRANT(vault);
    ON("vault.export",
       (bookie_export_free(slot->cursor), bookie_vault_export(slot->vault, request, cancel, &slot->cursor, out)));

    ON("session.instructions", bookie_session_instructions(slot->session, out));
    ON("session.tools", bookie_session_tools(slot->session, out));
    ON("session.status", bookie_session_status(slot->session, out));
    ON("session.revoke", (bookie_session_revoke(slot->session), BOOKIE_STATUS_OK));
    ON("session.revokeOnly", bookie_session_revoke_only(slot->session, named, out));
    ON("session.call", bookie_session_call(slot->session, named, request, destination, cancel, out));

    ON("export.summary", bookie_export_summary(slot->cursor, out));
    ON("export.next", bookie_export_next_chunk(slot->cursor, &lines, out));

    ON("bookie.listMemories", bookie_memory_list(request, out));
    ON("bookie.checkpointMetadata", bookie_checkpoint_metadata(request, out));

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
