import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Agent, PINNED } from "./support/agent.mjs";
import { hosts } from "./support/hosts.mjs";
import { World } from "./support/world.mjs";

const CHOICE = "Which carrier takes the parcels?";

function fill(world) {
  for (let shelf = 0; shelf < 5_000; shelf++) {
    world.write(`notes/${shelf}.md`, `# Shelf ${shelf}\n\nShelf ${shelf} holds crate c${shelf}.\n`);
  }
  world.bookie(["import", world.path("notes")]);
  for (let entry = 1; entry <= 70; entry++) {
    world.bookie([
      "journal",
      `Stocktake ${entry} is done. ${"Every crate was counted, and then counted again. ".repeat(4)}`,
    ]);
  }
  world.remember(PINNED, "--pin");
  world.remember("The carrier is not settled", "--choice", CHOICE);
}

/** What the hook gives a new conversation of this host. */
function briefFor(host, world) {
  const send = (hook_event_name) => {
    const input = JSON.stringify({ hook_event_name, session_id: "by hand", cwd: world.repository, prompt: "Hello" });
    return execFileSync(world.program, ["hook", host.id], { input, env: world.env, encoding: "utf8" });
  };
  return JSON.parse(send("SessionStart") || send("BeforeAgent")).hookSpecificOutput.additionalContext.trim();
}

test("with 5,000 notes and 70 waiting entries, the brief arrives whole", async (t) => {
  const world = await World.create(t);
  fill(world);
  for (const host of hosts) {
    await t.test(host.id, async () => {
      const agent = new Agent(world, host);
      agent.setUp();
      const brief = briefFor(host, world);
      assert.ok(brief.length > 6_000, brief);
      for (const part of [PINNED, CHOICE, "Stocktake 70 is", "older notes are not listed"]) {
        assert.ok(brief.includes(part), `${part} is not in ${brief}`);
      }
      const [request] = await agent.ask("Hello");
      assert.ok(request.text.includes(brief), request.text.slice(request.text.indexOf("Saved memory")));
    });
  }
});
