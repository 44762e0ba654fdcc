// Finds the processes that a test has started, even those whose parent has gone.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Those that have the test's scratch `home` as their HOME. */
export function processesIn(home) {
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return pids.flatMap((pid) => {
    const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0");
    try {
      return read("environ").includes(`HOME=${home}`) ? [{ pid: Number(pid), command: read("cmdline").join(" ") }] : [];
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

/** Waits for `check` to give something true, and gives that. */
export async function until(check, describe) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(describe());
}
