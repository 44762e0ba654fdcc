// OpenCode's server, which its interactive screen talks to.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { processesIn, until } from "./processes.mjs";

export class OpenCodeServer {
  /** What it has told its screen, as the raw stream of events. */
  events = "";

  static async start(world) {
    const child = world.start(["opencode", "serve", "--hostname=127.0.0.1", "--port=0"], world.repository);
    const address = () => child.output.match(/http:\/\/127\.0\.0\.1:\d+(?=\s)/)?.[0];
    const server = Object.assign(new OpenCodeServer(), { world, url: await until(address, () => child.output) });
    // The stream breaks when the world ends.
    server.#listen(await fetch(`${server.url}/event`)).catch(() => {});
    return server;
  }

  /** Runs one turn, and whatever the plugin adds to it. */
  async ask(text, resumes) {
    if (!resumes) this.session = await this.#call("/session", {});
    await this.#call(`/session/${this.session.id}/message`, { parts: [{ type: "text", text }] });
    await until(
      async () => this.world.model.script.length === 0 && (await this.#staysIdle()),
      () => `never finished: ${this.events}`,
    );
  }

  /** Nothing announces that the plugin has chosen not to go on, so this watches for a while. */
  async #staysIdle() {
    for (let look = 0; look < 5; look++) {
      await sleep(100);
      const hasHook = processesIn(this.world.home).some(({ command }) => command.includes(" hook opencode"));
      if (hasHook || Object.keys(await this.#call("/session/status")).length > 0) return false;
    }
    return true;
  }

  async #listen(response) {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) this.events += text;
  }

  async #call(path, body) {
    const post = body && {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    const response = await fetch(this.url + path, post);
    assert.ok(response.ok, `${path}: ${response.status}`);
    return response.json();
  }
}
