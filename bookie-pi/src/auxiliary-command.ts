// An auxiliary model that is a program.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const MAX_REPLY_BYTES = 1 << 20;
/**
 * Leaves a watchdog in the new process group, which Node could not put there, and becomes the program. No shell reads
 * the arguments. The watchdog's pipe closes when Pi dies, however it does.
 */
const WATCHED = '( (read _ <&3; rm -rf -- "$0"; kill -KILL 0) >/dev/null & ); exec "$@" 3<&-';
const NOT_STARTED = [126, 127];

/** Gives the program's output for `input`. A failure's message is stored, so it quotes none. */
export async function runCommand(command: readonly string[], input: string, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  const cwd = mkdtempSync(join(tmpdir(), "bookie-dream-"));
  let stop = (): void => {};
  let onAbort = (): void => {};
  try {
    const { CLAUDECODE: _, ...inherited } = process.env;
    const child = spawn("/bin/sh", ["-c", WATCHED, cwd, ...command], {
      cwd,
      env: { ...inherited, BOOKIE_DREAMING: "1", TMPDIR: cwd },
      detached: true,
      stdio: ["pipe", "pipe", "ignore", "pipe"],
    });
    const pipes = child.stdio.filter((pipe) => pipe !== null) as Socket[];
    let group = child.pid;
    const killGroup = (): void => {
      try {
        if (group) process.kill(-group, "SIGKILL");
      } catch {
        // It has gone already.
      }
      // Its number may now be given to another.
      group = undefined;
    };
    stop = (): void => {
      killGroup();
      for (const pipe of pipes) pipe.destroy();
    };
    return await new Promise<string>((resolve, reject) => {
      const fail = (cause: string): void => reject(new Error(`its command ${cause}`));
      onAbort = (): void => fail(signal.reason?.name === "TimeoutError" ? "did not answer in time" : "was stopped");
      signal.addEventListener("abort", onAbort);
      const chunks: Buffer[] = [];
      let size = 0;
      child.on("error", () => fail("could not be started"));
      // What it left running would hold its output open.
      child.on("exit", killGroup);
      child.on("close", (code, killedBy) => {
        if (code === 0) resolve(Buffer.concat(chunks).toString());
        else if (code === null) fail(`was ended by ${killedBy}`);
        else fail(`${NOT_STARTED.includes(code) ? "could not be started, and " : ""}exited with status ${code}`);
      });
      child.stdout?.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_REPLY_BYTES) fail("printed over 1 MiB");
        else chunks.push(chunk);
      });
      child.unref();
      // A program may exit without reading its input.
      for (const pipe of pipes) pipe.on("error", () => {}).unref();
      child.stdin?.end(input);
    });
  } finally {
    signal.removeEventListener("abort", onAbort);
    stop();
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
