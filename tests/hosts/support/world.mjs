// A user's machine in a scratch folder: a home, a repository with a subfolder and a worktree, and `bookie` off PATH.
// Every path has a space in it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, linkSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { commitAll } from "../../support/git.mjs";
import { built, root } from "../../support/native.mjs";
import { Model } from "./model.mjs";
import { processesIn, until } from "./processes.mjs";

const RUN_LIMIT_MS = 120_000;

export class World {
  /** It lasts as long as the test `t`. */
  static async create(t) {
    const world = new World(await new Model().start());
    t.after(() => world.#remove());
    return world;
  }

  constructor(model) {
    this.model = model;
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "bookie hosts ")));
    this.home = this.path("home");
    this.bookieHome = this.path("home/bookie home");
    this.program = this.path("my tools/bookie");
    this.repository = this.path("shop");
    this.subfolder = this.path("shop/billing");
    this.worktree = this.path("shop tomorrow");
    this.env = this.#environment();
    for (const folder of ["home", "my tools", "tmp"]) mkdirSync(this.path(folder));
    this.install();
    this.write("shop/billing/ledger.py", "total = 0\n");
    commitAll(this.repository);
    execFileSync("git", ["worktree", "add", "-q", "--detach", this.worktree], { cwd: this.repository, env: this.env });
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  install() {
    try {
      linkSync(join(built, "bookie"), this.program);
    } catch {
      // The temporary folder is on another file system.
      copyFileSync(join(built, "bookie"), this.program);
    }
  }

  /** Runs the command, and gives its result. */
  bookie(args, cwd = this.repository) {
    return JSON.parse(execFileSync(this.program, ["--json", ...args], { cwd, env: this.env, encoding: "utf8" }));
  }

  /** Saves a note, and gives its id. */
  remember(text, ...flags) {
    return this.bookie(["remember", text, ...flags]).uid;
  }

  /** Starts a program, whose `output` grows as it prints. */
  start([program, ...args], cwd) {
    const options = { cwd, env: { ...this.env, PWD: cwd }, timeout: RUN_LIMIT_MS, killSignal: "SIGKILL" };
    const child = Object.assign(spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] }), {
      output: "",
    });
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (chunk) => {
        child.output += chunk;
      });
    }
    return child;
  }

  /** Runs a program that must succeed, and gives what it printed. */
  async run(command, cwd = this.repository) {
    const child = this.start(command, cwd);
    const [code, signal] = await once(child, "close");
    assert.equal(code ?? signal, 0, `${command.join(" ")}\n${child.output}`);
    return child.output;
  }

  async assertNoBookieRuns() {
    const running = () => processesIn(this.home).filter(({ command }) => command.startsWith(this.program));
    await until(
      () => running().length === 0,
      () => `left behind: ${JSON.stringify(running())}`,
    );
  }

  #environment() {
    const { url } = this.model;
    const proxies = { HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
    return {
      PATH: [join(root, "tests/hosts/node_modules/.bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
      HOME: this.home,
      TMPDIR: this.path("tmp"),
      BOOKIE_HOME: this.bookieHome,
      LANG: "C.UTF-8",
      SHELL: "/bin/bash",
      GIT_CONFIG_NOSYSTEM: "1",
      ...proxies,
      ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toLowerCase(), value])),
    };
  }

  #remove() {
    for (const { pid } of processesIn(this.home)) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }
    this.model.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
