/** What the view of learnings shows and does. */
import type { FileEdit } from '../diff/changes';
import { asVaultPath } from '../paths';
import { bytesOf } from '../text/file-text';
import type { Vault } from '../vault/vault';
import { evidenceFor } from './evidence';
import { latestEntry, type LearningNote } from './learning-note';
import { hasChangedSource, readSources, textsOf, type Source } from './sources';
import { learningAt } from './target';

export interface Reviewed {
  path: string;
  /** What is shown. An action is refused if the file has changed since. */
  bytes: Uint8Array;
  text: string;
  note: LearningNote;
  sources: Source[];
  sourceChanged: boolean;
}

/** An action, and what takes it back. */
export interface Undoable {
  edit: FileEdit;
  undo: FileEdit;
}

/** Undefined for a note that is private or is not text. */
export async function review(vault: Vault, path: string): Promise<Reviewed | undefined> {
  const found = await learningAt(await vault.locate(asVaultPath(path)), vault);
  if (!found) return undefined;
  const sources = await readSources(vault, found.existing.note, path);
  return {
    path: found.place.path,
    ...found.existing,
    sources,
    sourceChanged: await hasChangedSource(found.existing.note, sources),
  };
}

export const needsReview = ({ sourceChanged, note }: Reviewed): boolean => sourceChanged || note.unverified.length > 0;

/** The user vouches for it: it is no longer unverified, and rests on its sources as they read now. */
export async function confirmation({ path, bytes, text, note, sources }: Reviewed, today: string): Promise<Undoable> {
  const { changeProperties } = await import('../markdown/properties');
  const evidence = await evidenceFor(latestEntry(note.body), textsOf(sources));
  const after = bytesOf(
    changeProperties(text, {
      set: { confirmed: today, ...(evidence && { evidence }) },
      remove: [
        ...(note.unverified.length > 0 ? ['unverified'] : []),
        ...(note.evidence && !evidence ? ['evidence'] : []),
      ],
    }),
  );
  return {
    edit: { kind: 'write', path, before: bytes, after },
    undo: { kind: 'write', path, before: after, after: bytes },
  };
}

export const deletion = ({ path, bytes }: Reviewed): Undoable => ({
  edit: { kind: 'delete', path, before: bytes },
  undo: { kind: 'write', path, before: null, after: bytes },
});
