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
}
interface Addon {
    NativeCancelToken: new () => NativeCancelToken;
    NativeMemory: {
        open(options: string): Promise<NativeMemory>;
    };
    NativeVault: {
        open(options: string): Promise<NativeVault>;
    };
}
/** Loaded on first use, so that importing the package never stops a host. */
export declare function addon(): Addon;
export {};
