// The real embedding model, through each binding.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startDrivers } from "./support/drivers.mjs";
import { temporaryFolder } from "./support/files.mjs";
import { runScenario } from "./support/scenario.mjs";

const model = process.env.BOOKIE_TEST_MODEL;
assert.ok(model, "set BOOKIE_TEST_MODEL to what scripts/test-model prints");

const drivers = startDrivers();
after(() => Promise.all(Object.values(drivers).map((driver) => driver.stop())));

const summary = "Photos are resized to 800 pixels before upload";
const search = { call: "memory.search", with: { query: "How large can an image be?" } };
const steps = [
  { call: "memory.open", with: { key: "test" } },
  { call: "memory.remember", with: { summary } },
  { ...search, expect: { results: [] } },
  { call: "memory.setMeaning", with: { model }, expect: { state: "on", embedded: 0, waiting: 1 } },
  { call: "memory.embedNotes", with: {}, expect: { embedded: 1, waiting: 0 } },
  { ...search, expect: { results: [{ excerpt: summary }] } },
];

for (const binding of Object.keys(drivers)) {
  test(`${binding}: the model finds a note in other words`, (t) =>
    runScenario(steps, temporaryFolder(t), drivers, binding));
}
