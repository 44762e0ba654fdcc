import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { temporaryFolder } from "./support/files.mjs";
import { c99, compile, cxx, sharedLibrary, staticLibrary, valgrind } from "./support/native.mjs";

function checkBoundary(t, program, ...args) {
  const folder = temporaryFolder(t);
  const { status, stderr } = spawnSync(program, [...args, folder], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  assert.deepEqual(readdirSync(folder), []);
}

test("NULL and invalid UTF-8 are refused and write nothing: C99, shared library", (t) => {
  checkBoundary(t, ...valgrind, compile("c/boundary.c", c99, sharedLibrary));
});

test("the same from C++, with the static library", (t) => {
  checkBoundary(t, compile("c/boundary.c", cxx, staticLibrary));
});

test("a session refuses malformed bytes, and is revoked from another thread", (t) => {
  const command = [...valgrind, compile("c/session.c", c99, [...sharedLibrary, "-pthread"])];
  const { status, stderr } = spawnSync(command[0], [...command.slice(1), temporaryFolder(t)], { encoding: "utf8" });
  assert.equal(status, 0, stderr);
});
