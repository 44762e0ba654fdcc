import { ask, type Complete, type Embed } from "./auxiliary.js";
import { type CallOptions, call, callNow, sendCancellable } from "./call.js";
import { disclose } from "./disclose.js";
import { BookieError, isUnreadable } from "./error.js";
import { destinationFields, toolCall } from "./lenient.js";
import type { NativeSession, NativeStore } from "./native.js";
import { SessionOperations } from "./operations.js";
import { type SessionCallbacks, type StepOptions, settle } from "./steps.js";
import type * as types from "./types.js";

/** Asks the producer for one page of its list. A throw ends the run, and the next one starts over. */
export type ListPage = (request: types.PageRequest) => types.ReferencePage | Promise<types.ReferencePage>;

export async function openSession(
  store: NativeStore,
  given: types.SessionOptions,
  options: StepOptions = {},
): Promise<Session> {
  const { approve, runExclusive, producer } = options;
  const fileQueue = given?.fileQueue ?? Boolean(runExclusive);
  const request = { ...given, destination: destinationFields(given?.destination), fileQueue };
  const native = await sendCancellable(request, options, (json, token) => store.session(json, token));
  return new Session(native, { approve, runExclusive, producer });
}

/** One model's guarded access: the only way to text that is meant for a model. */
export class Session extends SessionOperations {
  readonly #native: NativeSession;
  readonly #callbacks: SessionCallbacks;

  constructor(native: NativeSession, callbacks: SessionCallbacks) {
    super(native);
    this.#native = native;
    this.#callbacks = callbacks;
  }

  /** Guidance for the system prompt. It holds no memory. */
  instructions(): string {
    return this.#get("instructions");
  }

  /** The tools to offer. They are the same for the whole session. */
  tools(): types.Tool[] {
    return this.#get("tools");
  }

  /** The session as its owner sees it. Not for a model. */
  status(): types.SessionStatus {
    return this.#get("status");
  }

  /** Ends both permissions, for good. A call that is under way gives no text. */
  revoke(): void {
    callNow(() => this.#native.revoke(undefined));
  }

  /** Ends one permission, for good. */
  revokeOnly(permission: types.Permission): void {
    callNow(() => this.#native.revoke(String(permission)));
  }

  /** Runs a tool for the model at `destination`. `args` is an object or its JSON. A failure is an output. */
  async call(
    name: string,
    args: unknown,
    destination: types.Destination,
    options?: StepOptions,
  ): Promise<types.ToolOutput> {
    const request = toolCall(name, args);
    const output = await disclose<types.ToolOutput>(this.#native, "call", request, destination, options);
    return this.#settle(output, destination, options);
  }

  /** Answers a pending step, once, and gives the call's real output. Every permission is checked again. */
  async resume(
    answer: types.ResumeRequest,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.ToolOutput> {
    try {
      return await disclose(this.#native, "resume", answer, destination, options);
    } catch (error) {
      if (!isUnreadable(error) || answer?.result === undefined) throw error;
      // Another model wrote the result. One that cannot be read counts as none.
      return disclose(this.#native, "resume", { id: answer.id }, destination, options);
    }
  }

  /** Says which earlier tool results may be sent again. Call it before each request to the model. */
  async replay(
    request: types.ReplayRequest,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.Replay> {
    if (!Array.isArray(request?.results)) {
      throw new BookieError({ code: "invalid-input", message: "the request must be { results: [{ text }] }" });
    }
    const texts = Array.from(request.results, (result) => (typeof result?.text === "string" ? result.text : ""));
    const to = destinationFields(destination);
    return JSON.parse(await sendCancellable(to, options, (json, token) => this.#native.replay(texts, json, token)));
  }

  /** Call it before compaction. Asks about the checkpoint that the model staged, or gives `null` if there is none. */
  async stagedCheckpoint(destination: types.Destination, options?: StepOptions): Promise<types.ToolOutput | null> {
    const output = await disclose<types.ToolOutput | null>(this.#native, "stagedCheckpoint", {}, destination, options);
    return output && this.#settle(output, destination, options);
  }

  /** What to tell the model before it answers a prompt. Any string will do as the prompt. */
  brief(request: types.BriefRequest, destination: types.Destination, options?: CallOptions): Promise<types.Brief> {
    return this.#discloseAbout("brief", "prompt", request, destination, options);
  }

  /** Reports an event of the conversation, and gives what the model should be told after it and has not been. */
  observe(
    event: types.ConversationEvent,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.Briefing> {
    return this.#discloseAbout("observe", "prompt", event, destination, options);
  }

  /** Call it when a run ends, to save the links that its reply shows. Any string will do as the text. */
  async finishReply(
    reply: types.FinishedReply,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.Deliveries> {
    try {
      return await this.#discloseAbout("finishReply", "text", reply, destination, options);
    } catch (error) {
      if (!isUnreadable(error) || reply?.research === undefined) throw error;
      // Another tool wrote the research. When it cannot be read, the staged links still count.
      const saved = await this.#discloseAbout<types.Deliveries>(
        "finishReply",
        "text",
        { ...reply, research: [] },
        destination,
        options,
      );
      return { ...saved, failures: [...saved.failures, `the research was left out: ${(error as Error).message}`] };
    }
  }

  /** Checks a dream's reply and writes it. */
  applyDream(reply: types.ModelReply, destination: types.Destination, options?: CallOptions): Promise<types.Dreamed> {
    return this.#apply("applyDream", reply, destination, options);
  }

  /** A whole dream: the request, `complete`, and the reply. It is `skipped` when there was nothing to do. */
  async dream(
    wanted: types.DreamRequest,
    complete: Complete,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.Dreamed | { status: "skipped"; consolidated: 0; reason: string | null }> {
    const { request, skipped, failed } = await this.requestDream(wanted, destination, options);
    if (!request) return { status: failed ? "failed" : "skipped", consolidated: 0, reason: skipped };
    return this.applyDream(await ask(complete, request), destination, options);
  }

  /** Asks this session's model for a title. Give the reply to `applyTitle`. Any string will do as the message. */
  requestTitle(
    request: types.TitleRequest,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.PreparedRequest> {
    return this.#discloseAbout("requestTitle", "message", request, destination, options);
  }

  /** Cleans up a title and logs it. */
  applyTitle(reply: types.ModelReply, destination: types.Destination, options?: CallOptions): Promise<types.Titled> {
    return this.#apply("applyTitle", reply, destination, options);
  }

  /** A whole title: the request, `complete`, and the reply. */
  async title(
    wanted: types.TitleRequest,
    complete: Complete,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<types.Titled> {
    const { request, skipped } = await this.requestTitle(wanted, destination, options);
    if (!request) return { event: null, skipped };
    return this.applyTitle(await ask(complete, request), destination, options);
  }

  /**
   * One turn of the host's own embedder: the request, `embed`, and the reply. Gives how many notes waited before it,
   * so call it until that is 0 to embed them all.
   */
  async embed(
    wanted: types.VectorsRequest,
    embed: Embed,
    destination: types.Destination,
    options?: CallOptions,
  ): Promise<{ waiting: number }> {
    const { id, texts, waiting } = await this.requestVectors(wanted, destination, options);
    const vectors = texts.length > 0 ? Array.from(await embed(texts), (vector) => Array.from(vector)) : [];
    await this.applyVectors({ id, vectors }, destination, options);
    return { waiting };
  }

  /** Registers what a producer lists, up to 8 pages. Unless the result is `complete`, another call goes on. */
  async syncReferences(listPage: ListPage, options?: CallOptions): Promise<types.SyncProgress> {
    for (let page: types.ReferencePage | undefined; ; ) {
      const progress = await call<types.SyncProgress>(this.#native, "syncReferences", { page }, options);
      if (!progress.next) return progress;
      try {
        // No page at all would start the run over, without end.
        page = (await listPage(progress.next)) ?? { failed: true };
      } catch {
        page = { failed: true };
      }
    }
  }

  #get<Value>(property: string): Value {
    return JSON.parse(callNow(() => this.#native.get(property)));
  }

  /** The message in `field` goes beside the JSON: whole, and with U+FFFD for half a surrogate pair. */
  async #discloseAbout<Reply>(
    operation: string,
    field: string,
    request: object,
    destination: types.Destination,
    options: CallOptions | undefined,
  ): Promise<Reply> {
    const given = (request as Record<string, unknown> | undefined)?.[field];
    // The core judges a request that has no such string.
    const [message, rest] = typeof given === "string" ? [given, { ...request, [field]: "" }] : ["", request];
    const to = JSON.stringify(destinationFields(destination));
    return JSON.parse(
      await sendCancellable(rest, options, (json, token) =>
        this.#native.discloseAbout(operation, message, json, to, token),
      ),
    );
  }

  async #apply<Reply>(
    operation: string,
    reply: types.ModelReply,
    destination: types.Destination,
    options: CallOptions | undefined,
  ): Promise<Reply> {
    try {
      return await disclose(this.#native, operation, reply, destination, options);
    } catch (error) {
      if (!isUnreadable(error)) throw error;
      // A model wrote the text. One that cannot be read is that model's failure, and must end the run.
      const failure = { ...reply, text: undefined, error: "its reply was too large, or was not text" };
      return disclose(this.#native, operation, failure, destination, options);
    }
  }

  #settle(
    output: types.ToolOutput,
    destination: types.Destination,
    options: StepOptions | undefined,
  ): Promise<types.ToolOutput> {
    const callbacks = {
      approve: options?.approve ?? this.#callbacks.approve,
      runExclusive: options?.runExclusive ?? this.#callbacks.runExclusive,
      producer: options?.producer ?? this.#callbacks.producer,
    };
    const resume = (answer: types.ResumeRequest): Promise<types.ToolOutput> =>
      this.resume(answer, destination, options);
    return settle(output, { ...callbacks, signal: options?.signal }, resume);
  }
}
