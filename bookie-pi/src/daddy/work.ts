import { createHash } from "node:crypto";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Handoff, Vault } from "../bookie.ts";
import { oneLine, tell } from "../display.ts";
import type { Extension } from "../extension.ts";
import { writeCallbacks } from "../tools.ts";
import { isReferenceOf, listArtifacts, type Reference, readArtifact } from "./artifacts.ts";
import { listen, namesOwner, ownerOf } from "./bus.ts";

const PAGE_SIZE = 64;
const MAX_PAGES = 16;

export interface Plan {
  vault: Vault;
  map: string;
  plan: string;
}

/** The plan that the user selected, and the handoffs of its tasks. */
export class Work {
  readonly #extension: Extension;
  #selected: Plan | undefined;

  constructor(extension: Extension) {
    this.#extension = extension;
    for (const event of ["session_shutdown", "session_switch", "session_tree", "model_select"]) {
      extension.pi.on(event as "session_shutdown", () => this.select(undefined));
    }
    listen(extension, "pi-daddy:initiative-settled:v1", async (event, ctx) => {
      const [owner, { task, reference }] = [ownerOf(ctx), event];
      if (namesOwner(event, owner) && typeof task === "string" && isReferenceOf(reference, owner))
        await this.#link(ctx, task, reference);
    });
  }

  get selected(): Plan | undefined {
    return this.#selected;
  }

  select(plan: Plan | undefined): void {
    this.#selected?.vault.close();
    this.#selected = plan;
  }

  async handoffs(): Promise<Handoff[]> {
    if (!this.#selected) return [];
    const { vault, map, plan } = this.#selected;
    return (await vault.handoffs({ map, plan })).readyForReview;
  }

  /** The text of a handoff, once the core has checked its hash. */
  async read(ctx: ExtensionContext, vault: Vault, { map, task, result }: Handoff): Promise<string> {
    const { pi } = this.#extension;
    let cursor: string | undefined;
    // A handoff has no path, and Pi Daddy reads by path.
    for (let pages = 0; pages === 0 || (cursor && pages < MAX_PAGES); pages += 1) {
      const page = await listArtifacts(pi, ctx, PAGE_SIZE, cursor);
      const reference = page.references.find(
        ({ operationId, executionId }) => operationId === result.operationId && executionId === result.executionId,
      );
      if (reference) {
        const { final = "" } = await readArtifact(pi, ctx, reference);
        return (await vault.reviewHandoff({ map, task, text: final })).text;
      }
      cursor = page.cursor;
    }
    throw new Error("Pi Daddy does not list that result; resume the session that ran the task");
  }

  async #link(ctx: ExtensionContext, task: string, reference: Reference): Promise<void> {
    const selected = this.#selected;
    if (!selected) return;
    const { final } = await readArtifact(this.#extension.pi, ctx, reference);
    if (final === undefined) return;
    const result = {
      operationId: reference.operationId,
      executionId: reference.executionId,
      manifestSha256: reference.manifest.sha256,
      finalSha256: createHash("sha256").update(final).digest("hex"),
    };
    const assertAuthority = (): void => {
      if (this.#selected !== selected) throw new Error("the plan is no longer selected, so the result was not linked");
    };
    const { vault, map, plan } = selected;
    const target = await vault.writeTarget({ path: map.slice(1) });
    const link = async (): Promise<string> => {
      assertAuthority();
      return (await vault.linkHandoff({ map, plan, task, result })).status;
    };
    const { runExclusive } = writeCallbacks(ctx, undefined);
    const status = await (runExclusive ? runExclusive(target, link) : link());
    await this.#extension.refresh(ctx);
    if (status === "linked") tell(ctx, `Ready for review: ${oneLine(task)}. /bookie-work review shows it.`);
  }
}
