import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** An empty folder that is removed when the test ends. */
export function temporaryFolder(t) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "bookie-")));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Every path below `folder`, with the bytes of each file. */
export function snapshot(folder) {
  const content = (path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : null);
  return new Map(readdirSync(folder, { recursive: true }).map((name) => [name, content(join(folder, name))]));
}
