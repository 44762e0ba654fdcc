// Stands for an agent's headless mode. It logs how it was run, and then does as its second argument says.
import { spawn } from "node:child_process";
import { appendFileSync, readdirSync } from "node:fs";
import { text } from "node:stream/consumers";

const [log, behaviour, ...args] = process.argv.slice(2);
const input = await text(process.stdin);
const forever = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
const child = spawn(process.execPath, ["-e", forever], { stdio: "inherit" });
const { env, pid } = process;
const run = { input, args, env, cwd: process.cwd(), files: readdirSync("."), pids: [pid, child.pid] };
appendFileSync(log, `${JSON.stringify(run)}\n`);

if (behaviour !== "hang") child.unref();
if (behaviour === "answer") console.log('{"projectMemory":"- Lunch is at noon."}');
if (behaviour === "flood") console.log("x".repeat(2 << 20));
if (behaviour === "fail") {
  console.log("private words");
  console.error("private words");
  process.exitCode = 3;
}
