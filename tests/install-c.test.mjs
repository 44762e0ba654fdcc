import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "./support/files.mjs";
import { paraphrase, testModel } from "./support/meaning.mjs";
import { built, root } from "./support/native.mjs";

const header = readFileSync(join(root, "include/bookie.h"), "utf8");
const soname = `libbookie.so.${header.match(/#define BOOKIE_ABI_VERSION (\d+)/)[1]}`;
const functions = header.replace(/\/\/.*/g, "").match(/bookie_\w+(?=\()/g);

test("the C library installs into an empty prefix", async (t) => {
  const folder = temporaryFolder(t);
  const prefix = join(folder, "stage/opt/bookie");
  const run = (command, env) =>
    execFileSync("sh", ["-ec", command], {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, PREFIX: prefix, PKG_CONFIG_PATH: join(prefix, "lib/pkgconfig"), ...env },
    });
  run('"$INSTALL" --dev /opt/bookie', { INSTALL: join(root, "scripts/install-c"), DESTDIR: "stage" });
  cpSync(join(root, "tests/c/installed"), folder, { recursive: true });

  function assertRecalls(program, { shared }) {
    assert.equal(run(`readelf -d ${program}`).includes(`[${soname}]`), shared);
    const { results } = JSON.parse(run(program, { BOOKIE_HOME: join(folder, `${program}-home`) }));
    assert.equal(results[0].excerpt, "The theme is old maps");

    const env = { BOOKIE_HOME: temporaryFolder(t), REQUEST: JSON.stringify({ query: paraphrase }) };
    run('"$BOOKIE" meaning on --model "$MODEL"', { ...env, BOOKIE: join(built, "bookie"), MODEL: testModel() });
    assert.equal(JSON.parse(run(`${program} "$REQUEST"`, env)).results[0].excerpt, "The theme is old maps");
  }

  await t.test("the soname has the ABI version, and both libraries expose the header's functions alone", () => {
    assert.ok(run('readelf -d "$PREFIX/lib/libbookie.so"').includes(`soname: [${soname}]`));
    for (const library of ['-D "$PREFIX/lib/libbookie.so"', '-g "$PREFIX/lib/libbookie.a"']) {
      const symbols = run(`nm --defined-only ${library}`).match(/(?<=^\w+ \w ).+/gm);
      assert.deepEqual(symbols.sort(), functions.toSorted());
    }
  });

  await t.test("C saves and recalls through pkg-config", () => {
    run('gcc recall.c -o shared $(pkg-config --cflags --libs bookie) -Wl,-rpath,"$PREFIX/lib"');
    assertRecalls("./shared", { shared: true });
    run("gcc recall.c -o static $(pkg-config --cflags --libs --static bookie | sed s/-lbookie/-l:libbookie.a/)");
    assertRecalls("./static", { shared: false });
  });

  await t.test("C++ saves and recalls through CMake", () => {
    run('cmake -B build -DCMAKE_PREFIX_PATH="$PREFIX" && cmake --build build');
    assertRecalls("build/shared", { shared: true });
    assertRecalls("build/static", { shared: false });
  });
});
