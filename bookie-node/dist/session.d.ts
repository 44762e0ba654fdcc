import { type Complete, type Embed } from "./auxiliary.js";
import { type CallOptions } from "./call.js";
import type { NativeSession, NativeStore } from "./native.js";
import { SessionOperations } from "./operations.js";
import { type SessionCallbacks, type StepOptions } from "./steps.js";
import type * as types from "./types.js";
/** Asks the producer for one page of its list. A throw ends the run, and the next one starts over. */
export type ListPage = (request: types.PageRequest) => types.ReferencePage | Promise<types.ReferencePage>;
export declare function openSession(store: NativeStore, given: types.SessionOptions, options?: StepOptions): Promise<Session>;
/** One model's guarded access: the only way to text that is meant for a model. */
export declare class Session extends SessionOperations {
    #private;
    constructor(native: NativeSession, callbacks: SessionCallbacks);
    /** Guidance for the system prompt. It holds no memory. */
    instructions(): string;
    /** The tools to offer. They are the same for the whole session. */
    tools(): types.Tool[];
    /** The session as its owner sees it. Not for a model. */
    status(): types.SessionStatus;
    /** Ends both permissions, for good. A call that is under way gives no text. */
    revoke(): void;
    /** Ends one permission, for good. */
    revokeOnly(permission: types.Permission): void;
    /** Runs a tool for the model at `destination`. `args` is an object or its JSON. A failure is an output. */
    call(name: string, args: unknown, destination: types.Destination, options?: StepOptions): Promise<types.ToolOutput>;
    /** Answers a pending step, once, and gives the call's real output. Every permission is checked again. */
    resume(answer: types.ResumeRequest, destination: types.Destination, options?: CallOptions): Promise<types.ToolOutput>;
    /** Says which earlier tool results may be sent again. Call it before each request to the model. */
    replay(request: types.ReplayRequest, destination: types.Destination, options?: CallOptions): Promise<types.Replay>;
    /** Call it before compaction. Asks about the checkpoint that the model staged, or gives `null` if there is none. */
    stagedCheckpoint(destination: types.Destination, options?: StepOptions): Promise<types.ToolOutput | null>;
    /** What to tell the model before it answers a prompt. Any string will do as the prompt. */
    brief(request: types.BriefRequest, destination: types.Destination, options?: CallOptions): Promise<types.Brief>;
    /** Reports an event of the conversation, and gives what the model should be told after it and has not been. */
    observe(event: types.ConversationEvent, destination: types.Destination, options?: CallOptions): Promise<types.Briefing>;
    /** Call it when a run ends, to save the links that its reply shows. Any string will do as the text. */
    finishReply(reply: types.FinishedReply, destination: types.Destination, options?: CallOptions): Promise<types.Deliveries>;
    /** Checks a dream's reply and writes it. */
    applyDream(reply: types.ModelReply, destination: types.Destination, options?: CallOptions): Promise<types.Dreamed>;
    /** A whole dream: the request, `complete`, and the reply. It is `skipped` when there was nothing to do. */
    dream(wanted: types.DreamRequest, complete: Complete, destination: types.Destination, options?: CallOptions): Promise<types.Dreamed | {
        status: "skipped";
        consolidated: 0;
        reason: string | null;
    }>;
    /** Asks this session's model for a title. Give the reply to `applyTitle`. Any string will do as the message. */
    requestTitle(request: types.TitleRequest, destination: types.Destination, options?: CallOptions): Promise<types.PreparedRequest>;
    /** Cleans up a title and logs it. */
    applyTitle(reply: types.ModelReply, destination: types.Destination, options?: CallOptions): Promise<types.Titled>;
    /** A whole title: the request, `complete`, and the reply. */
    title(wanted: types.TitleRequest, complete: Complete, destination: types.Destination, options?: CallOptions): Promise<types.Titled>;
    /**
     * One turn of the host's own embedder: the request, `embed`, and the reply. Gives how many notes waited before it,
     * so call it until that is 0 to embed them all.
     */
    embed(wanted: types.VectorsRequest, embed: Embed, destination: types.Destination, options?: CallOptions): Promise<{
        waiting: number;
    }>;
    /** Registers what a producer lists, up to 8 pages. Unless the result is `complete`, another call goes on. */
    syncReferences(listPage: ListPage, options?: CallOptions): Promise<types.SyncProgress>;
}
