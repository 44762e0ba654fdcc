import { existsSync } from "node:fs";
import { join } from "node:path";
import { BookieError } from "./error.js";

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
  discloseAbout(
    operation: string,
    message: string,
    request: string,
    destination: string,
    cancel: NativeCancelToken,
  ): Promise<string>;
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
  NativeMemory: { open(options: string): Promise<NativeMemory>; list(request: string): Promise<string> };
  NativeVault: { open(options: string): Promise<NativeVault>; init(options: string): Promise<NativeVault> };
  checkpointMetadata(request: string): string;
  loadConcept(bytes: Uint8Array, request: string): string;
  sourceHash(bytes: Uint8Array): string;
  containsSecret(request: string): boolean;
  producerReferenceId(record: string): string;
}

let loaded: Addon | undefined;

/** A release has an addon for each system. A package that was built from source has one, for its own. */
function addonFile(): string {
  const prebuilt = join(__dirname, `../prebuilt/${process.platform}-${process.arch}.node`);
  return existsSync(prebuilt) ? prebuilt : "../bookie.node";
}

/** Loaded on first use, so that importing the package never stops a host. */
export function addon(): Addon {
  try {
    loaded ??= require(process.env.BOOKIE_ADDON || addonFile()) as Addon;
    return loaded;
  } catch (cause) {
    // The system's own words mislead: for another processor's addon, Linux says that there is no such file.
    const reason =
      (cause as { code?: string }).code === "MODULE_NOT_FOUND"
        ? `it has not been built for this system (${process.platform}-${process.arch})`
        : `it was built for another system than this one (${process.platform}-${process.arch}), or is damaged`;
    const remedy = "Install bookie-node from its Git URL, or run `npm run build` in a clone; both need Rust";
    const message = `cannot load Bookie's native addon: ${reason}. ${remedy}`;
    throw new BookieError({ code: "io", message }, { cause });
  }
}
