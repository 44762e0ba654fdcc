import type { ModelReply, ModelRequest } from "./types.js";
/** Asks the auxiliary model, and gives its text. The message of a throw is stored, so keep keys and URLs out of it. */
export type Complete = (request: {
    system: string;
    prompt: string;
}) => string | Promise<string>;
export declare function ask(complete: Complete, { id, system, prompt }: ModelRequest): Promise<ModelReply>;
