import { join } from "node:path";
import { Vault } from "bookie-node";
import { temporaryFolder } from "./files.mjs";

export const token = ["ghp", "a1B2c3".repeat(6)].join("_");

/** A vault with one Project, `/projects/pier/project.md`. */
export async function newVault(t) {
  const folder = temporaryFolder(t);
  const vault = await Vault.init({ root: join(folder, "vault"), title: "Pier", home: join(folder, "home") });
  t.after(() => vault.close());
  return vault;
}

/** A request to create a Document at `path`. `more` adds to what is drafted. */
export async function draft(vault, path, more = {}) {
  const { frontmatter, bodyText } = await vault.draft({ type: "Document", title: "Tide table", ...more });
  return { path, frontmatter, bodyText };
}

export async function checkpointRequest(vault, path) {
  const sections = "outcome changed-artifacts decisions evidence validation unresolved-work next-action".split(" ");
  const { frontmatter } = await draft(vault, path, { type: "Activity" });
  return {
    path,
    frontmatter,
    fragments: sections.map((section) => ({ section, sensitivity: "internal", text: "Done" })),
  };
}
