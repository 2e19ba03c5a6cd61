import type { Change, FileEdit } from '../diff/changes';
import type { Content } from '../model/message';
import type { ToolSpec } from '../model/model';
import type { Effect } from '../permissions/effects';
import type { ChangeTargets } from '../undo/checkpoints';
import type { Vault } from '../vault/vault';
import type { Location, SourceGraph } from './sources';
import type { ResultTable } from './table';

export type { Content };

/** The built-in tools. Each needs its labels and its icon (`ui/thread/call-labels.ts`) before it compiles. */
export type ToolName =
  | 'search'
  | 'graph'
  | 'read'
  | 'list'
  | 'grep'
  | 'query'
  | 'complete_task'
  | 'shell'
  | 'fetch'
  | 'write'
  | 'edit'
  | 'move'
  | 'delete'
  | 'set_properties'
  | 'append'
  | 'create'
  | 'extract'
  | 'merge'
  | 'clip'
  | 'open'
  | 'palette'
  | 'learn'
  | 'propose_plan'
  | 'update_checklist'
  | 'history'
  | 'research'
  | 'skill'
  | 'computer';

export type McpToolName = `mcp__${string}`;

export interface ChecklistItem {
  text: string;
  status: 'pending' | 'in_progress' | 'done';
}

export interface FileSeen {
  path: string;
  /** Set by tools that show a file as it is now, or a `part` of it. */
  version?: string;
  part?: boolean;
  /** Which part, in characters, counting one for the end of each line. */
  stretch?: { start: number; end: number; total: number };
  /** Of a note given in part, by which its passages are found again. See `citations/fingerprint.ts`. */
  fingerprint?: string;
  /** Of a file that is not UTF-8, the one that it was read in. */
  encoding?: string;
}

/** Stored in the log as it is, so it is plain data. The chip shows `content` whole. */
export interface ToolOutput {
  content: Content[];
  /** It ran, but did not succeed: a non-zero exit status, an MCP error. */
  failed?: boolean;
  /** Files whose text the model was given. */
  saw?: FileSeen[];
  /** Passages that the model may cite. `span` is where each one's numbered lines stand in the first text of `content`. */
  passages?: (Location & { span: [start: number, end: number] })[];
  graph?: SourceGraph;
  table?: ResultTable;
  /** Further files that it was made from. It is withheld if one turns private before it is sent. */
  sources?: string[];
  /** Where any note may be a source, as for a command: the `privacyStamp` of what was hidden from it. */
  privacy?: string;
  /** Set when the output can carry a web page: its hosts, or another name for its source such as "screen". */
  web?: string[];
  /** For the user alone, in their language, such as why a server failed. */
  remark?: string;
  exitCode?: number | null;
  checklist?: ChecklistItem[];
  /** The learning that the model was told of, and as what, so that it is told again once that changes. */
  learning?: { path: string; version: string };
}

/** What the user's message asked of an MCP server. */
export interface FetchedOutput extends ToolOutput {
  fetched: { kind: 'prompt' | 'resource'; server: string; name: string };
}

/** What a tool may know about the chat that calls it. */
export interface CallContext {
  chatId: string;
  /** The name that was called, which for a toolset is the member's. */
  name: string;
  signal: AbortSignal;
  /** The version of the file that the model last saw in this chat. */
  versionSeen(path: string): string | undefined;
  /** Whether the model has seen all of that version. */
  sawWhole(path: string): boolean;
  /** Whether the user wrote this address in one of the chat's messages. */
  userWrote(url: string): boolean;
  /** Sources of all web content read in this chat, in any turn. */
  webSources: string[];
  /** The most text that one result should hold, where the model's context is small. */
  maxCharacters?: number;
  /** Paths of the files that the model has seen in this chat. */
  seenPaths: string[];
  /** Where the file that the model saw under this path is now. */
  followSeen?(path: string): Promise<string | null>;
}

export interface RunContext {
  /** Shows output in the chip while the tool runs; each call appends. */
  progress(text: string): void;
  /** Asks the gate about effects that appear only while running, such as a redirect. Throws when refused. */
  authorize(effects: Effect[]): Promise<void>;
  /** Stops the turn as the Stop button does. Stays valid until the turn ends. */
  stopTurn(): void;
  /** Has a read-only sub-run answer the question, and returns its findings. */
  subRun: (question: string) => Promise<ToolOutput>;
  /** Paths of the edits that the user left out. */
  leftOut: string[];
  /** True when the user saw a card for this call, or a grant of theirs covers it; false when the mode allowed it. */
  approved: boolean;
}

export interface Prepared {
  /** One line for the chip: a path, a query, a command. */
  summary: string;
  /** What the chip calls an MCP tool, whose name the API may have made unreadable. */
  label?: string;
  effects: Effect[];
  /** Applied by the gate, under a checkpoint, just before `run`. */
  edits?: FileEdit[];
  /** Files whose links the edits break, as they cannot be written. For the card only, since some may be private. */
  unmended?: string[];
  /** What its output will say that the model has seen, for the later calls of the reply. */
  saw?: FileSeen[];
  /** Its edits move text between files, so they are made as planned or not at all. Only its link rewrites can differ. */
  indivisible?: { relinked(vault: Vault): Promise<Prepared> };
  /** Set when `run` hands control to another process: the gate scans the vault before and after. */
  scan?: ChangeTargets;
  /** `run` writes to the chat's log, so the turn may not end before it does. */
  logsAsItRuns?: true;
  /** Called with the changes that the scan found. */
  inspect?(changes: Change[]): Promise<void>;
  /** On Stop, ends its work promptly and returns what it has, or throws. */
  run(context: RunContext): Promise<ToolOutput>;
}

/** Whatever `prepare` or `run` throws reaches the model as an error result, so its message says what to do next. */
export interface Tool extends ToolSpec {
  name: ToolName | McpToolName;
  /** For a rarely used tool: the one line that stands for its descriptions in every request. See `on-demand.ts`. */
  onDemand?: string;
  /** It never changes anything, so consecutive calls run in parallel. */
  parallel?: boolean;
  /** The same tool on another state of the vault. See `files/edit-tool.ts`. */
  plannedOn?(vault: Vault): Tool;
  /** Validates the input and works out the effects, changing nothing. */
  prepare(input: unknown, context: CallContext): Promise<Prepared>;
  /** Awaited before any chat shows a card, and called again once none is showing. */
  onCardWaiting?(waiting: boolean): Promise<void>;
  onTurnEnd?(chatId: string): Promise<void>;
}

export const textOutput = (text: string, rest: Omit<ToolOutput, 'content'> = {}): ToolOutput => ({
  content: [{ type: 'text', text }],
  ...rest,
});
