// What the viewer's server takes and gives. Only the type checker reads this file.
import type * as core from "../bookie-node/src/types.ts";

export type * from "../bookie-node/src/types.ts";

export interface Entry {
  id: string;
  kind: "folder" | "key" | "vault" | "orphan";
  name: string;
  place: string;
  summary: core.MemorySummary | null;
}

export type MarkdownNode =
  | string
  | {
      tag: keyof HTMLElementTagNameMap;
      class?: string;
      href?: string;
      title?: string;
      start?: number;
      record?: string;
      children: MarkdownNode[];
    };

export type RecordInfo = Pick<core.WholeRecord, keyof core.WholeRecord & keyof core.Hit>;

export interface NoteView {
  record: core.WholeRecord;
  text: string;
  ownTitle: string;
  question: string | null;
  relations: { kind: string; id: string; title: string; state: string | null }[];
  file: string;
  isErased: boolean;
  body: MarkdownNode[];
  versions: RecordInfo[];
}

export interface FileDiff {
  root: boolean;
  hunks: { change: "same" | "added" | "removed"; text: string }[][];
}

export interface DreamView {
  status: core.DreamStatus;
  files: FileDiff[];
  configProblems: string[];
  obstacle: { kind: string; message?: string } | null;
}

export type ChoiceView = core.Choice & { canReopen: boolean };

export interface HostState {
  name: string;
  host: string;
  installed: boolean;
  setUp: boolean;
  lastHook: { at: string; failure: string | null } | null;
  problem: string | null;
  warning: string | null;
}

export interface Overview {
  teams: core.Teams;
  hosts: HostState[];
  meaning: core.MeaningStatus;
  sync: core.SyncStatus | null;
}

export interface ScopedSettings {
  home: core.Settings;
  own: core.Settings;
  overridden: string[];
}

export interface Preview {
  isOff: boolean;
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
  keySource?: string;
}

type None = Record<string, never>;

/** Each operation's request and reply. */
export interface Operations {
  memories: [None, Entry[]];
  search: [{ search: core.SearchRequest; scope?: string; everywhere?: boolean }, core.SearchResult];
  review: [None, core.SearchResult];
  privateNotes: [None, core.Passages];
  lines: [None, core.Passages];
  about: [core.AboutRequest, core.Passages];
  read: [core.RecordId, core.WholeRecord];
  question: [{ text: string }, string | null];
  edit: [core.EditRequest, core.Saved];
  confirm: [core.ConfirmRequest, core.Saved];
  share: [core.ShareRequest, core.SharedNote];
  erasure: [core.RecordId, core.Erasure];
  teams: [None, core.Teams];
  activity: [core.ActivityRequest, core.Activity];
  overview: [None, Overview];
  note: [core.RecordId, NoteView];
  forget: [core.ForgetRequest, core.Controlled];
  restore: [core.RecordId, core.Controlled];
  handoffs: [None, (core.Handoff & { taskTitle: string | null; mapTitle: string | null })[]];
  remember: [core.RememberRequest, core.Saved];
  sessions: [None, core.Sessions];
  choices: [None, ChoiceView[]];
  answer: [core.AnswerRequest, core.Saved];
  dream: [None, DreamView];
  dreamNow: [None, { status: string; reason: string | null }];
  undoDream: [None, core.Undone];
  preview: [{ destination: core.Destination; prompt: string }, Preview];
  settings: [None, ScopedSettings];
  editSettings: [core.EditConfigRequest, ScopedSettings];
  setConfigAside: [None, string];
  config: [None, core.Config];
  editConfig: [core.EditConfigRequest, core.Config];
  consent: [core.ConsentRequest, core.ConsentAnswer];
  allow: [core.AllowRequest, core.Consent];
  saveProvider: [ProviderForm, { id: string; config: core.Config }];
  testModel: [core.ResolveModelRequest, { problem: string | null }];
}
