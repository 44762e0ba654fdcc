import { randomUUID } from "node:crypto";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Destination, type HostAbilities, Memory, type Session } from "./bookie.ts";
import { isDeclined, isTrusted, permittedClasses } from "./consent.ts";
import { destinationOf, UNKNOWN } from "./destination.ts";

const CONVERSATION_ENTRY = "bookie-conversation-v1";
/** `maxTextBytes` is the standing brief's budget. A prompt's notes come on top. */
export const HOST: HostAbilities = { name: "pi", maxTextBytes: 12_000 };

/** A session, and the destination to name in its calls. */
export interface Grant {
  session: Session;
  destination: Destination;
  classes: readonly string[];
  /** Whether the user chose its vault by hand. */
  isManual: boolean;
  /** Whether its stored conversation began in another Pi session. */
  isFork: boolean;
  /** What a model wrote under one grant may be sent under another whose scope has all of these. */
  scope: readonly string[];
}

/** Which session, if any, the model in use has. One lives as long as one Pi session. */
export class Access {
  /** Whether the folder's next session may save. `/bookie-capture off` must outlast a change of model. */
  maySave = true;
  readonly #pi: ExtensionAPI;
  #memory: { folder: string; opened: Promise<Memory> } | undefined;
  #grant: Grant | undefined;
  #isMemoryOn = true;
  #generation = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  /** The folder's memory, for the owner's own use. */
  memory(ctx: ExtensionContext): Promise<Memory> {
    if (this.#memory?.folder !== ctx.cwd) this.#memory = { folder: ctx.cwd, opened: Memory.open({ folder: ctx.cwd }) };
    return this.#memory.opened;
  }

  /** The last grant, unchecked. For display only. */
  get held(): Grant | undefined {
    return this.#grant;
  }

  get isMemoryOn(): boolean {
    return this.#isMemoryOn;
  }

  /** The grant for the model in use at this moment. Trust, consent and destination are read again each time. */
  current(ctx: ExtensionContext): Promise<Grant | undefined> {
    // One at a time, or parallel tool calls would each open a session and end the others'.
    const result = this.#turn.then(() =>
      this.#check(ctx).catch((error: unknown) => {
        this.end();
        throw error;
      }),
    );
    this.#turn = result.catch(() => {});
    return result;
  }

  /** Puts a vault that the user chose in the place of the folder's memory, for the rest of this Pi session. */
  grantManually(grant: Pick<Grant, "session" | "destination" | "classes">): void {
    this.switchMemory(false);
    this.#grant = { ...grant, isManual: true, isFork: false, scope: [randomUUID()] };
  }

  switchMemory(isOn: boolean): void {
    this.end();
    this.#isMemoryOn = isOn;
  }

  /** Revokes the grant. A manual one stays gone; the folder's is made again if it is still permitted. */
  end(): void {
    this.#generation += 1;
    this.#grant?.session.revoke();
    this.#grant = undefined;
  }

  close(): void {
    this.switchMemory(false);
    this.#memory?.opened.then((memory) => memory.close()).catch(() => {});
    this.#memory = undefined;
  }

  /** Names the conversation. A fork keeps the name, because it keeps what the model was shown. */
  conversationId(ctx: ExtensionContext): string {
    for (const entry of ctx.sessionManager.getEntries()) {
      if (entry.type === "custom" && entry.customType === CONVERSATION_ENTRY && typeof entry.data === "string") {
        return entry.data;
      }
    }
    const id = ctx.sessionManager.getSessionId();
    this.#pi.appendEntry(CONVERSATION_ENTRY, id);
    return id;
  }

  async #check(ctx: ExtensionContext): Promise<Grant | undefined> {
    const generation = this.#generation;
    const memory = isTrusted(ctx) && this.#isMemoryOn ? await this.memory(ctx) : undefined;
    // Another process may have turned the folder's memory off.
    const isOn = memory && (await memory.settings()).enabled && !(await isDeclined(ctx, memory));
    // Finding the destination can cost a look at the user's credentials.
    const known = isOn || this.#grant?.isManual ? await destinationOf(ctx, ctx.model) : undefined;
    const destination = known ?? UNKNOWN;
    const classes = isOn ? await permittedClasses(this.#pi, ctx, memory, known) : [];

    const held = this.#grant;
    const isSame = (left: unknown, right: unknown): boolean => JSON.stringify(left) === JSON.stringify(right);
    const isSamePermission = held?.isManual ? isTrusted(ctx) : isSame(held?.classes, classes);
    if (held && isSame(held.destination, destination) && isSamePermission && held.session.status().disclosure)
      return held;
    // A grant that was made or ended while this waited is not this call's to judge.
    if (generation !== this.#generation) return this.#check(ctx);
    this.end();
    if (!memory || classes.length === 0) return undefined;

    const opening = this.#generation;
    const capture = this.maySave ? { summaries: true, references: "internal" } : {};
    const sessionId = this.conversationId(ctx);
    const options = { destination, classes, capture, sessionId, keepConversation: true, host: HOST, cwd: ctx.cwd };
    const session = await memory.session(options);
    if (opening !== this.#generation) return this.#check(ctx);
    const isFork = sessionId !== ctx.sessionManager.getSessionId();
    this.#grant = { session, destination, classes, isManual: false, isFork, scope: classes };
    return this.#grant;
  }
}
