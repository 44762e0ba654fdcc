/** Only the fields that name a model. A key or headers beside them never reach the addon. */
export declare function destinationFields(destination: unknown): Record<string, string>;
/** A call as the addon takes it. */
export declare function toolCall(name: unknown, given: unknown): {
    name: string;
    arguments: string;
};
