import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Vault } from "../vault.js";

/** A vault's folder. */
export type Root = string | URL;

interface Handle {
  opening: Promise<Vault>;
  users: number;
}

const KEPT_OPEN = 8;

/** By real path, the least recently used first. An open handle keeps its index, so a call reads only what changed. */
const handles = new Map<string, Handle>();

/** The real path, or the absolute one when there is none: opening that says what is wrong. */
export async function locate(root: Root): Promise<string> {
  const path = root instanceof URL ? fileURLToPath(root) : root;
  if (typeof path !== "string" || path === "") throw new TypeError("root must be a path or a file URL");
  return realpath(path).catch(() => resolve(path));
}

function closeSpare(): void {
  for (const [root, { opening, users }] of handles) {
    if (handles.size <= KEPT_OPEN) return;
    if (users > 0) continue;
    handles.delete(root);
    void opening.then((vault) => vault.close());
  }
}

export async function withVault<Result>(root: string, work: (vault: Vault) => Promise<Result>): Promise<Result> {
  const handle = handles.get(root) ?? { opening: Vault.open({ root }), users: 0 };
  handles.delete(root);
  handles.set(root, handle);
  handle.users += 1;
  try {
    const vault = await handle.opening.catch((error: unknown) => {
      handles.delete(root);
      throw error;
    });
    return await work(vault);
  } finally {
    handle.users -= 1;
    closeSpare();
  }
}
