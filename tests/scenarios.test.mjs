import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { operations } from "./drivers/operations.mjs";
import { startDrivers } from "./support/drivers.mjs";
import { temporaryFolder } from "./support/files.mjs";
import { runScenario } from "./support/scenario.mjs";

const folder = new URL("scenarios/", import.meta.url);
const drivers = startDrivers();
const stopAll = () => Promise.all(Object.values(drivers).map((driver) => driver.stop()));
after(stopAll);

const read = (file) => Object.entries(JSON.parse(readFileSync(new URL(file, folder), "utf8")));
const scenarios = readdirSync(folder).flatMap(read);

for (const [title, steps] of scenarios) {
  for (const binding of Object.keys(drivers)) {
    test(`${binding}: ${title}`, (t) => runScenario(steps, temporaryFolder(t), drivers, binding));
  }
}

test("every operation of the table succeeds in some scenario", () => {
  const successes = scenarios.flatMap(([, steps]) => steps).filter((step) => !step.error);
  const untried = Object.keys(operations).filter((name) => !successes.some((step) => step.call === name));
  assert.deepEqual(untried, []);
});

test("every driver exits cleanly, the C one under valgrind", async () => {
  assert.deepEqual(await stopAll(), [0, 0, 0]);
});
