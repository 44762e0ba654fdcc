// What only C can hand a session, and revoking from a second thread. Takes an empty folder.
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "bookie.h"

static const char *const to = "{\"opaque\":\"test model\"}";
static const char *const query = "{\"query\":\"ferry\"}";
static char *out;

#define EXPECT(call, status, text) \
    do { \
        assert((call) == (status)); \
        assert(strstr(out, text)); \
        bookie_string_free(out); \
    } while (0)
#define ANSWERS(name, arguments, destination, text) \
    EXPECT(bookie_session_call(session, name, arguments, destination, NULL, &out), BOOKIE_STATUS_OK, text)

static void *revoke_all(void *session) {
    bookie_session_revoke(session);
    return NULL;
}

int main(int argc, char **argv) {
    assert(argc == 2);
    char options[4096];
    snprintf(options, sizeof options, "{\"key\":\"test\",\"home\":\"%s/home\"}", argv[1]);
    const char *grant = "{\"destination\":{\"opaque\":\"test model\"},\"capture\":{\"summaries\":true}}";

    BookieMemory *memory;
    BookieSession *session = (BookieSession *)options;
    EXPECT(bookie_memory_session(NULL, grant, NULL, &session, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    assert(session == NULL);
    EXPECT(bookie_session_call(NULL, "bookie_search", query, to, NULL, &out), BOOKIE_STATUS_INVALID, "handle is NULL");
    bookie_session_revoke(NULL);
    bookie_session_free(NULL);

    assert(bookie_memory_open(options, &memory, NULL) == BOOKIE_STATUS_OK);
    assert(bookie_memory_session(memory, grant, NULL, &session, NULL) == BOOKIE_STATUS_OK);
    bookie_memory_free(memory);
    ANSWERS("bookie_remember", "{\"summary\":\"The ferry leaves at nine\"}", to, "\"isError\":false");

    ANSWERS("bookie_search", "{\"query\":", to, "invalid: the arguments");
    ANSWERS("bookie_remember", "{\"summary\":\"caf\xe9\"}", to, "invalid: the arguments");
    ANSWERS("bookie_remember", "{\"summary\":\"\\ud800\"}", to, "invalid: the arguments");
    ANSWERS("bookie_read", NULL, to, "invalid: the arguments");
    ANSWERS("bookie_\xff", query, to, "no such tool");
    ANSWERS(NULL, query, to, "no such tool");
    ANSWERS("bookie_search", query, NULL, "not granted");
    ANSWERS("bookie_search", query, "{\"opaque\":", "not granted");
    ANSWERS("bookie_search", query, "[\"test model\"]", "not granted");

    const char *odd = "{\"results\":[{\"text\":\"\\ud800 caf\xe9\"}]}";
    EXPECT(bookie_session_replay(session, odd, to, NULL, &out), BOOKIE_STATUS_OK, "\"kept\":false");
    EXPECT(bookie_session_replay(session, "{}", to, NULL, &out), BOOKIE_STATUS_INVALID, "results");
    odd = "{\"id\":\"none\",\"result\":{\"text\":\"\\ud800 caf\xe9\"}}";
    EXPECT(bookie_session_resume(session, odd, to, NULL, &out), BOOKIE_STATUS_OK, "stale");
    EXPECT(bookie_session_resume(session, NULL, to, NULL, &out), BOOKIE_STATUS_INVALID, "answer is NULL");
    EXPECT(bookie_session_revoke_only(session, "all", &out), BOOKIE_STATUS_INVALID, "disclosure or capture");

    ANSWERS("bookie_search", query, to, "leaves at nine");
    pthread_t thread;
    assert(pthread_create(&thread, NULL, revoke_all, session) == 0);
    for (int is_shown = 1; is_shown; bookie_string_free(out)) {
        assert(bookie_session_call(session, "bookie_search", query, to, NULL, &out) == BOOKIE_STATUS_OK);
        is_shown = strstr(out, "leaves at nine") != NULL;
    }
    assert(pthread_join(thread, NULL) == 0);
    ANSWERS("bookie_search", query, to, "denied: memory is not available");
    bookie_session_free(session);
    return 0;
}
