import { Memory, type SearchResult } from "bookie-node";

export * as compat from "bookie-node/compat";

export async function recall(summary: string, query: string): Promise<string> {
  const memory = await Memory.open({ folder: "." });
  await memory.remember({ summary });
  // @ts-expect-error This would pass if the types had resolved to `any`.
  await memory.remember({ summary: 1 });
  const found: SearchResult = await memory.search({ query });
  return found.results[0].excerpt;
}
