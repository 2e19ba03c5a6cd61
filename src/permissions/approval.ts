import { folderOf } from '../paths';
import type { CommandEffect, PaletteEffect } from './effects';
import type { CardFile, Review } from './review';

export const MODES = ['ask', 'auto-edit', 'plan', 'full-access'] as const;
export type Mode = (typeof MODES)[number];

/** Why a card appears. */
export type AskReason =
  | 'mode'
  | 'outside'
  | 'hidden'
  | 'history'
  | 'protected'
  /** A tool other than `learn` writes to the learnings folder, in a chat that has read the web. */
  | 'learnings'
  /** A write would discard much text that the model has not read. */
  | 'unread'
  | 'script'
  | 'remote-embed'
  /** In a chat that has read the web, a command writes text that cannot be checked for scripts or remote embeds. */
  | 'unchecked-text'
  | 'composed-address'
  | 'local-address'
  | 'may-read-private'
  | 'irreversible';

export type DenyReason = 'private' | 'ours' | 'plan-mode' | 'not-planning';

export type Card =
  /** One write, move or deletion, or several. `scopes` are what "always" would save; none means it is not offered. */
  | {
      kind: 'files';
      files: CardFile[];
      scopes: string[];
      replanning?: boolean;
      unmended?: string[];
      overlaps?: boolean;
    }
  | ({ kind: 'command' } & Omit<CommandEffect, 'kind' | 'grantKeys'>)
  | { kind: 'read'; paths: string[] }
  | { kind: 'fetch'; url: string }
  /** Null where a command's address cannot be established; `command` is then what the card shows. */
  | { kind: 'fetch-guard'; host: string | null; url: string | null; command?: string }
  | { kind: 'learn-guard'; title: string; content: string; sources: string[] }
  | { kind: 'mcp'; server: string; tool: string; input: unknown; unsaved?: string[] }
  | PaletteEffect
  /** `action` says in full what is typed or clicked, and `points` where, in pixels of the last screenshot. */
  | { kind: 'screen'; acts: boolean; action?: string; points?: { x: number; y: number }[] }
  | { kind: 'takeover' }
  | { kind: 'plan'; plan: string }
  /** The earlier state could not be saved: go ahead without undo? */
  | { kind: 'no-checkpoint'; problem: string }
  /** The turn passed the set number of steps or cost: go on? */
  | { kind: 'budget'; steps: number; cost: number | null; unpriced?: boolean };

/** A saved rule covers the file's folder, or the file alone at the vault's root. */
export const scopeOf = (path: string): string => folderOf(path) || path;

export interface Question {
  id: string;
  card: Card;
  reasons: AskReason[];
  /** How long "always" lasts, if it is offered: for this turn, or saved across chats. */
  always?: 'turn' | 'saved';
  /** Comes with a card of files. */
  review?: Review;
}

export type Answer =
  | { choice: 'once' | 'always' }
  /** For a plan card this is "keep planning", and the note is the feedback. */
  | { choice: 'deny'; note?: string };

/** What let a call run, for the audit record. */
export type AllowedBy =
  { by: 'mode'; mode: Mode } | { by: 'user' } | { by: 'turn-grant' } | { by: 'rule'; scope: string };
