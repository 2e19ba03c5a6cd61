/** One exact step that a file tool proposes. The gate shows it, and applies nothing else. */
export type FileEdit =
  | {
      kind: 'write';
      path: string;
      /** The bytes that the edit was computed from; null when the file must not exist yet. */
      before: Uint8Array | null;
      after: Uint8Array;
      /** A link rewrite that follows from a move, and cannot be left out on its own. */
      follows?: boolean;
      /** The file is a private note: its text is shown to nobody and its name not to the model. */
      private?: boolean;
      /** It replaces text that the model has not read. */
      unread?: boolean;
    }
  | { kind: 'move'; from: string; to: string }
  /** To the trash. `before` is null for a folder, and `contents` are then the paths of all files in it. */
  | { kind: 'delete'; path: string; before: Uint8Array | null; contents?: string[] };

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each starts with a space, `+` or `-`, and has no line ending. */
  lines: string[];
}

type ChangeKind = 'created' | 'modified' | 'deleted' | 'moved';

export interface FileSummary {
  path: string;
  /** The earlier path of a moved file. */
  from?: string;
  kind: ChangeKind;
  added: number;
  removed: number;
  /** Why there are no lines to show. */
  opaque?: 'binary' | 'folder' | 'symlink' | 'private';
  /** See `FileEdit`. */
  unread?: boolean;
}

export interface FileDiff extends FileSummary {
  hunks: Hunk[];
  /** See `FileEdit`. */
  follows?: boolean;
  /** The files in a folder that is deleted. */
  contents?: string[];
  /** The hunks lack some of the change. */
  abridged?: boolean;
}

export interface FileVersions {
  before: string;
  after: string;
}

/** A change that really happened, as a chat's log refers to it. The checkpoint store has the contents. */
export interface Change extends FileSummary {
  id: string;
  /** The earlier state was not saved, so it cannot be undone. */
  uncaptured?: boolean;
  /** It happened while a command ran, but the command did not name it, so it may be someone else's. */
  uncertain?: boolean;
}

export const pathsOf = (edit: FileEdit): string[] => (edit.kind === 'move' ? [edit.from, edit.to] : [edit.path]);
