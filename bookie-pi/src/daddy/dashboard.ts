import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import manifest from "../../../package.json" with { type: "json" };
import { BookieError, type Choice, type Memory } from "../bookie.ts";
import { oneLine } from "../display.ts";
import type { Extension } from "../extension.ts";
import { fieldsOf, listen, namesOwner, ownerOf } from "./bus.ts";
import type { Work } from "./work.ts";

const MAX_ITEMS = 8;
const MAX_BYTES = 4_096;

interface Item {
  id: string;
  kind: "choice" | "handoff";
  state: string;
  label: string;
}

interface Source {
  publish(update: { sequence: number; items: Item[] }): void;
  close(): void;
}

/** Throws unless the dashboard still shows what the user acted on. */
type AssertCurrent = () => unknown;

/** Shows open choices and handoffs in Pi Daddy's dashboard, and takes the user's answers from it. */
export class Dashboard {
  readonly #extension: Extension;
  readonly #work: Work;
  #source: Source | undefined;
  #sequence = 0;

  constructor(extension: Extension, work: Work) {
    this.#extension = extension;
    this.#work = work;
    extension.listeners.push((ctx) => this.#publish(ctx));
    for (const event of ["session_shutdown", "session_before_switch"]) {
      extension.pi.on(event as "session_shutdown", (_event, ctx) => extension.safely(ctx, async () => this.#close()));
    }
    listen(extension, "pi-daddy:bookie-choice-controls:v1", async (request, ctx) => {
      const [owner, { sourceGeneration, reply }] = [ownerOf(ctx), request];
      if (!ctx.hasUI || !namesOwner(request, owner) || typeof reply !== "function") return;
      const memory = async (assertCurrent: AssertCurrent): Promise<Memory | undefined> => {
        const found = namesOwner(ownerOf(ctx), owner) ? await this.#memory(ctx) : undefined;
        return (await assertCurrent()) === false ? undefined : found;
      };
      reply({
        version: 1,
        ...owner,
        sourceGeneration,
        renew: () =>
          extension.safely(ctx, async () => {
            this.#close();
            await this.#publish(ctx);
          }),
        inspect: (id: unknown, assertCurrent: AssertCurrent): Promise<Choice | undefined> =>
          extension.safely(ctx, async () =>
            (await (await memory(assertCurrent))?.choices())?.choices.find((choice) => choice.id === id),
          ),
        answer: async (id: string, revision: unknown, given: unknown, assertCurrent: AssertCurrent) =>
          this.#answer(ctx, await memory(assertCurrent).catch(() => undefined), id, revision, given),
      });
    });
  }

  async #answer(
    ctx: ExtensionContext,
    memory: Memory | undefined,
    id: string,
    revision: unknown,
    given: unknown,
  ): Promise<"saved" | "refused" | "unconfirmed"> {
    const text = fieldsOf(given).option ?? fieldsOf(given).custom;
    if (!memory || typeof revision !== "string" || typeof text !== "string") return "refused";
    try {
      await memory.answer({ id, revision, text });
    } catch (error) {
      return error instanceof BookieError && error.changedPaths.length === 0 ? "refused" : "unconfirmed";
    }
    await this.#extension.safely(ctx, () => this.#publish(ctx));
    return "saved";
  }

  /** The folder's memory, while it is in use. */
  async #memory(ctx: ExtensionContext): Promise<Memory | undefined> {
    const { access } = this.#extension;
    return (await access.current(ctx))?.isManual === false ? access.memory(ctx) : undefined;
  }

  async #items(ctx: ExtensionContext): Promise<Item[]> {
    const choices = (await (await this.#memory(ctx))?.choices())?.choices ?? [];
    const items = [
      ...choices.map(
        ({ id, question }): Item => ({ id, kind: "choice", state: "open", label: oneLine(question, 240) }),
      ),
      ...(await this.#work.handoffs()).map(
        ({ task, outputId }): Item => ({
          id: `${task}#${outputId}`,
          kind: "handoff",
          state: "ready-for-review",
          label: oneLine(`Ready for review: ${task}`),
        }),
      ),
    ].slice(0, MAX_ITEMS);
    while (Buffer.byteLength(JSON.stringify({ sequence: this.#sequence, items })) > MAX_BYTES) items.pop();
    return items;
  }

  async #publish(ctx: ExtensionContext): Promise<void> {
    if (!this.#source && ctx.hasUI) this.#connect(ctx);
    if (!this.#source) return;
    const sequence = ++this.#sequence;
    // If they cannot be read, the old ones must not stay on show.
    const items = (await this.#extension.safely(ctx, () => this.#items(ctx))) ?? [];
    if (sequence === this.#sequence) this.#source?.publish({ sequence, items });
  }

  #connect(ctx: ExtensionContext): void {
    this.#extension.pi.events.emit("pi-daddy:dashboard-source:v1", {
      version: 1,
      ...ownerOf(ctx),
      producer: "bookie-memory",
      producerVersion: manifest.version,
      reply: (source: unknown): void => {
        if (fieldsOf(source).version === 1 && fieldsOf(source).ok === true) this.#source = source as Source;
      },
    });
  }

  #close(): void {
    const source = this.#source;
    this.#source = undefined;
    source?.close();
  }
}
