import type { App } from 'obsidian';
import type { Writes } from '../../vault/writes';

export interface FileWrite {
  path: string;
  before: Uint8Array | null;
  after: Uint8Array;
}

/** Obsidian empties a file before it writes it. False, with `write` not called, when the file does not hold `before`. */
export async function writeThroughObsidian(
  files: Writes,
  { path, before, after }: FileWrite,
  write: () => Promise<boolean>,
): Promise<boolean> {
  const id = await files.beginWrite(path, before, after);
  if (id === null) return false;
  const written = await write().catch(async (error: unknown) => {
    await files.endWrite(id, true);
    throw error;
  });
  await files.endWrite(id, false);
  return written;
}

/** Appending nothing makes Obsidian look at a file now. Should that fail, its watcher still tells it. */
export const announce = ({ vault }: App, path: string): Promise<void> => vault.adapter.append(path, '').catch(() => {});

/** False when the file does not hold `before`. `listed` is the path by which Obsidian knows it, if it does. */
export async function writeOnDisk(
  app: App,
  files: Writes,
  { path, before, after }: FileWrite,
  obsidianPath?: string,
): Promise<boolean> {
  if (!(await files.replace(path, before, after))) return false;
  if (obsidianPath !== undefined) await announce(app, obsidianPath);
  return true;
}
