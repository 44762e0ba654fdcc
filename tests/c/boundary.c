// What only C can get wrong. Also compiled as C++. Takes an empty folder.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "bookie.h"

static char *out;

#define EXPECT(call, status, text) \
    do { \
        assert((call) == (status)); \
        assert(strstr(out, text)); \
        bookie_string_free(out); \
        out = NULL; \
    } while (0)

int main(int argc, char **argv) {
    assert(argc == 2);
    assert(bookie_abi_version() == BOOKIE_ABI_VERSION);
    char options[4096];
    snprintf(options, sizeof options, "{\"key\":\"test\",\"home\":\"%s/home\"}", argv[1]);
    const char *note = "{\"summary\":\"Tide tables are in the shed\"}";

    BookieMemory *memory = (BookieMemory *)options;
    EXPECT(bookie_memory_open(NULL, &memory, &out), BOOKIE_STATUS_INVALID, "options is NULL");
    assert(memory == NULL);
    EXPECT(bookie_memory_open("{\"key\":\"\xff\"}", &memory, &out), BOOKIE_STATUS_INVALID, "not UTF-8");
    EXPECT(bookie_memory_open(options, NULL, &out), BOOKIE_STATUS_INVALID, "is NULL");
    EXPECT(bookie_memory_remember(NULL, note, NULL, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    EXPECT(bookie_memory_vault_path(NULL, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    EXPECT(bookie_vault_search(NULL, "{}", NULL, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    EXPECT(bookie_vault_init("{}", NULL, &out), BOOKIE_STATUS_INVALID, "is NULL");
    EXPECT(bookie_checkpoint_metadata(NULL, &out), BOOKIE_STATUS_INVALID, "request is NULL");

    BookieExport *cursor = (BookieExport *)options;
    char *lines = options;
    EXPECT(bookie_vault_export(NULL, "{}", NULL, &cursor, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    EXPECT(bookie_export_summary(NULL, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    EXPECT(bookie_export_next_chunk(NULL, &lines, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    assert(cursor == NULL && lines == NULL);
    EXPECT(bookie_export_next_chunk(NULL, NULL, &out), BOOKIE_STATUS_INVALID, "address for the result is NULL");
    bookie_export_free(NULL);

    assert(bookie_memory_open(options, &memory, NULL) == BOOKIE_STATUS_OK);
    EXPECT(bookie_memory_remember(memory, NULL, NULL, &out), BOOKIE_STATUS_INVALID, "request is NULL");
    EXPECT(bookie_memory_remember(memory, "{\"summary\":\"caf\xe9\"}", NULL, &out), BOOKIE_STATUS_INVALID, "byte 15");
    EXPECT(bookie_memory_remember(memory, "plain text", NULL, &out), BOOKIE_STATUS_INVALID, "\"invalid-input\"");
    EXPECT(bookie_memory_remember(memory, "{\"summary\":", NULL, &out), BOOKIE_STATUS_INVALID, "\"invalid-input\"");
    EXPECT(bookie_memory_read(memory, "{\"id\":\"/none.md\"}", NULL, &out), BOOKIE_STATUS_NOT_FOUND, "\"not-found\"");
    assert(bookie_memory_remember(memory, NULL, NULL, NULL) == BOOKIE_STATUS_INVALID);

    BookieCancelToken *cancel = bookie_cancel_token_new();
    bookie_cancel_token_cancel(cancel);
    EXPECT(bookie_memory_remember(memory, note, cancel, &out), BOOKIE_STATUS_CANCELLED, "\"cancelled\"");
    bookie_cancel_token_free(cancel);
    bookie_memory_free(memory);

    bookie_memory_close(NULL);
    bookie_memory_free(NULL);
    bookie_vault_close(NULL);
    bookie_vault_free(NULL);
    bookie_cancel_token_cancel(NULL);
    bookie_cancel_token_free(NULL);
    bookie_string_free(NULL);
    return 0;
}
