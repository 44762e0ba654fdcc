import { BookieError } from "./error.js";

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
  NativeMemory: { open(options: string): Promise<NativeMemory> };
  NativeVault: { open(options: string): Promise<NativeVault> };
}

let loaded: Addon | undefined;

/** Loaded on first use, so that importing the package never stops a host. */
export function addon(): Addon {
  try {
    loaded ??= require(process.env.BOOKIE_ADDON || "../bookie.node") as Addon;
    return loaded;
  } catch (cause) {
    const message = "cannot load Bookie's native addon; build it with `npm run build` in the bookie-node package";
    throw new BookieError({ code: "io", message }, { cause });
  }
}
