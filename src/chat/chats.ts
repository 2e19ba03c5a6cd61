import type { Reading } from '../citations/anchor';
import type { Change, FileVersions } from '../diff/changes';
import type { Target } from '../model/connection';
import type { Answer, Mode } from '../permissions/approval';
import type { ModelChoice } from '../settings/connection-store';
import type { ConflictChoices, UndoPlan, UndoResult } from '../undo/checkpoints';
import type { Draft } from './draft';
import type { ChatView } from './view';

/** One conversation, as the interface drives it. It lives outside any view and runs on while hidden. */
export interface Chat {
  readonly id: string;
  view(): ChatView;
  /** Called on every change, which while streaming is every token. Returns the function that stops it. */
  subscribe(listener: () => void): () => void;
  /** See `readingsBefore`. */
  readings(replyId?: string, until?: 'turn-end'): readonly Reading[];
  /** Resolves once all that has happened so far is on disk, or has failed to get there; see `ChatView.problem`. */
  saved(): Promise<void>;

  /** Merges what sync has written to its file. Never rejects. */
  refresh(): Promise<void>;
  /** Starts a turn or, during one, queues the message for the next safe point. */
  send(draft: Draft): void;
  unqueue(draft: Draft): void;
  /** Resolves once the turn has ended, with the queued messages that never reached the agent. */
  stop(): Promise<Draft[]>;
  answer(questionId: string, answer: Answer): void;
  setMode(mode: Mode): void;
  /** What answers its next request. Undefined when its connection is gone. */
  target(): Target | undefined;
  /** Holds from the next request on, also within a turn. */
  choose(change: Partial<ModelChoice>): void;
  /** Carries on with the last turn after a failure or a refusal; otherwise asks again for new replies. */
  retry(): Promise<void>;

  /** Cuts the thread back to just before the turn, stopping work first. Returns all that the user said in it. */
  rewind(turnId: string): Promise<Draft>;
  /** A new chat with everything before the turn. */
  fork(turnId: string): Promise<Chat>;

  /** Ids of the changes still in force from this turn on, oldest first, turns cut from the thread included. */
  changesSince(turnId: string): string[];
  /** Runs a plan from `Checkpoints.planUndo`, stopping work first, and tells the model. */
  undo(plan: UndoPlan, choices: ConflictChoices, signal?: AbortSignal): Promise<UndoResult>;
  /** Runs `Checkpoints.revertPassage` while work goes on, and tells the model. False where it was refused. */
  revertPassage(changeId: string, index: number): Promise<boolean>;
  /** The whole file before and after a call; null when only the call's hunks are left. */
  versions(callId: string, path: string): Promise<FileVersions | null>;
}

export interface ChatSummary {
  id: string;
  title: string;
  /** When the last thing happened in it. */
  updatedAt: number;
  /** Its last turn failed. */
  failed?: boolean;
  isFork?: boolean;
  /** The text around the match, when searching. */
  excerpt?: string;
}

export interface Chats {
  /** Stored only once it has a message. */
  create(): Chat;
  /** Rejects when there is no such chat. */
  open(id: string): Promise<Chat>;
  /** A view no longer shows the chat; it is dropped from memory once idle. Pairs with `create`, `open` and `fork`. */
  release(chat: Chat): void;
  /** The chats in memory, which include all that are running. */
  active(): readonly Chat[];
  /** Called when a chat starts or ends a turn, or begins or ceases to wait for an answer. */
  onActivity(listener: (chat: Chat) => void): () => void;
  /** Called with the changes that were just applied with no card. */
  onUnreviewed(listener: (chatId: string, changes: Change[]) => void): () => void;
  /** Newest first. A query searches the whole text. */
  list(query?: string): Promise<ChatSummary[]>;
  rename(id: string, title: string): Promise<void>;
  delete(id: string): Promise<void>;
  /** Deletes it unless a view shows it. Resolves with whether it did. */
  discard(id: string): Promise<boolean>;
}

/** Keeps a chat open for one piece of work. Rejects when there is no such chat. */
export async function withChat<Result>(
  chats: Chats,
  id: string,
  work: (chat: Chat) => Result | Promise<Result>,
): Promise<Result> {
  const chat = await chats.open(id);
  try {
    return await work(chat);
  } finally {
    chats.release(chat);
  }
}
