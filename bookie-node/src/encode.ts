import { BookieError } from "./error.js";

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  // Not compared with Object.prototype, so that objects from another realm pass.
  const isData = Array.isArray(value) || prototype === null || Object.getPrototypeOf(prototype) === null;
  return isData && typeof (value as { toJSON?: unknown }).toJSON !== "function";
}

/** Names a value that JSON would drop or turn into another. */
function lossIn(value: unknown, isItem: boolean): string | undefined {
  switch (typeof value) {
    case "string":
    case "boolean":
      return undefined;
    case "undefined":
      return isItem ? "undefined in an array" : undefined;
    case "number":
      return Number.isFinite(value) ? undefined : String(value);
    case "object":
      return value === null || isPlain(value) ? undefined : `an object that is not plain (${value.constructor?.name})`;
    default:
      return `a ${typeof value}`;
  }
}

function refuseLoss(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // `value` has been through `toJSON` already.
  const loss = lossIn(this[key], Array.isArray(this));
  if (loss) throw new BookieError({ code: "invalid-input", message: `the request holds ${loss}; pass plain data` });
  return value;
}

/** A request as JSON. A property that is `undefined` counts as left out. */
export function encode(request: unknown): string {
  try {
    return JSON.stringify(request, refuseLoss) ?? "{}";
  } catch (cause) {
    if (cause instanceof BookieError) throw cause;
    const message = "the request cannot be written as JSON; pass plain data with no cycles";
    throw new BookieError({ code: "invalid-input", message }, { cause });
  }
}
