// How calls, results and briefings look in Pi's terminal. Expanding a line shows what the model got.
import type { ExtensionAPI, ToolRenderers } from "@earendil-works/pi-coding-agent";
import { Text } from "@earendil-works/pi-tui";
import { oneLine, plain } from "./display.ts";
import { BRIEFING, type Entries } from "./history.ts";
import { fieldsOf } from "./messages.ts";
import { TOOL_PREFIX } from "./replay.ts";

const MAX_HITS_SHOWN = 5;
const UID_AT_END = / \([A-Z]+-[0-9A-Z]{26}\)$/;

type Fields = Record<string, unknown>;

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value.trim() !== "");
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The arguments are a model's, and incomplete while it writes them. */
function subjectOf(args: unknown): string {
  const { summary, query, id, request, requestPath, selectors, ...rest }: Fields = { ...(args as object) };
  const { path }: Fields = typeof request === "string" ? fieldsOf(request) : { ...(request as object) };
  const paths = Array.isArray(selectors) ? selectors.map((selector) => selector?.path).join(", ") : "";
  const handle = firstText(rest.bundleId, rest.fromBundleId, rest.registrationId, rest.mode);
  return firstText(summary, query, id, path, requestPath, paths, handle) ?? "";
}

function hitLine(hit: unknown): string {
  const { scope, state, type, status, expired, doubt, title }: Fields = { ...(hit as object) };
  const marks = [
    scope !== "folder" && firstText(scope),
    firstText(state) && [state, type].join(" ").trim(),
    status === "deprecated" && status,
    expired === true && "expired",
    firstText(doubt),
  ].filter(Boolean);
  return `- ${marks.length > 0 ? `[${marks.join(", ")}] ` : ""}${firstText(title) ?? "untitled"}`;
}

function outcomeOf(text: string): string[] {
  const { results, similar, title, status, path } = fieldsOf(text);
  const titles = (notes: unknown[]): string[] => notes.slice(0, MAX_HITS_SHOWN).map(hitLine);
  if (Array.isArray(results)) return [`${results.length} found`, ...titles(results)];
  if (Array.isArray(similar)) return [`${status}; ${counted(similar.length, "similar note")}`, ...titles(similar)];
  return [firstText(title, status, path) ?? (text.startsWith("{") ? "done" : text)];
}

function briefingLines({ place, text }: Entries[typeof BRIEFING]): string[] {
  const body = text.split("\n").slice(2);
  if (place === "before") {
    const count = body.filter((line) => !/^(#|<|\[\d|$)/.test(line)).length;
    return [`Bookie briefed the model with ${counted(count, "line")} of memory`];
  }
  return [
    "Bookie recalled",
    ...body.filter((line) => line.startsWith("- ")).map((line) => line.replace(UID_AT_END, "")),
  ];
}

function short(lines: string[]): string {
  return lines.map((line) => oneLine(line, 160)).join("\n");
}

export function labelOf(tool: string): string {
  return `Bookie ${tool.slice(TOOL_PREFIX.length).replaceAll("_", " ")}`;
}

function toolLines(label: string): ToolRenderers {
  return {
    renderCall: (args, theme, { expanded }) => {
      const subject = subjectOf(args);
      const line = short([subject ? `${label}: ${subject}` : label]);
      return new Text(theme.fg("toolTitle", expanded ? `${line}\n${plain(JSON.stringify(args ?? {}))}` : line), 0, 0);
    },
    renderResult: ({ content }, { expanded }, theme) => {
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      return new Text(theme.fg("toolOutput", expanded ? plain(text) : short(outcomeOf(text))), 0, 0);
    },
  };
}

/** A host that lacks these two calls draws in its own way. */
export function showLines(pi: ExtensionAPI): void {
  // By name, because a resumed session has calls of tools that are not offered now.
  pi.registerToolRenderer?.((tool, next) => (tool.startsWith(TOOL_PREFIX) ? toolLines(labelOf(tool)) : next()));
  pi.registerEntryRenderer?.<Entries[typeof BRIEFING]>(BRIEFING, ({ data }, { expanded }, theme) => {
    if (!data?.text) return undefined;
    return new Text(theme.fg("muted", expanded ? plain(data.text) : short(briefingLines(data))), 1, 0);
  });
}
