// One long-lived process for each binding. Each reads `KIND.OPERATION SLOT live|cancelled JSON` lines, and answers
// each with a line `{"result": …}` or `{"error": …}`. SLOT is a small number that names a handle. JSON is followed by a
// tab, the destination's JSON, a tab and the plain name of a tool or permission.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { built, c99, compile, root, sharedLibrary, valgrind } from "./native.mjs";

function start(program, ...args) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async call(operation, slot, cancelled, request, destination = null, name = "-") {
      const fields = [JSON.stringify(request), JSON.stringify(destination), name].join("\t");
      child.stdin.write(`${operation} ${slot} ${cancelled ? "cancelled" : "live"} ${fields}\n`);
      const { done, value } = await replies.next();
      assert.ok(!done, `${program} stopped during ${operation}`);
      return JSON.parse(value);
    },
    /** Resolves to the exit code. */
    async stop() {
      child.stdin.end();
      return (await exited)[0];
    },
  };
}

export function startDrivers() {
  return {
    rust: start(join(built, "scenario-driver")),
    c: start(...valgrind, compile("drivers/driver.c", c99, sharedLibrary)),
    node: start(process.execPath, join(root, "tests/drivers/driver.mjs")),
  };
}
