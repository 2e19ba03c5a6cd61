import fs from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { FileEdit } from '../../src/diff/changes';
import { createWrites } from '../../src/vault/node/writes';
import type { Place } from '../../src/vault/place';
import { StaleFileError } from '../../src/vault/vault';

/**
 * What checkpoints need of a vault, on a plain folder. It writes as the real one does, and
 * deletes to `.trash`. `unsaved` stands for open editors; everything under `Private/` is private.
 */
export function folderVault(root: string) {
  const at = (path: string) => resolve(root, path);
  const lstat = (path: string) => {
    try {
      return fs.lstatSync(at(path));
    } catch {
      return undefined;
    }
  };
  const writes = createWrites(root);
  const unsaved = new Map<string, string>();

  async function saveEditors() {
    for (const [path, text] of unsaved) fs.writeFileSync(at(path), text);
    unsaved.clear();
  }

  function rename(from: string, to: string) {
    if (lstat(to)) throw new StaleFileError(to);
    fs.mkdirSync(dirname(at(to)), { recursive: true });
    fs.renameSync(at(from), at(to));
  }

  async function write(path: string, before: Uint8Array | null, after: Uint8Array) {
    if (!(await writes.replace(path, before, after))) throw new StaleFileError(path);
  }

  function trash(path: string) {
    let target = `.trash/${basename(path)}`;
    for (let copy = 2; lstat(target); copy++) target = `.trash/${copy} ${basename(path)}`;
    rename(path, target);
  }

  return {
    unsaved,
    saveEditors,
    follow: async () => null,
    links: { targets: () => [], resolve: () => null, sources: async () => [] },
    closeEditors: saveEditors,
    async apply(edits: readonly FileEdit[]) {
      await saveEditors();
      for (const edit of edits) {
        if (edit.kind === 'write') await write(edit.path, edit.before, edit.after);
        else if (edit.kind === 'move') rename(edit.from, edit.to);
        else trash(edit.path);
      }
    },
    locateAll: async (paths: string[]) =>
      paths.map((path): Place => {
        const kind = !lstat(path) ? 'absent' : lstat(path).isDirectory() ? 'folder' : 'file';
        return { path, kind, zone: path.startsWith('Private/') ? 'private' : 'notes', hidden: /(^|\/)\./.test(path) };
      }),
  };
}
