import { foldPath, nameOf } from '../../paths';
import { getOrSet } from '../../platform/collections';

/** The vault's files by name, so that resolving a reference costs the same in a vault of any size. */
export class FileNames {
  private readonly byName = new Map<string, string[]>();
  private readonly extensions = new Set<string>();

  /** With a `base`, it holds the names of that one too. */
  constructor(private readonly base?: FileNames) {}

  add(path: string): void {
    const name = foldPath(nameOf(path));
    getOrSet(this.byName, name, () => []).push(path);
    this.extensions.add(name.slice(name.lastIndexOf('.') + 1));
  }

  remove(path: string): void {
    const name = foldPath(nameOf(path));
    this.byName.set(name, this.byName.get(name)?.filter((other) => other !== path) ?? []);
  }

  hasExtension(extension: string): boolean {
    return this.extensions.has(extension.toLowerCase()) || (this.base?.hasExtension(extension) ?? false);
  }

  /** The files whose path ends in these whole segments, whatever their case. A whole path names only its file. */
  endingIn(segments: string): string[] {
    const wanted = foldPath(segments);
    const namesakes = this.named(nameOf(wanted));
    if (!wanted.includes('/')) return namesakes;
    const matches = namesakes.filter((path) => `/${foldPath(path)}`.endsWith(`/${wanted}`));
    const whole = matches.filter((path) => foldPath(path) === wanted);
    return whole.length > 0 ? whole : matches;
  }

  /** As `endingIn`, but spelt exactly so. */
  exactly(segments: string): string[] {
    return this.endingIn(segments).filter((path) => path.normalize('NFC').endsWith(segments.normalize('NFC')));
  }

  private named(name: string): string[] {
    return [...new Set([...(this.base?.named(name) ?? []), ...(this.byName.get(name) ?? [])])];
  }
}
