import { type CallOptions, call, callNow, sendCancellable } from "./call.js";
import { BookieError } from "./error.js";
import { destinationFields, toolCall } from "./lenient.js";
import type { NativeSession, NativeStore } from "./native.js";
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
export class Session {
  readonly #native: NativeSession;
  readonly #callbacks: SessionCallbacks;

  constructor(native: NativeSession, callbacks: SessionCallbacks) {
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

  /** Ends one permission or both, for good. A call that is under way gives no text. */
  revoke(only?: types.Permission): void {
    callNow(() => this.#native.revoke(only === undefined ? undefined : String(only)));
  }

  /** Runs a tool for the model at `destination`. `args` is an object or its JSON. A failure is an output. */
  async call(
    name: string,
    args: unknown,
    destination: types.Destination,
    options?: StepOptions,
  ): Promise<types.ToolOutput> {
    return this.#settle(await this.#disclose("call", toolCall(name, args), destination, options), destination, options);
  }

  /** Answers a pending step, once, and gives the call's real output. Every permission is checked again. */
  async resume(answer: types.Answer, destination: types.Destination, options?: CallOptions): Promise<types.ToolOutput> {
    try {
      return await this.#disclose("resume", answer, destination, options);
    } catch (error) {
      const isUnreadable = error instanceof BookieError && ["invalid-input", "too-large"].includes(error.code);
      if (!isUnreadable || answer?.result === undefined) throw error;
      // Another model wrote the result. One that cannot be read counts as none.
      return this.#disclose("resume", { id: answer.id }, destination, options);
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
    const output = await this.#disclose<types.ToolOutput | null>("stagedCheckpoint", {}, destination, options);
    return output && this.#settle(output, destination, options);
  }

  /** Stores a pointer to a result that its producer has verified. None of the result's text is stored. */
  registerReference(record: types.ProducerRecord, options?: CallOptions): Promise<types.Registered> {
    return call(this.#native, "registerReference", record, options);
  }

  /** Lets the model read the text of one producer's results for one owner, until the grant ends. */
  async allowProducer(authority: types.ProducerAuthority, options?: CallOptions): Promise<void> {
    await call(this.#native, "allowProducer", authority, options);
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

  async #disclose<Reply>(
    operation: string,
    request: unknown,
    destination: types.Destination,
    options: CallOptions | undefined,
  ): Promise<Reply> {
    const to = JSON.stringify(destinationFields(destination));
    return JSON.parse(
      await sendCancellable(request, options, (json, token) => this.#native.disclose(operation, json, to, token)),
    );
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
    const resume = (answer: types.Answer): Promise<types.ToolOutput> => this.resume(answer, destination, options);
    return settle(output, { ...callbacks, signal: options?.signal }, resume);
  }
}
