import type { Limits } from "../types.js";
/** An option that counts something. The core knows how high it may go. */
export declare function count<Name extends string>(options: {
    [name in Name]?: unknown;
}, name: Name): number | undefined;
/** The limits among a call's options. */
export declare function limitsIn(options: Limits): Limits;
