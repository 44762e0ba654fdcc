// An agent on the Anthropic SDK saves a decision. A second session recalls it, and then forgets it.
import Anthropic from "@anthropic-ai/sdk";
import { Memory } from "bookie-node";

const [baseUrl, model, apiKey] = [process.argv[2], process.argv[3], process.env.API_KEY];
if (!baseUrl || !model || !apiKey) throw new Error("usage: API_KEY=… node agent.mjs BASE_URL MODEL");
const client = new Anthropic({ baseURL: baseUrl, apiKey, authToken: null });
const destination = { provider: "anthropic", model, api: "anthropic-messages", baseUrl };

async function converse(memory: Memory, prompt: string): Promise<string> {
  const session = await memory.session({ destination, capture: { summaries: true } });
  const system = session.instructions();
  const tools = session.tools().map(({ name, description, inputSchema }): Anthropic.Tool => {
    return { name, description, input_schema: { ...inputSchema, type: "object" } };
  });
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
  const results: (Anthropic.ToolResultBlockParam & { content: string })[] = [];
  for (;;) {
    // Before every request: what was fit to show a turn ago may have been forgotten since.
    const replay = await session.replay({ results: results.map(({ content }) => ({ text: content })) }, destination);
    for (const [index, { text }] of replay.results.entries()) results[index].content = text;

    const { content } = await client.messages.create({ model, max_tokens: 1024, system, tools, messages });
    const calls = content.filter((block) => block.type === "tool_use");
    if (calls.length === 0) return content.map((block) => (block.type === "text" ? block.text : "")).join("");
    for (const { id, name, input } of calls) {
      const { text, isError } = await session.call(name, input, destination);
      results.push({ type: "tool_result", tool_use_id: id, content: text, is_error: isError });
    }
    messages.push({ role: "assistant", content }, { role: "user", content: results.slice(-calls.length) });
  }
}

const memory = await Memory.open({ key: "example:typescript" });
console.log(await converse(memory, "Let's make the workshop theme old maps."));
console.log(await converse(memory, "Which workshop theme did we pick? Then forget it."));
memory.close();
