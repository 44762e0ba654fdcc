import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Grant, HOST } from "../access.ts";
import { type BundleManifest, type Session, type SessionOptions, Vault } from "../bookie.ts";
import type { Extension } from "../extension.ts";
import { writeCallbacks } from "../tools.ts";
import { typedPath } from "./typed-path.ts";

const BUNDLE_ENTRY = "bookie-bundle-v1";
const RESTRICTED_ENTRY = "bookie-shown-restricted-v1";
const MAX_BUNDLES = 256;

type Scope = Pick<SessionOptions, "destination" | "project" | "classes" | "capture">;

/** Asks for a vault's folder, and opens it. */
export async function askVault(ctx: ExtensionContext): Promise<Vault | undefined> {
  const root = await ctx.ui.input("Which vault? Give the folder that holds bookie.yaml, or nothing for this folder");
  return root === undefined ? undefined : Vault.open({ root: typedPath(ctx.cwd, root) });
}

function entries(ctx: ExtensionContext, type: string): unknown[] {
  const branch = ctx.sessionManager.getBranch();
  return branch.flatMap((entry) => (entry.type === "custom" && entry.customType === type ? [entry.data] : []));
}

/** The vault that the user granted by hand, and what must outlive each of its sessions. */
export class ChosenVault {
  readonly #extension: Extension;
  #vault: Vault | undefined;

  constructor(extension: Extension) {
    this.#extension = extension;
    const { pi, access } = extension;
    const note = async (_event: unknown, ctx: ExtensionContext): Promise<undefined> => {
      await extension.safely(ctx, async () => this.#note(ctx));
    };
    pi.on("tool_result", note);
    pi.on("turn_end", note);
    pi.on("session_shutdown", () => this.#keep(undefined));
    extension.listeners.push(() => {
      if (!access.held?.isManual) this.#keep(undefined);
    });
  }

  get vault(): Vault | undefined {
    return this.#vault;
  }

  /** Whether any session of this conversation has shown a class other than `public` and `internal`. */
  wasShownRestricted(ctx: ExtensionContext): boolean {
    this.#note(ctx);
    return ctx.sessionManager
      .getEntries()
      .some((entry) => entry.type === "custom" && entry.customType === RESTRICTED_ENTRY);
  }

  /** No model can use the session until it is granted. */
  open(ctx: ExtensionContext, vault: Vault, scope: Scope): Promise<Session> {
    const bundles = entries(ctx, BUNDLE_ENTRY).slice(-MAX_BUNDLES) as BundleManifest[];
    const { runExclusive } = writeCallbacks(ctx, undefined);
    const sessionId = this.#extension.access.conversationId(ctx);
    return vault.session({ ...scope, bundles, sessionId, cwd: ctx.cwd, host: HOST }, { runExclusive });
  }

  grant(ctx: ExtensionContext, vault: Vault, session: Session, destination: Grant["destination"]): void {
    this.#note(ctx);
    this.#extension.access.grantManually({ session, destination, classes: session.status().classes });
    this.#keep(vault);
  }

  #keep(vault: Vault | undefined): void {
    if (vault !== this.#vault) this.#vault?.close();
    this.#vault = vault;
  }

  /** Stores the session's manifests and its mark in the conversation. Neither has text, and neither grants anything. */
  #note(ctx: ExtensionContext): void {
    const { pi, access } = this.#extension;
    const status = access.held?.session.status();
    if (status?.wasShownRestricted && entries(ctx, RESTRICTED_ENTRY).length === 0) pi.appendEntry(RESTRICTED_ENTRY);
    if (!status?.bundles.length) return;
    const stored = new Set((entries(ctx, BUNDLE_ENTRY) as BundleManifest[]).map(({ bundleId }) => bundleId));
    for (const bundle of status.bundles) if (!stored.has(bundle.bundleId)) pi.appendEntry(BUNDLE_ENTRY, bundle);
  }
}
