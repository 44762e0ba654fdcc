// An agent saves a decision. A second session recalls it, and is then revoked.
#include <stdio.h>
#include <stdlib.h>
#include "bookie.h"

#define MODEL "{\"opaque\":\"scripted model\"}"
#define CHECK(call, out) do { if ((call) != BOOKIE_STATUS_OK) { fprintf(stderr, "%s\n", out); exit(1); } } while (0)

// Stands in for a model: prints the request, with only those earlier results that may still be shown.
static void ask_model(const BookieSession *session, const char *history) {
    char *system, *tools, *replay;
    CHECK(bookie_session_instructions(session, &system), system);
    CHECK(bookie_session_tools(session, &tools), tools);
    CHECK(bookie_session_replay(session, history, MODEL, NULL, &replay), replay);
    printf("{\"system\":%s,\"tools\":%s,\"history\":%s}\n", system, tools, replay);
    bookie_string_free(system), bookie_string_free(tools), bookie_string_free(replay);
}

// `script` is the model's side: the name and the arguments of each tool that it calls, then NULL.
static void converse(const BookieMemory *memory, const char *const *script, int revoke) {
    static char history[1 << 20];
    BookieSession *session;
    char *out;
    const char *options = "{\"destination\":" MODEL ",\"capture\":{\"summaries\":true}}";
    CHECK(bookie_memory_session(memory, options, NULL, &session, &out), out);
    bookie_string_free(out);
    size_t end = sprintf(history, "{\"results\":[]}") - 2;
    for (int turn = 0; ask_model(session, history), script[turn]; turn += 2) {
        CHECK(bookie_session_call(session, script[turn], script[turn + 1], MODEL, NULL, &out), out);
        // An output, {text, isError}, goes into the history as it is.
        end += snprintf(history + end, sizeof history - end, "%s%s]}", turn ? "," : "", out) - 2;
        bookie_string_free(out);
        if (end + 2 >= sizeof history) fputs("the history is full\n", stderr), exit(1);
    }
    if (revoke) bookie_session_revoke(session), ask_model(session, history);
    bookie_session_free(session);
}

int main(void) {
    BookieMemory *memory;
    char *out;
    CHECK(bookie_memory_open("{\"key\":\"example:c\"}", &memory, &out), out);
    bookie_string_free(out);
    converse(memory, (const char *[]){"bookie_remember", "{\"summary\":\"The workshop theme is old maps\"}", NULL}, 0);
    converse(memory, (const char *[]){"bookie_search", "{\"query\":\"workshop theme\"}", NULL}, 1);
    bookie_memory_free(memory);
}
