import { execFileSync } from "node:child_process";

// Neither the user's settings nor a surrounding repository may reach the test's own.
const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export function git(cwd, ...args) {
  return execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Commits everything in `cwd`, starting a repository there if need be, and returns the commit's ID. */
export function commitAll(cwd) {
  git(cwd, "-c", "init.defaultBranch=main", "init", "--quiet");
  git(cwd, "add", "--all");
  git(cwd, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message=Test");
  return git(cwd, "rev-parse", "HEAD");
}
