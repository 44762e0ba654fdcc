// Saves a note in the current folder's memory, and prints what a search finds, or the request given. Compiles as C and as C++.
#include <bookie.h>
#include <stdio.h>

int main(int argc, char **argv) {
    BookieMemory *memory;
    char *found;
    if (bookie_memory_open("{\"folder\":\".\"}", &memory, NULL) != BOOKIE_STATUS_OK) return 1;
    if (bookie_memory_remember(memory, "{\"summary\":\"The theme is old maps\"}", NULL, NULL) != BOOKIE_STATUS_OK) return 2;
    BookieStatus status = bookie_memory_search(memory, argc > 1 ? argv[1] : "{\"query\":\"theme\"}", NULL, &found);
    puts(found);
    bookie_string_free(found);
    bookie_memory_free(memory);
    return status;
}
