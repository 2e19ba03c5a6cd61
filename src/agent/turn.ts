import type { ChatLog } from '../conversation/log';
import type { Live } from '../conversation/thread';
import type { Answer, Mode, Question } from '../core/approval';
import type { FileEdit } from '../core/changes';
import type { Checkpoints } from '../core/checkpoints';
import type { Media } from '../core/media';
import type { Model } from '../core/model';
import type { SettingsStore } from '../core/settings';
import type { Knowledge } from '../core/sources';
import type { Tool } from '../core/tool';
import type { Vault } from '../core/vault';

/** What the model is given to work with. It is fixed for a turn, because thinking is signed against it. */
export interface Equipment {
  system: string;
  /** The notes that `system` was made from. */
  sources?: string[];
  tools: Tool[];
  /** Anything that could not be made ready, in the user's language. */
  warnings: string[];
}

export interface AgentDeps {
  checkpoints: Checkpoints;
  knowledge: Knowledge;
  media: Media;
  model: Model;
  settings: SettingsStore;
  vault: Vault;
  equip(signal: AbortSignal): Promise<Equipment>;
  /** The prompt that a `/command` stands for; null when the text is not one. */
  expandCommand(text: string): Promise<string | null>;
}

/** What a chat hands to the loop and the gate for one turn. */
export interface TurnHost {
  id: string;
  log: ChatLog;
  live: Live;
  signal: AbortSignal;
  mode: () => Mode;
  /** Shows a card and waits. Rejects when the turn is stopped. */
  ask: (question: Omit<Question, 'id'>, callIds: string[]) => Promise<Answer>;
  leavePlanMode: () => void;
  /** Moves queued messages into the log. */
  deliverQueued: () => void;
  /** Says that `live` has changed. */
  redraw: () => void;
  stop: () => void;
}

export interface Turn extends TurnHost, Equipment {
  deps: AgentDeps;
  equippedAt: number;
  /** From "always allow this turn". Held in memory only, so that a stored log can never grant anything. */
  grants: Set<string>;
  /** Each call's exact edits, for the full diff of a change that has not been applied. */
  proposed: Map<string, readonly FileEdit[]>;
}
