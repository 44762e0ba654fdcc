import { execFileSync } from "node:child_process";

// Neither the user's settings nor a surrounding repository may reach the test's own.
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** Commits everything in `cwd`, starting a repository there if need be, and returns the commit's ID. */
export function commitAll(cwd) {
  const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8" }).trim();
  git("-c", "init.defaultBranch=main", "init", "--quiet");
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message=Test");
  return git("rev-parse", "HEAD");
}
