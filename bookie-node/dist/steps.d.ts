import type { CallOptions } from "./call.js";
import type { Queue } from "./queue.js";
import type { PendingRead, PendingWrite, ProducerResult, ResumeRequest, ToolOutput } from "./types.js";
/** How the host answers a pending step. A step that has no callback is returned in the output's `pending`. */
export interface SessionCallbacks {
    /** Asks the user about a write. Anything but exactly `true` declines, and so does a throw. */
    approve?: ((write: PendingWrite) => boolean | Promise<boolean>) | undefined;
    /** The host's queue for one file. An approved or queued write is made inside it. */
    runExclusive?: Queue | undefined;
    /** Fetches a registered result from its producer. A throw counts as no answer. */
    producer?: ((read: PendingRead) => ProducerResult | Promise<ProducerResult>) | undefined;
}
/** The last argument of a call that may need the host. */
export interface StepOptions extends CallOptions, SessionCallbacks {
}
type Resume = (answer: ResumeRequest) => Promise<ToolOutput>;
/** Answers the output's pending step with the callback for it, if there is one. */
export declare function settle(output: ToolOutput, options: StepOptions, resume: Resume): Promise<ToolOutput>;
export {};
