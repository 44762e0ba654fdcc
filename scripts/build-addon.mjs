// Builds bookie-node/bookie.node with cargo alone, so that it works where development dependencies are not installed.
// BOOKIE_PROFILE=dev leaves it unoptimised, which the install tests use.
// With --dev it builds bookie.dev.node for the tests instead, and links bookie.node to that only if there is none.
import { spawnSync } from "node:child_process";
import { copyFileSync, lstatSync, renameSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("../bookie-node", import.meta.url)));
const dev = process.argv.includes("--dev");

// The whole workspace in development, so that the tests and the addon share one set of compiled dependencies.
const scopes = { dev: ["--workspace", "--lib"], release: ["--release"] };
const profile = process.env.BOOKIE_PROFILE || "release";
if (!Object.hasOwn(scopes, profile)) throw new Error(`BOOKIE_PROFILE must be dev or release, not ${profile}`);
// Asking for the examples turns on the features that the tests' dependencies need, so nothing is compiled twice.
const scope = dev ? ["--workspace", "--lib", "--bins", "--examples"] : scopes[profile];
const cargo = spawnSync("cargo", ["build", "--locked", "--message-format=json-render-diagnostics", ...scope], {
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
});
if (cargo.error) {
  console.error(`Building Bookie's addon needs Rust and a C compiler, but cargo did not start: ${cargo.error.message}`);
}
if (cargo.status !== 0) process.exit(1);

const [library] = cargo.stdout
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .find((message) => message.target?.name === "bookie_node").filenames;

// Writing over an addon in place would crash a process that has it loaded.
copyFileSync(library, "staged.node");
renameSync("staged.node", dev ? "bookie.dev.node" : "bookie.node");
if (!lstatSync("bookie.node", { throwIfNoEntry: false })) symlinkSync("bookie.dev.node", "bookie.node");
