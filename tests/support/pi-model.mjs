// A scripted chat-completions server on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const modelIds = ["main", "other", "aux"];

let calls = 0;

/** A scripted reply that calls one tool. */
export const toolCall = (name, args) => ({
  tool_calls: [
    { index: 0, id: `call${++calls}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
  ],
});

/** A scripted reply that is an HTTP error, which may be retried at once. */
export const failure = (status, message) => ({ status, message });

/** The text of one message of a request. */
export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

export const systemPrompt = (request) => textOf(request.messages[0]);
export const conversation = (request) => request.messages.slice(1).map(textOf).join("\n");
export const toolResults = (request) => request.messages.filter(({ role }) => role === "tool").map(textOf);
export const toolNames = (request) => (request.tools ?? []).map((tool) => tool.function.name);

class Model {
  /** The body of each request so far. */
  requests = [];
  /** The headers of each. */
  headers = [];
  #script = [];

  get last() {
    return this.requests.at(-1);
  }

  /** Queues replies: a text, a `toolCall`, a `failure` or a function that gives one. With none left, it says "ok". */
  script(...replies) {
    this.#script.push(...replies);
  }

  async reply(request, headers) {
    this.headers.push(headers);
    this.requests.push(request);
    const next = this.#script.shift() ?? "ok";
    const reply = typeof next === "function" ? await next(request) : next;
    return typeof reply === "string" ? { content: reply } : reply;
  }
}

export async function serveModels() {
  const models = Object.fromEntries(modelIds.map((id) => [id, new Model()]));
  const server = createServer(async (incoming, response) => {
    const request = await json(incoming);
    const delta = await models[request.model].reply(request, incoming.headers);
    if (delta.status) {
      response.writeHead(delta.status, { "content-type": "application/json", "retry-after-ms": "1" });
      return response.end(JSON.stringify({ error: { message: delta.message } }));
    }
    const choice = { index: 0, delta, finish_reason: delta.tool_calls ? "tool_calls" : "stop" };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { models, baseUrl: `http://127.0.0.1:${server.address().port}/v1`, close };
}
