/** Follows each file through the edits of several calls, to tell what they do to it in all. */
import type { FileEdit } from '../diff/changes';
import type { EditOf } from '../files/virtual-vault';
import { isWithin, movedPath } from '../paths';

export interface NetFile {
  /** The path that it had, or for a new file the call that made it and where. */
  id: string;
  /** Null for a new file. */
  origin: string | null;
  path: string;
  /** Its own path before its first move, as opposed to a move of its folder. */
  from?: string;
  deleted?: boolean;
  /** All the edits that name it, in order. */
  edits: FileEdit[];
}

export class NetFiles {
  readonly byId = new Map<string, NetFile>();
  readonly byEdit = new Map<FileEdit, NetFile>();
  private readonly byPath = new Map<string, NetFile>();
  private readonly moves: { from: string; to: string }[] = [];

  add(callId: string, edits: readonly FileEdit[]): void {
    for (const edit of edits) {
      const path = edit.kind === 'move' ? edit.from : edit.path;
      const isNew = edit.kind === 'write' && !edit.before;
      const file = isNew ? this.track(`/${callId}/${path}`, null, path) : this.fileAt(path);
      file.edits.push(edit);
      this.byEdit.set(edit, file);
      if (edit.kind === 'move') {
        file.from ??= path;
        this.move(edit.from, edit.to);
      } else if (edit.kind === 'delete') {
        file.deleted = true;
        this.byPath.delete(path);
      }
    }
  }

  /** Where a file of another plan is in this one. Null for a new file that this plan has not made. */
  pathOf({ id, origin }: NetFile): string | null {
    const known = this.byId.get(id)?.path;
    if (known !== undefined || origin === null) return known ?? null;
    return this.moves.reduce((path, { from, to }) => movedPath(path, from, to), origin);
  }

  private fileAt(path: string): NetFile {
    const known = this.byPath.get(path);
    if (known) return known;
    const origin = this.moves.reduceRight((at, { from, to }) => movedPath(at, to, from), path);
    return this.track(origin, origin, path);
  }

  private track(id: string, origin: string | null, path: string): NetFile {
    const file: NetFile = { id, origin, path, edits: [] };
    this.byId.set(id, file);
    this.byPath.set(path, file);
    return file;
  }

  private move(from: string, to: string): void {
    this.moves.push({ from, to });
    for (const file of [...this.byPath.values()].filter(({ path }) => isWithin(path, from))) {
      this.byPath.delete(file.path);
      file.path = movedPath(file.path, from, to);
      this.byPath.set(file.path, file);
    }
  }
}

const contentEdits = ({ edits }: NetFile): Exclude<FileEdit, { kind: 'move' }>[] =>
  edits.filter((edit) => edit.kind !== 'move');

/** Its bytes before the first edit and after the last write. Undefined where no edit tells. */
export const firstBytes = (file: NetFile): Uint8Array | null | undefined => contentEdits(file)[0]?.before;
export const lastBytes = (file: NetFile | undefined): Uint8Array | undefined =>
  file?.edits.findLast((edit) => edit.kind === 'write')?.after;

/** The writes that were asked for, as opposed to link rewrites. */
export const ownWrites = ({ edits }: NetFile): EditOf<'write'>[] =>
  edits.filter((edit) => edit.kind === 'write').filter(({ follows }) => !follows);
