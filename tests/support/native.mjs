// Finds what cargo built, and builds C programs against it.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const built = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug");

export const c99 = ["gcc", "-std=c99"];
export const cxx = ["g++", "-std=c++11", "-xc++"];
export const sharedLibrary = [`-L${built}`, `-Wl,-rpath,${built}`, "-lbookie"];
export const staticLibrary = [`-L${built}`, "-l:libbookie.a", "-lpthread", "-ldl", "-lm"];

const checks = [
  "--quiet",
  "--error-exitcode=99",
  "--leak-check=full",
  "--show-leak-kinds=definite,indirect",
  "--errors-for-leak-kinds=definite,indirect",
  "--fair-sched=yes",
];

/** Goes before a command. With `scripts/test --all`, it makes any memory error or leak a failure. */
export const valgrind = process.env.BOOKIE_VALGRIND ? ["valgrind", ...checks] : [];

/** Compiles one file under tests/ with warnings as errors, and returns the program's path. */
export function compile(source, [compiler, ...language], library) {
  const folder = join(built, "c-tests");
  mkdirSync(folder, { recursive: true });
  const program = join(folder, `${basename(source, ".c")}-${compiler}`);
  const options = ["-g", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Iinclude", "-o", program];
  execFileSync(compiler, [...language, ...options, join("tests", source), ...library], { cwd: root });
  return program;
}
