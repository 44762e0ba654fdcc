import type { ModelReply, ModelRequest } from "./types.js";
/** Asks the auxiliary model, and gives its text. The message of a throw is stored, so keep keys and URLs out of it. */
export type Complete = (request: {
    system: string;
    prompt: string;
}) => string | Promise<string>;
/** Gives one vector for each text, in order. A `Float32Array` will do. */
export type Embed = (texts: string[]) => ArrayLike<number>[] | Promise<ArrayLike<number>[]>;
export declare function ask(complete: Complete, { id, system, prompt }: ModelRequest): Promise<ModelReply>;
