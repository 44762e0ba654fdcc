// One memory, two models. The cloud one gets neither a local note nor what the local one saves after reading it.
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>
#include "bookie.h"

struct ToolCall { const char *name, *arguments; };

// Calls a Bookie function, supplying its last argument. Returns its JSON, or throws it.
template <class Function, class... Arguments> std::string json(Function function, Arguments... arguments) {
    char *out = nullptr;
    const BookieStatus status = function(arguments..., &out);
    const std::unique_ptr<char, decltype(&bookie_string_free)> owned(out, bookie_string_free);
    return status == BOOKIE_STATUS_OK ? std::string(out) : throw std::runtime_error(out);
}

// Prints each request that `model` gets. `script` stands in for the tool calls that it answers with.
void converse(BookieMemory *memory, const std::string &model, const char *classes, std::vector<ToolCall> script) {
    const auto options = R"({"capture":{"summaries":true},"destination":)" + model + R"(,"classes":)" + classes + "}";
    BookieSession *session;
    json(bookie_memory_session, memory, options.c_str(), nullptr, &session);
    const std::unique_ptr<BookieSession, decltype(&bookie_session_free)> owned(session, bookie_session_free);
    std::string history;
    for (auto call = script.begin();; ++call) {
        const auto earlier = R"({"results":[)" + history + "]}";
        std::cout << R"({"to":)" << model << R"(,"system":)" << json(bookie_session_instructions, session)
                  << R"(,"tools":)" << json(bookie_session_tools, session) << R"(,"history":)"
                  << json(bookie_session_replay, session, earlier.c_str(), model.c_str(), nullptr) << "}\n";
        if (call == script.end()) return;
        if (!history.empty()) history += ",";
        history += json(bookie_session_call, session, call->name, call->arguments, model.c_str(), nullptr);
    }
}

int main() {
    const auto local = R"({"opaque":"llama.cpp in process"})";
    const auto cloud = R"({"provider":"cloud","model":"large","api":"chat","baseUrl":"https://api.example.com"})";
    BookieMemory *memory;
    json(bookie_memory_open, R"({"key":"example:cpp"})", &memory);
    const std::unique_ptr<BookieMemory, decltype(&bookie_memory_free)> owned(memory, bookie_memory_free);
    json(bookie_memory_remember, memory, R"({"summary":"The workshop theme is old maps"})", nullptr);
    json(bookie_memory_remember, memory, R"({"summary":"Workshop budget: 900 euros","sensitivity":"local"})", nullptr);

    const ToolCall search{"bookie_search", R"({"query":"workshop"})"};
    const ToolCall save{"bookie_remember", R"({"summary":"Workshop printing may take a third of the 900 euros"})"};
    converse(memory, local, R"(["internal","local"])", {search, save});
    converse(memory, cloud, R"(["internal"])", {search});
    converse(memory, local, R"(["internal","local"])", {search});
}
