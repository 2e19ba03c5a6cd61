import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';

interface TreeEntry {
  /** From the folder that was walked. */
  path: string;
  type: Dirent;
}

/** The vault as Obsidian would list it now, and the dot names at which it stops. Symlinks are not followed. */
export async function visibleTree(root: string): Promise<TreeEntry[]> {
  const found: TreeEntry[] = [];
  async function visit(folder: string): Promise<void> {
    // A folder can be gone, or closed to us, by the time it is listed.
    const entries = await readdir(`${root}/${folder}`, { withFileTypes: true }).catch(() => []);
    for (const type of entries) found.push({ path: folder + type.name, type });
    const folders = entries.filter((type) => type.isDirectory() && !type.name.startsWith('.'));
    await Promise.all(folders.map(({ name }) => visit(`${folder}${name}/`)));
  }
  await visit('');
  return found;
}
