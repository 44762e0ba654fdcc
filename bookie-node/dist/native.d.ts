export interface NativeCancelToken {
    cancel(): void;
}
export interface NativeHandle {
    call(operation: string, request: string, cancel: NativeCancelToken): Promise<string>;
    close(): void;
}
export interface NativeMemory extends NativeHandle {
    vaultPath(): string;
}
export interface NativeVault extends NativeHandle {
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
    };
    NativeVault: {
        open(options: string): Promise<NativeVault>;
        init(options: string): Promise<NativeVault>;
    };
    checkpointMetadata(request: string): string;
    loadConcept(bytes: Uint8Array, request: string): string;
    sourceHash(bytes: Uint8Array): string;
    containsSecret(request: string): boolean;
}
/** Loaded on first use, so that importing the package never stops a host. */
export declare function addon(): Addon;
export {};
