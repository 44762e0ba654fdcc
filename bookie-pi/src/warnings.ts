import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { onePath, tell } from "./display.ts";

/** What a recall had to leave out. It is for the user, and reaches no model. */
export class Warnings {
  readonly #told = new Set<string>();

  /** Tells each once in a Pi session. */
  tell(ctx: ExtensionContext, warnings: readonly string[] = []): void {
    for (const warning of warnings) {
      if (!this.#told.has(warning)) tell(ctx, `Bookie: ${onePath(warning)}`, "warning");
      this.#told.add(warning);
    }
  }

  /** omp keeps the extension from one session to the next. */
  reset(): void {
    this.#told.clear();
  }
}
