import type { ExtensionContext } from "@earendil-works/pi-coding-agent";

const CONTROLS = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** Stored text, with nothing left in it that a terminal would obey. */
export function plain(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function oneLine(text: string, maxLength = 100): string {
  const characters = [...plain(text).replace(/\s+/g, " ").trim()];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : characters.join("");
}

/** A path on one line, uncut. */
export function onePath(path: string): string {
  return oneLine(path, Infinity);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? (error.message.split("\nRequire stack")[0] ?? "") : String(error);
}

/** Tells the user. It never throws, not even on a context that Pi has since replaced. */
export function tell(ctx: ExtensionContext, text: string, level: "info" | "warning" | "error" = "info"): void {
  try {
    if (ctx.hasUI) ctx.ui.notify(plain(text), level);
    else if (level !== "info") process.stderr.write(`${plain(text)}\n`);
  } catch {
    // There is nobody left to tell.
  }
}

/** Lets the user choose one of `items`. Labels are numbered, because Pi answers with the label. */
export async function pick<Item>(
  ctx: ExtensionContext,
  title: string,
  items: readonly Item[],
  label: (item: Item) => string,
): Promise<Item | undefined> {
  const labels = items.map((item, index) => `${index + 1}. ${oneLine(label(item), 160)}`);
  const chosen = await ctx.ui.select(plain(title), labels);
  return chosen === undefined ? undefined : items[labels.indexOf(chosen)];
}
