import type { ChatEvent } from '../chat/events';
import type { TurnLog } from '../chat/log';
import type { LiveState } from '../chat/thread';
import type { Change, FileEdit } from '../diff/changes';
import type { Media } from '../media/media';
import type { Connection, Target } from '../model/connection';
import type { Model } from '../model/model';
import type { Answer, Mode, Question } from '../permissions/approval';
import type { Planted } from '../planted/planted';
import type { Search } from '../search/search';
import type { SettingsStore } from '../settings/settings';
import type { Tool, ToolOutput, FetchedOutput } from '../tools/tool';
import type { Checkpoints } from '../undo/checkpoints';
import type { Vault } from '../vault/vault';
import type { PromptFacts } from './prompt';

/** The system prompt and the tools. They are fixed for a turn, because thinking signatures cover them. */
export interface TurnTools {
  system: string;
  /** The part of `system` that the user wrote. */
  instructions?: PromptFacts['instructions'];
  /** See `CallContext`. */
  maxCharacters?: number;
  /** For a small model: the tools that it was given for the chat's `/` commands. */
  commandTools?: string[];
  /** The notes that `system` was made from. */
  sources?: string[];
  tools: Tool[];
  /** What failed to load, such as an MCP server, in the user's language. */
  warnings: string[];
}

export interface AgentDeps {
  checkpoints: Checkpoints;
  planted: Pick<Planted, 'among'>;
  search: Search;
  media: Media;
  connect: (connection: Connection) => Model;
  settings: SettingsStore;
  vault: Vault;
  /** Records and holds back what a palette command writes after its call. See `workspace/late-writes.ts`. */
  lateWrites?: {
    expect(edits: readonly FileEdit[]): Promise<void>;
    settled(): Promise<void>;
    record(chatId: string): Promise<Change[]>;
    watchPlanted(chatId: string): Promise<void>;
  };
  loadTools(signal: AbortSignal): Promise<TurnTools>;
  /** The map of the vault; null while it is not ready. */
  describeVault(): Promise<string | null>;
  /** The prompt that a `/command` stands for; null when the text is not one. */
  expandCommand(text: string): Promise<string | null>;
  /** The MCP prompt that a `/server:prompt` stands for; null when the text names no server. */
  readPrompt(text: string, signal: AbortSignal): Promise<FetchedOutput | null>;
  readResource(resource: { server: string; uri: string; name: string }, signal: AbortSignal): Promise<FetchedOutput>;
}

/** What a chat hands to the loop and the gate for one turn. */
export interface TurnHost {
  id: string;
  log: TurnLog;
  /** For a sub-run, the turn that started it. */
  parent?: Turn;
  live: LiveState;
  signal: AbortSignal;
  mode: () => Mode;
  /** As it is chosen now. Undefined when the chat's connection is gone. */
  chosenTarget: () => Target | undefined;
  /** Shows a card and waits. Rejects when the turn is stopped. */
  ask: (question: Omit<Question, 'id'>, callIds: string[]) => Promise<Answer>;
  /** Shows the user's choices on the waiting card, and what follows from them. */
  amend: (question: Omit<Question, 'id'>) => void;
  leavePlanMode: () => void;
  /** Moves queued messages into the log. */
  deliverQueued: () => void;
  /** Says that `live` has changed. */
  redraw: () => void;
  stop: () => void;
}

export interface Turn extends TurnHost, TurnTools {
  deps: AgentDeps;
  target: Target;
  toolsLoadedAt: number;
  /** From "always allow this turn". Held in memory only, so that a stored log can never grant anything. */
  grants: Set<string>;
  /** Each call's exact edits, for the full diff of a change that has not been applied. */
  proposed: Map<string, readonly FileEdit[]>;
  /** See `budgetCheck`. */
  mayContinue: () => Promise<boolean>;
  subRun: (callId: string, question: string) => Promise<ToolOutput>;
}

/** What permissions are judged by. A sub-run's own log begins with words that the model wrote, not the user. */
export const chatEvents = ({ log, parent }: Turn): readonly ChatEvent[] => (parent?.log ?? log).events;
