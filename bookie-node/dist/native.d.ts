export interface NativeCancelToken {
    cancel(): void;
}
export interface NativeHandle {
    call(operation: string, request: string, cancel: NativeCancelToken): Promise<string>;
}
export interface NativeStore extends NativeHandle {
    session(options: string, cancel: NativeCancelToken): Promise<NativeSession>;
    close(): void;
}
export interface NativeSession extends NativeHandle {
    disclose(operation: string, request: string, destination: string, cancel: NativeCancelToken): Promise<string>;
    discloseAbout(operation: string, message: string, request: string, destination: string, cancel: NativeCancelToken): Promise<string>;
    replay(texts: string[], destination: string, cancel: NativeCancelToken): Promise<string>;
    get(property: string): string;
    revoke(only: string | undefined): void;
}
export interface NativeMemory extends NativeStore {
    vaultPath(): string;
}
export interface NativeVault extends NativeStore {
    root(): string;
    export(request: string, cancel: NativeCancelToken): Promise<NativeExport>;
}
export interface NativeExport {
    summary(): string;
    next(): Promise<string | null>;
    close(): void;
}
interface Addon {
    NativeCancelToken: new () => NativeCancelToken;
    NativeMemory: {
        open(options: string): Promise<NativeMemory>;
        list(request: string): Promise<string>;
    };
    NativeVault: {
        open(options: string): Promise<NativeVault>;
        init(options: string): Promise<NativeVault>;
    };
    checkpointMetadata(request: string): string;
    loadConcept(bytes: Uint8Array, request: string): string;
    sourceHash(bytes: Uint8Array): string;
    containsSecret(request: string): boolean;
    producerReferenceId(record: string): string;
}
/** Loaded on first use, so that importing the package never stops a host. */
export declare function addon(): Addon;
export {};
