// One host in one world, after `bookie setup`.
import assert from "node:assert/strict";
import { OpenCodeServer } from "./opencode-server.mjs";
import { World } from "./world.mjs";

export const PINNED = "Answer in British English";
export const SAVE_REQUEST = "nothing was saved to project memory";

/** How often the request holds `text`. */
export const count = (request, text) => request.text.split(text).length - 1;

export class Agent {
  /** In a new world, whose repository has a pinned note. */
  static async create(t, host) {
    const agent = new Agent(await World.create(t), host);
    agent.setUp();
    agent.world.remember(PINNED, "--pin");
    return agent;
  }

  constructor(world, host) {
    Object.assign(this, { world, host });
    host.prepare(world);
  }

  setUp(...flags) {
    return this.world.bookie(["setup", this.host.id, ...flags]);
  }

  /** `opencode run` exits before a plugin can prolong its turn. Its server stays, as it does behind the screen. */
  async stayOpen() {
    if (this.host.id === "opencode") this.server = await OpenCodeServer.start(this.world);
  }

  /** Runs one turn, and gives the requests that offered tools. The whole script must be used. */
  async ask(prompt, { script = [], cwd = this.world.repository, resumes = false } = {}) {
    const { model } = this.world;
    const before = model.requests.length;
    model.script = [...script];
    if (this.server) await this.server.ask(prompt, resumes);
    else this.output = await this.world.run(this.host.command(prompt, resumes), cwd);
    assert.deepEqual(model.script, [], this.output);
    return model.requests.slice(before).filter(({ tools }) => tools.length > 0);
  }
}
