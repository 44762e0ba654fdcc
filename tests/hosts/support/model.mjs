// A scripted model on loopback. It is also the hosts' proxy, and refuses whatever they would fetch through it.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { protocolAt } from "./protocols.mjs";

/** A host's own request that offers no tools asks for a title or a summary. */
const SUMMARY = "<state_snapshot>The work so far, in short.</state_snapshot>";

const stringsIn = (value) =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap((inner) => stringsIn(inner));

export class Model {
  /** Every request so far, as `{ body, text, tools }`. `text` joins all the strings of the body. */
  requests = [];
  /**
   * The replies to come, one for each request that offers tools. Then it says "Done."
   * Each is `{ text }` or `{ tool, input }`, with the end of a tool's name, or a function of the request that gives one.
   */
  script = [];
  /** The reply to a request that offers no tools, or a function that gives it. */
  plainReply = SUMMARY;
  #server = createServer((request, response) => {
    this.#answer(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  async start() {
    this.#server.on("connect", (_, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  async #answer(request, response) {
    const protocol = request.method === "POST" && request.url.startsWith("/") && protocolAt(request.url);
    if (!protocol) return response.writeHead(404).end();
    const body = await json(request);
    const sent = { body, text: stringsIn(body).join("\n"), tools: protocol.tools(body) };
    this.requests.push(sent);
    const events = protocol.events({ id: `id_${randomUUID()}`, tokens: 10, ...(await this.#replyTo(sent)) });
    if (request.url.endsWith(":generateContent")) {
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(events[0]));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  async #replyTo(sent) {
    const { plainReply } = this;
    if (sent.tools.length === 0) return { text: typeof plainReply === "function" ? await plainReply() : plainReply };
    const next = this.script.shift() ?? { text: "Done." };
    const reply = typeof next === "function" ? await next(sent) : next;
    if (!reply.tool) return reply;
    const named = (matches) => sent.tools.find(({ name }) => name && matches(name));
    const tool = named((name) => name === reply.tool) ?? named((name) => name.endsWith(`_${reply.tool}`));
    if (!tool) throw new Error(`${reply.tool} is not among ${sent.tools.map(({ name }) => name)}`);
    return { ...reply, tool };
  }
}
