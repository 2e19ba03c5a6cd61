import type { Place } from '../vault/place';

/** Most serious first. A command's card shows the first that applies to any part of it. */
export const COMMAND_LABELS = [
  'elevated',
  'destructive',
  'unknown',
  'writes-outside',
  'network',
  'writes-workspace',
  'read-only',
] as const;
export type CommandLabel = (typeof COMMAND_LABELS)[number];

/** A command also declares a `read` or `write` effect for each place that it names, and `fetch` for its network use. */
export interface CommandEffect {
  kind: 'command';
  command: string;
  /** Every label that applies, most serious first. */
  labels: CommandLabel[];
  /** Directories written outside the vault. */
  outside: string[];
  /** Existing files whose contents it replaces, or a pattern where the text does not tell which. */
  overwrites: string[];
  /** Files and folders that it could change, and that no checkpoint holds. */
  unsaved?: string[];
  /** What "always allow this turn" remembers: program, subcommand and effects per part, or the exact text. */
  grantKeys: string[];
  sandboxed: boolean;
  /** Every file that it reads is known and was checked. */
  established: boolean;
  /** With no sandbox to hide them, it could read private notes. */
  mayReadPrivate: boolean;
  /** It can list the folders that hold private notes, and reshape the names that it finds. */
  seesPrivateNames?: boolean;
  /** Checkpoints can take back all that it is known to do. */
  undoable: boolean;
}

/** What a tool call would do, declared before it may do it. */
export type Effect =
  | { kind: 'read'; place: Place }
  /** File contents from git history, where a note may have been private or been deleted. */
  | { kind: 'read-history' }
  /**
   * `adds` names new content that would run code, or contact a host, when the note is opened. `dropsUnread` is set when
   * it discards much text that the model has not read.
   */
  | { kind: 'write'; place: Place; adds?: 'script' | 'remote-embed' | 'unchecked-text'; dropsUnread?: boolean }
  | { kind: 'move'; from: Place; to: Place }
  | { kind: 'delete'; place: Place }
  /**
   * An edit that changes nothing. Plan mode denies it too, so that a denial does not reveal whether the text matched.
   */
  | { kind: 'no-change' }
  | CommandEffect
  | FetchEffect
  | { kind: 'learn'; title: string; content: string }
  /** `unsaved` as for a command. */
  | { kind: 'mcp'; server: string; tool: string; readOnly: boolean; input: unknown; unsaved?: string[] }
  | PaletteEffect
  | { kind: 'screen'; acts: boolean; action?: string; points?: { x: number; y: number }[] }
  /** The user took the mouse; the card is how they hand it back. */
  | { kind: 'takeover' }
  | { kind: 'plan'; plan: string };

/** A command of Obsidian's palette. What it will do cannot be known. */
export interface PaletteEffect {
  kind: 'palette';
  id: string;
  name: string;
  /** The file that will be open for it. */
  path?: string;
  /** Files that no checkpoint holds. */
  unsaved?: string[];
}

export interface FetchEffect {
  kind: 'fetch';
  /** Null when a command uses the network and its address cannot be established. */
  url: string | null;
  host: string | null;
  /** The address appears in a user message, or in a note where the agent did not write it. */
  userSupplied: boolean;
  /** It resolves to this machine or its local network. */
  local: boolean;
  /** A redirect, whose address the server chose and not the model. */
  redirect?: boolean;
}
