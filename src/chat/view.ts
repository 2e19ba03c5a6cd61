import type { Change, FileDiff } from '../diff/changes';
import type { Citation as Source } from '../model/message';
import type { ModelFailure, Usage } from '../model/model';
import type { AllowedBy, DenyReason, Mode, Question } from '../permissions/approval';
import type { Found } from '../search/search';
import type { SourceGraph } from '../tools/sources';
import type { ChecklistItem, FetchedOutput, FileSeen, ToolOutput } from '../tools/tool';
import type { RewoundTurn, UndoState } from '../undo/undo-state';
import type { Draft } from './draft';

export type CallOutcome =
  | { kind: 'ran' | 'failed' | 'stopped' }
  /** By the user, who may have left a note. */
  | { kind: 'denied'; note?: string }
  /** By code. */
  | { kind: 'refused'; reason: DenyReason };

export interface CallView {
  id: string;
  /** The tool's name; for an MCP tool `mcp__server__tool`, for the computer toolset the action's. */
  name: string;
  toolset?: string;
  input: unknown;
  /** Empty until the call has been prepared. */
  summary: string;
  label?: string;
  state: 'queued' | 'asking' | 'running' | 'finished';
  outcome?: CallOutcome;
  allowedBy?: AllowedBy;
  startedAt?: number;
  durationMs?: number;
  /** What a file tool proposed. */
  diffs?: FileDiff[];
  leftOut?: string[];
  /** Output so far, while it runs. */
  progress?: string;
  /** The steps of the sub-run that answers it. */
  subRun?: TurnView;
  output?: ToolOutput;
}

export interface WebSearchView {
  id: string;
  query: string;
  /** Undefined while it runs. */
  results?: { title: string; url: string }[];
  error?: string;
}

export interface Citation extends Source {
  /** Offset into the item's text at which the cited claim ends. */
  end: number;
}

export type Notice =
  | { kind: 'retry'; failure: ModelFailure; attempt: number; delayMs: number }
  /** A `quiet` one only records that Plan began or ended, and is not shown. */
  | { kind: 'mode'; mode: Mode; quiet?: boolean }
  /** What stands above is replaced once what follows is complete. */
  | { kind: 'retried' }
  | { kind: 'compacted'; summary: string; forPrivacy?: boolean }
  /** The model takes none, so it was sent none. */
  | { kind: 'no-images' }
  /** The model is given less than others, because its context is small or it cannot call tools. */
  | { kind: 'lean'; contextWindow: number; tools: boolean }
  /** The server counted far fewer tokens than were sent. */
  | { kind: 'prompt-cut'; model: string; read: number; sent: number }
  /** The reply hit the output limit and was continued or asked for again. */
  | { kind: 'truncated' }
  /** What a `/command` stood for. */
  | { kind: 'command'; prompt: string }
  | { kind: 'unknown-command'; name: string }
  | { kind: 'undone'; paths: string[] }
  /** Notes that were not sent, being private. Or `lost`; or not sent `again`, after a reply that broke off. */
  | { kind: 'withheld'; paths: string[]; why?: 'lost' | 'again' }
  /** What is private changed while the output of a command waited. */
  | { kind: 'output-withheld' }
  | { kind: 'recovered'; work: 'change' | 'undo'; outcome: 'finished' | 'rolled-back' }
  /** Something beside the reply went wrong, such as an MCP server that did not start. */
  | { kind: 'warning'; text: string };

/** `key` is stable from an item's first streamed token on. */
export type ThreadItem = { key: string } & (
  | { kind: 'text'; text: string; citations: Citation[]; streaming: boolean }
  /** `durationMs` is undefined while the model thinks. `text` can be empty. */
  | { kind: 'thinking'; text: string; startedAt: number; durationMs?: number }
  | { kind: 'call'; call: CallView }
  /** Two or more calls in a row of one tool that only reads. */
  | { kind: 'reads'; calls: CallView[] }
  | { kind: 'web-searches'; searches: WebSearchView[] }
  /** The turn's one live checklist. */
  | { kind: 'checklist'; items: ChecklistItem[] }
  /** A message typed while the agent worked, at the point where it reached the agent. */
  | { kind: 'steering'; draft: Draft }
  | { kind: 'fetched'; output: FetchedOutput }
  | { kind: 'learnings'; paths: string[]; at: number }
  /** The answer when no model is configured. */
  | { kind: 'passages'; found: Found; saw?: FileSeen[]; at: number }
  | { kind: 'notice'; notice: Notice }
);

export type TurnEnd =
  | { kind: 'done' | 'stopped' }
  /** Obsidian closed or crashed during the turn. */
  | { kind: 'interrupted' }
  | { kind: 'refused'; explanation: string | null }
  | { kind: 'failed'; failure: ModelFailure | 'unusable-reply' | 'internal'; detail: string };

/** `at` is when it was logged. With the path it identifies the file; see `Vault.follow`. */
export type ChangeView = Change & UndoState & { at?: number };

/** Keeps its identity for as long as nothing in it changes. */
export interface TurnView extends Spending {
  /** The id of the user's message. */
  id: string;
  startedAt: number;
  draft: Draft;
  items: ThreadItem[];
  /** All of the turn's searches together; null when none found anything. */
  graph: SourceGraph | null;
  /** Oldest first; one file can appear more than once. */
  changes: ChangeView[];
  /** The turns that followed this one, changed files and were then cut. */
  rewound?: RewoundTurn[];
  /** Undefined while it runs. */
  end?: TurnEnd;
  workedMs: number;
}

export interface Spending {
  usage: Usage;
  /** Dollars, for the requests whose price is known. */
  cost: number;
  /** There were others. */
  unpriced: boolean;
}

/** A request to which no reply has begun. */
export interface Waiting {
  since: number;
  host: string;
  /** Drops the request and sends it again. */
  retry: () => void;
}

export interface ChatView extends Spending {
  id: string;
  title: string;
  origin?: { id: string; title: string };
  mode: Mode;
  turns: readonly TurnView[];
  /** The rewound turns that changed files and came before every turn that is left. */
  rewound: RewoundTurn[];
  running: boolean;
  /** The card that waits for an answer. */
  question: Question | null;
  waiting?: Waiting;
  queued: readonly Draft[];
  /** Tokens in the last request and its reply, against the model's window. */
  context: { used: number; limit: number };
  /** The log had unreadable lines, was written by a newer version (and is read-only), or cannot be saved. */
  problem?: { kind: 'damaged' | 'newer' } | { kind: 'unsaved'; detail: string };
}
