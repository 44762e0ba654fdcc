import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { Agent, count } from "./support/agent.mjs";
import { claude } from "./support/hosts.mjs";
import { World } from "./support/world.mjs";

const PNPM = "I want pnpm to install packages";
const REFUNDS = "Refunds are paid on Fridays";
const ROUNDING = "Invoices are rounded half to even";
const LABELS = "Parcel labels use violet ink";
const UNSHARED = "Parcel labels bore me";

/** Someone with a machine, a Bookie home and a clone of their own. */
async function person(t, origin) {
  const world = await World.create(t);
  const agent = new Agent(world, claude);
  agent.setUp();
  const cwd = world.path("our shop");
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const gitIn = (folder, ...args) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, env: world.env, encoding: "utf8", stdio: "pipe" });
  const git = (...args) => gitIn(cwd, ...args);
  const bookie = (...args) => world.bookie(args, cwd);
  const remote = origin ?? world.path("origin.git");
  if (!origin) gitIn(world.folder, "init", "--bare", remote);
  gitIn(world.folder, "clone", remote, cwd);
  return {
    world,
    remote,
    git,
    bookie,
    decide: (title, body) => bookie("--vault", "team", "new", "decision", title, "--state=accepted", `--body=${body}`),
    push() {
      git("add", "--all");
      git("commit", "--message=Test");
      git("push", "origin", "HEAD");
    },
    /** Gives the turn's last request. */
    ask: async (prompt, options) => (await agent.ask(prompt, { cwd, ...options })).at(-1),
  };
}

test("claude: a preference, a teammate's Decision and a shared note, in two clones", async (t) => {
  const teammate = await person(t);
  teammate.bookie("init", "team", "--title", "Shop");
  teammate.decide("Payday", REFUNDS);
  teammate.push();
  const me = await person(t, teammate.remote);

  await t.test("what I said once in another folder is known here, and nothing of the vault is", async () => {
    mkdirSync(me.world.path("unrelated"));
    me.world.bookie(["remember", "--global", PNPM], me.world.path("unrelated"));
    const script = [{ tool: "bookie_search", input: { query: "refunds" } }];
    const request = await me.ask("Install the packages. When are refunds paid?", { script });
    assert.equal(count(request, `[global] ${PNPM}`), 1);
    assert.match(request.text, /"results":\[\]/);
    for (const { text } of me.world.model.requests) assert.doesNotMatch(text, /payday|Fridays|DSN-/i);
  });

  await t.test("once I attach the vault, its Decision is known", async () => {
    me.bookie("attach", "team");
    const request = await me.ask("When are refunds paid?", { resumes: true });
    assert.equal(count(request, `[team, accepted Decision] Payday: ${REFUNDS}`), 1);
  });

  await t.test("a Decision that I pull is in the same conversation's next prompt, as the team's", async () => {
    teammate.decide("Halves", ROUNDING);
    teammate.push();
    assert.equal(count(await me.ask("How are invoices rounded?", { resumes: true }), ROUNDING), 0);
    me.git("pull", "--ff-only");
    const request = await me.ask("How are invoices rounded?", { resumes: true });
    assert.equal(count(request, "How are invoices rounded?"), 2);
    assert.equal(count(request, `[team, accepted Decision] Halves: ${ROUNDING}`), 1);
  });

  await t.test("the note that I share reaches my teammate's agent, and my others do not", async () => {
    me.bookie("remember", UNSHARED);
    me.bookie("share", me.bookie("remember", LABELS).uid);
    assert.match(me.git("status", "--short", "--ignored", "--untracked-files=all"), /^\?\? team\/.*\.md\n$/);
    me.push();
    teammate.git("pull", "--ff-only");
    teammate.bookie("attach", "team");
    const request = await teammate.ask("Install the packages. Which ink do parcel labels use?");
    assert.deepEqual(
      [`[team] ${LABELS}`, UNSHARED, PNPM].map((text) => count(request, text)),
      [1, 0, 0],
    );
  });

  for (const { world } of [me, teammate]) await world.assertNoBookieRuns();
});
