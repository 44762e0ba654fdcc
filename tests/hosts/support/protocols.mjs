// The four model APIs that the hosts speak: which tools a request offers, and the events that stream one reply.
// A reply is `{ text }` or `{ tool, input }`, with an `id` and the `tokens` that the conversation is said to fill.

const anthropic = {
  path: /\/v1\/messages(\?|$)/,
  tools: (body) => body.tools ?? [],
  events({ id, text, tool, input, tokens }) {
    const usage = { input_tokens: tokens, output_tokens: 1 };
    const [block, delta, reason] = tool
      ? [
          { type: "tool_use", id, name: tool.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
          "tool_use",
        ]
      : [{ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"];
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model: "m", content: [], usage } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: reason }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  path: /\/v1\/responses$/,
  tools(body) {
    const groups = [body, ...body.input].flatMap((holder) => holder.tools ?? []);
    return groups.flatMap((group) => group.tools?.map((tool) => ({ ...tool, namespace: group.name })) ?? group);
  },
  events({ id, text, tool, input, tokens }) {
    let item = { type: "message", id, role: "assistant", content: [{ type: "output_text", text }] };
    if (tool) {
      const call = { call_id: id, name: tool.name, namespace: tool.namespace };
      item =
        tool.type === "custom"
          ? { type: "custom_tool_call", ...call, input }
          : { type: "function_call", ...call, arguments: JSON.stringify(input) };
    }
    const usage = { input_tokens: tokens, output_tokens: 0, total_tokens: tokens };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

const gemini = {
  path: /:(streamG|g)enerateContent/,
  tools: (body) => (body.tools ?? []).flatMap((group) => group.functionDeclarations ?? []),
  events({ text, tool, input, tokens }) {
    const part = tool ? { functionCall: { name: tool.name, args: input } } : { text };
    const candidate = { content: { role: "model", parts: [part] }, finishReason: "STOP" };
    return [{ candidates: [candidate], usageMetadata: { promptTokenCount: tokens, totalTokenCount: tokens } }];
  },
};

const chat = {
  path: /\/v1\/chat\/completions$/,
  tools: (body) => (body.tools ?? []).map((tool) => tool.function),
  events({ id, text, tool, input, tokens }) {
    const call = tool && { index: 0, id, function: { name: tool.name, arguments: JSON.stringify(input) } };
    const delta = { role: "assistant", ...(call ? { tool_calls: [call] } : { content: text }) };
    const choice = { index: 0, delta, finish_reason: call ? "tool_calls" : "stop" };
    return [{ id, choices: [choice], usage: { prompt_tokens: tokens, completion_tokens: 0, total_tokens: tokens } }];
  },
};

export const protocolAt = (url) => [anthropic, responses, gemini, chat].find(({ path }) => path.test(url));
