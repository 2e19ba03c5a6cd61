/** Obsidian, its plugins and git go on naming a private note after it has left its path, so that path is remembered. */
import { nameOf } from '../paths';
import type { Entry, VaultSnapshot } from './snapshot';

export class FormerPaths {
  /** Each path that has held a private file, and when that was last seen. */
  readonly seen = new Map<string, number>();

  constructor(private readonly snapshot: VaultSnapshot) {}

  /** Takes all files and folders that are private now. Returns whether there is anything new to store. */
  update(privatePaths: string[], at: number): boolean {
    const { snapshot, seen } = this;
    const files = new Set(
      privatePaths
        .flatMap((path) => (snapshot.entries.has(path) ? snapshot.subtree(path) : [{ path, kind: 'file' }]))
        .flatMap(({ path, kind }) => (kind === 'file' ? path : [])),
    );
    const released = [...seen.keys()].filter((path) => !files.has(path) && snapshot.entries.has(path));
    const isNews = released.length > 0 || [...files].some((path) => !seen.has(path));
    for (const path of released) seen.delete(path);
    for (const path of files) seen.set(path, at);
    return isNews;
  }

  /** A note that was edited on its way into a private folder is not followed, but has kept its name. */
  matchByName(gone: Entry[], newlyPrivate: Entry[], at: number): void {
    const names = new Set(newlyPrivate.map(({ path }) => nameOf(path)));
    for (const { path, kind } of gone) if (kind === 'file' && names.has(nameOf(path))) this.seen.set(path, at);
  }

  since(time: number): string[] {
    return [...this.seen].flatMap(([path, at]) => (at >= time && !this.snapshot.entries.has(path) ? path : []));
  }
}
