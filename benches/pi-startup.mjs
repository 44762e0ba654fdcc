// What the package adds to Pi's start-up. It uses the release addon, or the one in BOOKIE_ADDON.
// Usage: node benches/pi-startup.mjs [RUNS]
import assert from "node:assert/strict";
import { piHost, toolNames } from "../tests/support/pi.mjs";

const runs = Number(process.argv[2] ?? 21);
assert.ok(Number.isInteger(runs) && runs > 0, "RUNS must be a positive whole number");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const cleanups = [];
const host = await piHost({ after: (cleanup) => cleanups.push(cleanup) });

/** Milliseconds from the spawn until Pi answers a command, and until the model has the first prompt. */
async function measure(bookie) {
  const start = performance.now();
  const pi = await host.rpc({ bookie });
  const times = { ready: performance.now() - start };
  host.main.script(() => {
    times.firstRequest = performance.now() - start;
    return "ok";
  });
  await pi.prompt("What is the workshop theme?");
  await pi.close();
  assert.equal(toolNames(host.main.last).includes("bookie_search"), bookie);
  return times;
}

try {
  const memory = await host.memory();
  await memory.remember({ summary: "The workshop theme is owls." });
  await memory.allow({ anyModel: true });
  // The first runs fill the caches of Node and of Pi's TypeScript loader.
  const cold = { without: await measure(false), with: await measure(true) };
  const pairs = [];
  for (let run = 0; run < runs; run++) pairs.push({ without: await measure(false), with: await measure(true) });

  const row = (samples, moment) => {
    const [bare, full] = ["without", "with"].map((side) => Math.round(median(samples.map((s) => s[side][moment]))));
    return { without: bare, with: full, added: full - bare };
  };
  console.log(`Medians of ${runs} alternating runs, in milliseconds`);
  console.table({
    ready: row(pairs, "ready"),
    "first request": row(pairs, "firstRequest"),
    "ready, first run only": row([cold], "ready"),
  });
} finally {
  for (const cleanup of cleanups) await cleanup();
}
