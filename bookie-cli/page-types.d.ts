// What the viewer's server takes and gives. Only the type checker reads this file.
import type * as core from "../bookie-node/src/types.ts";

export type * from "../bookie-node/src/types.ts";

export interface Entry {
  id: string;
  kind: "folder" | "key" | "vault" | "orphan";
  name: string;
  place: string;
}

export type MarkdownNode =
  | string
  | {
      tag: keyof HTMLElementTagNameMap;
      class?: string;
      href?: string;
      title?: string;
      start?: number;
      children: MarkdownNode[];
    };

export type RecordInfo = Pick<core.WholeRecord, keyof core.WholeRecord & keyof core.Hit>;

export interface NoteView {
  record: core.WholeRecord;
  request: core.RememberRequest;
  file: string;
  isErased: boolean;
  body: MarkdownNode[];
  versions: RecordInfo[];
}

export interface FileDiff {
  root: boolean;
  hunks: { change: "same" | "added" | "removed"; text: string }[][];
}

export interface Preview {
  consent: core.ConsentAnswer;
  brief: core.Brief;
  search: core.ToolOutput | null;
}

export interface ProviderForm {
  id?: string;
  name?: string;
  baseUrl?: string;
  apiKey?: string;
  apiKeyEnv?: string;
}

type None = Record<string, never>;

/** Each operation's request and reply. */
export interface Operations {
  memories: [None, Entry[]];
  search: [core.SearchRequest, core.SearchResult];
  note: [core.RecordId, NoteView];
  forget: [core.ForgetRequest, core.Controlled];
  restore: [core.RecordId, core.Controlled];
  handoffs: [None, (core.Handoff & { taskTitle: string | null; mapTitle: string | null })[]];
  remember: [core.RememberRequest, core.Saved];
  sessions: [None, core.Sessions];
  choices: [None, core.Choices];
  answer: [core.AnswerRequest, core.Saved];
  dream: [
    None,
    { status: core.DreamStatus; files: FileDiff[]; configProblems: string[]; noDreamReason: string | null },
  ];
  undoDream: [None, core.Undone];
  preview: [{ destination: core.Destination; prompt: string }, Preview];
  status: [None, core.MemoryStatus];
  config: [None, core.Config];
  editConfig: [core.EditConfigRequest, core.Config];
  consent: [core.ConsentRequest, core.ConsentAnswer];
  allow: [core.AllowRequest, core.Consent];
  saveProvider: [ProviderForm, { id: string; config: core.Config }];
  testModel: [core.ResolveModelRequest, { problem: string | null }];
}
