/** A request as JSON. A property that is `undefined` counts as left out. */
export declare function encode(request: unknown): string;
