// A folder's memory as pi-bookie keeps it.
import { createHash } from "node:crypto";
import { linkSync, lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const at = "2025-03-04T09:30:00.000Z";
const uid = (prefix) => `${prefix}-0${"A".repeat(25)}`;

function identity(folder) {
  const { dev, ino, birthtimeNs } = lstatSync(folder, { bigint: true });
  return `${dev}:${ino}:${birthtimeNs}`;
}

function record(type, title, fields, body) {
  const generated = { by: "process:pi-bookie", at };
  const bookie = { profile: "1.0", sensitivity: "internal", ...fields };
  return `---\n${JSON.stringify({ type, title, status: "stable", generated, bookie })}\n---\n\n${body}\n`;
}

/** Gives `folder` a ledger with one note, in the store below Pi's `agent` folder. */
export function writeLedger(agent, folder, note) {
  const store = join(agent, "bookie-project-memory");
  const ledger = join(store, "ledger-abc123");
  const vault = join(ledger, "vault");
  const project = "/projects/workspace/project.md";
  const marker = { schemaVersion: 1, vaultUid: uid("VLT") };
  const files = {
    "bookie.yaml": {
      profile: "1.0",
      vault: { uid: uid("VLT"), title: "Old memory" },
      allowed_concept_types: ["Project", "Activity"],
      policy: {
        evidence_roots: ["references/files"],
        exclude: [],
        sensitivity: { classes: ["internal", "private"], excluded_classes: ["private"] },
        attachment_max_bytes: 1024,
      },
    },
    "index.md": '---\nokf_version: "0.2"\n---\n',
    ".bookie-recall-initialized": marker,
    "bookie-recall.json": { ...marker, sequence: 0, previousRevision: null, controls: [], registrations: [] },
    [project]: record("Project", "Old memory", { uid: uid("PRJ"), state: "active", created_at: at }, "# Old memory"),
    "projects/workspace/activities/note.md": record(
      "Activity",
      "A note",
      { uid: uid("ACT"), project, occurred_at: at },
      `## Outcome\n\n${note}`,
    ),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(vault, name)), { recursive: true });
    writeFileSync(join(vault, name), typeof content === "string" ? content : `${JSON.stringify(content)}\n`);
  }
  const key = createHash("sha256")
    .update(JSON.stringify([1, folder, identity(folder)]))
    .digest("hex");
  writeFileSync(join(ledger, "binding"), JSON.stringify([key, "ledger-abc123", identity(ledger), identity(vault)]));
  linkSync(join(ledger, "binding"), join(store, `${key}.json`));
}
