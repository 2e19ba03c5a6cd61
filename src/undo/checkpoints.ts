import type { Change, FileDiff, FileEdit, FileVersions } from '../diff/changes';
import type { Restored } from './undo-state';

/** What an outside process is known to change. */
export interface ChangeTargets {
  /** Includes their descendants. Absolute when outside the vault. */
  named: string[];
  /** Those of `named` whose descendants are not included, such as an existing folder given to `mkdir -p`. */
  shallow?: string[];
  /** Given to a program whose effects are unknown. Each stands for itself alone, and is not saved for that reason. */
  operands?: string[];
  /** It cannot change a private note that it does not name. */
  sparesPrivate?: boolean;
}

export type CaptureScope =
  /**
   * A file tool changes only these paths and their descendants. `edits` distinguish its writes from the user's, which a
   * rollback after a crash or a full disk requires. Text moves between the `tied` paths, so they are undone together.
   */
  | {
      kind: 'files';
      paths: string[];
      moves: { from: string; to: string }[];
      edits?: readonly FileEdit[];
      tied?: string[];
    }
  /** An outside process may change anything. */
  | ({ kind: 'scan' } & ChangeTargets);

/** One edit by the user in an editor. The texts are made on demand, as most are never needed. */
export interface Keystroke {
  path: string;
  before(): string;
  after(): string;
}

/** The earlier state could not be saved, and nothing has been run. */
export class CaptureError extends Error {}

export interface UndoStep {
  /** Where the file is now, following later renames. */
  path: string;
  /** Where it goes back to, for a `move`. */
  to?: string;
  action:
    | 'restore'
    /** Restored, keeping edits made since. */
    | 'merge'
    | 'move'
    | 'delete'
    /** Already as it was. */
    | 'none'
    /** Later edits overlap; nothing is overwritten until the user has chosen. */
    | 'conflict'
    /** Not captured, expired, damaged, or recorded on another device. */
    | 'unavailable';
  /** Ids of its changes that no tool or command named, and that may be anyone's. */
  uncertain?: string[];
  /** The file is removed to the trash: by a `delete`, or by choosing `undo` in a conflict. */
  trash?: boolean;
  /** For a conflict: the user typed in the file while a command changed it. */
  mixed?: boolean;
  /** For a conflict: the changed file is gone from this path, and only its text suggests that `path` is that file. */
  resembles?: string;
  /** For a conflict over the file as a whole. */
  whole?: WholeConflict;
  /** For a conflict in parts of its text. The rest of the file is undone whatever is chosen. */
  clashes?: Clash[];
}

interface WholeConflict {
  /** The file as `keep` and as `undo` would leave it. Null where it is absent, private or not text, or for a name. */
  current: string | null;
  undone: string | null;
  /** What `keep` does: leave the file as it is, leave it deleted, or take back all but the later edits or name. */
  keeps: 'file' | 'absence' | 'edits' | 'name';
  /** `undo` removes the file. */
  deletes: boolean;
}

/** The lines around one clash, as `keep` and as `undo` would leave them. */
export interface Clash {
  line: number;
  current: string;
  undone: string;
}

/** What an undo does about links, by the paths of the files that hold them. */
export interface LinkEffects {
  /** These change too, so that their links go on working. */
  updated: string[];
  /** These were asked for, but stay: all that would be taken back is links, which would then be broken. */
  kept: string[];
  /** These would have to change too, but are read-only or not UTF-8, or name the file where it is not rewritten. */
  broken: string[];
}

export interface UndoPlan {
  changeIds: string[];
  steps: UndoStep[];
  /** As they would be with every conflict undone. They are worked out again for the choices that are made. */
  links?: LinkEffects;
  /** Changes whenever running the plan would do something other than what was shown. */
  fingerprint: string;
}

/** Keep the later edit, undo anyway, or keep it and put the undone version beside the file. */
export type Choice = 'keep' | 'undo' | 'both';

/** By path or by `clashKey`. A path's choice also answers those of its clashes that have none. */
export type ConflictChoices = Record<string, Choice>;

export const clashKey = (path: string, index: number): string => `${path}\0${index}`;

export type UndoResult =
  /** `failed` is set when it had to stop part-way; `restored` is then what was done. */
  | { kind: 'done'; restored: Restored[]; failed?: string }
  /** Files changed since the plan was made. Nothing was touched; here is the plan as it is now. */
  | { kind: 'stale'; plan: UndoPlan };

/** An operation that a crash interrupted, and how start-up resolved it. */
export interface Recovery {
  chatId: string;
  work: 'change' | 'undo';
  outcome: 'finished' | 'rolled-back';
  /** What is now on disk that the chat's log may not know. For an undo these are `Restored`. */
  changes: Change[];
}

export interface Checkpoints {
  /** Repairs what a crash left, then builds the baseline in the background. */
  start(): Promise<Recovery[]>;
  /**
   * Takes the vault's write lock, makes the earlier state durable, runs `act` and records what changed. Throws
   * `CaptureError` before `act`, and only then: when `act` fails, what it changed is still returned, with its error.
   */
  record(
    chatId: string,
    scope: CaptureScope,
    act: (onApplied?: (edit: FileEdit) => void) => Promise<void>,
    signal: AbortSignal,
  ): Promise<{ changes: Change[]; error?: unknown }>;
  /** Runs `act` with no checkpoint. The addresses in the notes that it changes still count as the agent's. */
  runUnrecorded(act: () => Promise<void>): Promise<void>;
  /** The files that are saved only when a call names them, and the `node_modules` folders, which never are. */
  notSavedAhead(): Promise<string[]>;
  /**
   * What a chat's log lacks, oldest first: the changes and restores made for it from that time on, and the restores
   * of its `known` changes, whichever chat made them.
   */
  changesMissingFrom(chatId: string, since: number, known: ReadonlySet<string>): Promise<(Change | Restored)[]>;
  /** Which of these changes the store on this device can still undo. */
  available(changeIds: string[]): Promise<string[]>;
  /** The net effect of the changes, oldest first, file by file. */
  diff(changeIds: string[]): Promise<FileDiff[]>;
  versions(changeIds: string[], path: string): Promise<FileVersions | null>;
  /** What to undo in order to bring back these changes, and no others. */
  toRedo(changeIds: string[]): Promise<string[]>;
  /** `changeIds` are oldest first. The plan takes back all of them, the uncertain ones too. */
  planUndo(changeIds: string[]): Promise<UndoPlan>;
  /** Waits for the vault's write lock, and `signal` ends that wait. */
  undo(chatId: string, plan: UndoPlan, choices: ConflictChoices, signal?: AbortSignal): Promise<UndoResult>;
  /** The id of the chat whose command or MCP tool is running, in any window. An undo has to wait for it. */
  busyChat(): Promise<string | null>;
  /**
   * Takes back one of a change's `passageReverts`, as an undo of its own. Null, with nothing touched, where later edits
   * overlap the passage or its versions are gone. A new file is one passage, and is removed.
   */
  revertPassage(chatId: string, changeId: string, index: number): Promise<Restored[] | null>;
  /** How many notes the agent added this address to, minus those it removed it from. The count never expires. */
  countNotesWithAddress(address: string): Promise<number>;
  /** Keeps these changes for a fork, even after its origin chat is deleted. */
  share(changeIds: string[], chatId: string): Promise<void>;
  forget(chatId: string): Promise<void>;
  sizeInBytes(): Promise<number>;
}
