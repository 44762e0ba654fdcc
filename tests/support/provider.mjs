// A model provider on loopback that speaks all four API shapes, and a configuration for it.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { token } from "./vault.mjs";

const reply = JSON.stringify({ projectMemory: "- The railing is painted" });
const ANSWERS = {
  "/v1/chat/completions": { choices: [{ message: { role: "assistant", content: reply }, finish_reason: "stop" }] },
  "/v1/responses": {
    id: "r",
    status: "completed",
    model: "small",
    output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: reply }] }],
  },
  "/v1/messages": { content: [{ type: "text", text: reply }], stop_reason: "end_turn" },
  "/v1/models/small:generateContent": {
    candidates: [{ content: { role: "model", parts: [{ text: reply }] }, finishReason: "STOP" }],
  },
};

/** It lists one model, and answers a wrong key by repeating it. `dreams` has the bodies of the requests to that model. */
export async function provider(t, keys = [token, "from-the-environment"]) {
  const dreams = [];
  const server = createServer(async (request, response) => {
    const { headers, url } = request;
    const key =
      headers["x-api-key"] ?? headers["x-goog-api-key"] ?? (headers.authorization ?? "").replace(/^Bearer ?/, "");
    const catalog = headers["x-goog-api-key"] ? { models: [{ name: "models/small" }] } : { data: [{ id: "small" }] };
    if (ANSWERS[url]) dreams.push(await text(request));
    const answer = keys.includes(key) && (/^\/v1\/models(\?|$)/.test(url) ? catalog : ANSWERS[url]);
    response
      .writeHead(answer ? 200 : 401, { "content-type": "application/json" })
      .end(answer ? JSON.stringify(answer) : key);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, dreams };
}

export const twoModels = ({ baseUrl }, api = "openai-completions") => `# Mine
[providers.shed]
type = "custom"
provider = "Shed"
api = "${api}"
baseUrl = "${baseUrl}"
apiKey = "${token}"
[provider_models]
a = { provider = "shed", id = "small" }
b = { provider = "shed", id = "large" }
[available_models]
a = { model = "a" }
b = { model = "b" }
`;
