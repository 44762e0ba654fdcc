import assert from "node:assert/strict";
import { test } from "node:test";
import { Memory } from "bookie-node";
import { temporaryFolder } from "./support/files.mjs";
import { match } from "./support/match.mjs";

const destination = { opaque: "test model" };
const url = "https://docs.example.com/ferry/timetable";
const halfAPair = "\ud83d";
const oversized = "x".repeat(9 << 20);
const dreamReply = JSON.stringify({ projectMemory: "- The timetable has a new parser" });

async function open(t) {
  const memory = await Memory.open({ key: "test", home: temporaryFolder(t) });
  await memory.journal({ summary: "Moved the ferry timetable to the new parser" });
  const session = await memory.session({ destination, sessionId: "s1", capture: { summaries: true } });
  const stage = () => session.call("bookie_remember", { summary: "The timetable", deliveryUrl: url }, destination);
  return { memory, session, stage };
}

for (const [name, awkward] of Object.entries({ "half a surrogate pair": halfAPair, "9 MiB": oversized })) {
  test(`a prompt, reply or first message with ${name} fails no turn`, async (t) => {
    const { memory, session, stage } = await open(t);
    await memory.remember({ summary: "The lighthouse lamp needs a halogen bulb" });
    const prompt = `lighthouse lamp bulb ${awkward}`;
    assert.match((await session.brief({ prompt }, destination)).recalled, /halogen/);
    assert.match((await session.requestTitle({ message: prompt }, destination)).request.prompt, /lighthouse/);
    await stage();
    // The core finds no links in a reply of that size.
    const saved = awkward === oversized ? [] : [{ url }];
    match(await session.finishReply({ text: `${awkward}\n\nSee ${url}` }, destination), { saved }, "reply");
  });

  test(`research with ${name} is left out, and the staged link is saved`, async (t) => {
    const { session, stage } = await open(t);
    await stage();
    const research = [{ complete: true, sources: [{ locator: awkward, hash: "h1" }] }];
    const deliveries = await session.finishReply({ text: `See ${url}`, research }, destination);
    match(deliveries, { saved: [{ url }], failures: [{ $regex: "research" }] }, "reply");
  });

  test(`a model's text with ${name} ends the dream as a failure`, async (t) => {
    const { memory, session } = await open(t);
    assert.equal((await session.dream({}, () => awkward, destination)).status, "failed");
    match((await memory.status()).dream, { phase: "failed", pendingEntries: 1 }, "dream");
  });
}

test("the host's own mistakes still reject", async (t) => {
  const { session } = await open(t);
  const invalid = { code: "invalid-input" };
  await assert.rejects(session.brief({ promt: "lamp" }, destination), invalid);
  await assert.rejects(session.finishReply({ research: [] }, destination), invalid);
  await assert.rejects(session.applyDream({ text: dreamReply }, destination), invalid);
});

test("dream asks the model only when it is wanted and permitted", async (t) => {
  const { session } = await open(t);
  const complete = t.mock.fn(async () => dreamReply);
  match(await session.dream({ onlyIfDue: true }, complete, destination), { status: "skipped" }, "early");
  match(await session.dream({}, complete, { opaque: "another" }), { reason: { $regex: "not permitted" } }, "other");
  assert.equal(complete.mock.callCount(), 0);
  match(await session.dream({}, complete, destination), { status: "applied", consolidated: 1 }, "dream");
  const asked = { system: { $regex: "JSON" }, prompt: { $regex: "ferry timetable" } };
  match(complete.mock.calls, [{ arguments: [asked] }], "calls");
});

test("a throw is the model's failure", async (t) => {
  const { memory, session } = await open(t);
  const complete = () => Promise.reject(new Error("timed out"));
  const cause = { $regex: "timed out" };
  match(await session.dream({}, complete, destination), { status: "failed", reason: cause }, "dream");
  match((await memory.status()).dream, { pendingEntries: 1, lastFailure: { message: cause } }, "status");
  match(await session.title({ message: "Fix it" }, complete, destination), { event: null, skipped: cause }, "title");
});

test("a dream that is cancelled while the model works changes nothing", async (t) => {
  const { memory, session } = await open(t);
  const controller = new AbortController();
  const complete = () => {
    controller.abort();
    return dreamReply;
  };
  assert.equal((await session.dream({}, complete, destination, { signal: controller.signal })).status, "failed");
  match((await memory.status()).dream, { phase: "failed", pendingEntries: 1 }, "dream");
});

test("title asks the model once", async (t) => {
  const { session } = await open(t);
  const complete = t.mock.fn(async () => "Ferry timetable fix");
  const title = () => session.title({ message: "Fix the ferry timetable" }, complete, destination);
  assert.equal((await title()).event.title, "Ferry timetable fix");
  assert.equal((await title()).event, null);
  assert.equal(complete.mock.callCount(), 1);
});
