/**
 * The vault as a query sees it: as it would be without its private files. Every value that leads from one file to
 * another comes from here, so no sum, backlink or link's target can tell of a private one.
 */
import { linkKey } from '../markdown/link-syntax';
import { foldPath, nameOf, titleOf } from '../paths';
import { getOrSet } from '../platform/collections';
import { eachYielding } from '../platform/yield-to-ui';
import type { Conventions } from '../vault/conventions';
import { dateIn } from '../vault/written-date';
import type { Links, Note } from '../vault/vault';
import { FileValue, Link, type Catalog } from './expression/values';

export class OpenFiles implements Catalog {
  readonly byPath = new Map<string, FileValue>();
  private readonly links = new Map<FileValue, Link[]>();
  private readonly backlinks = new Map<FileValue, Set<FileValue>>();
  private readonly textProperties: Set<string>;
  private byName?: Map<string, FileValue[]>;

  constructor(
    private readonly index: Pick<Links, 'resolve' | 'from'>,
    private readonly conventions: Pick<Conventions, 'propertyTypes'> & { daily: Pick<Conventions['daily'], 'dayOf'> },
  ) {
    const types = Object.entries(conventions.propertyTypes);
    this.textProperties = new Set(types.flatMap(([name, type]) => (type === 'text' ? foldPath(name) : [])));
  }

  /** `notes` must lack the private ones. Backlinks take a pass over every link, so they are found only when asked for. */
  async add(notes: readonly Note[], withBacklinks: boolean): Promise<void> {
    await eachYielding(notes, (note) => this.byPath.set(note.path, new FileValue(note, this)));
    await eachYielding(withBacklinks ? this.byPath.values() : [], (source) => {
      for (const { file } of this.linksOf(source))
        if (file) getOrSet(this.backlinks, file, () => new Set()).add(source);
    });
  }

  resolve(linkpath: string, sourcePath: string): FileValue | null {
    const path = linkpath === '' ? sourcePath : this.index.resolve(linkpath, sourcePath);
    return path === null ? null : (this.byPath.get(path) ?? this.namesake(linkpath));
  }

  linksOf(file: FileValue, embedsOnly = false): Link[] {
    const read = (): Link[] =>
      this.index
        .from(file.note.path)
        .filter(({ isEmbed }) => isEmbed || !embedsOnly)
        .map(({ target, display }) => new Link(target, display, file));
    return embedsOnly ? read() : getOrSet(this.links, file, read);
  }

  backlinksOf(file: FileValue): Link[] {
    return [...(this.backlinks.get(file) ?? [])].map(({ note }) => new Link(note.path, titleOf(note.path), file));
  }

  dayOf({ note }: FileValue): string | undefined {
    return this.conventions.daily.dayOf(note.path) ?? dateIn(nameOf(note.path));
  }

  isText(property: string): boolean {
    return this.textProperties.has(foldPath(property));
  }

  /** Where a link that leads to a private file would lead without it. Leading nowhere would show that it exists. */
  private namesake(linkpath: string): FileValue | null {
    if (!this.byName) {
      this.byName = new Map();
      for (const [path, file] of this.byPath) getOrSet(this.byName, linkKey(path), () => []).push(file);
    }
    const ending = (path: string): string => `/${foldPath(path).replace(/\.md$/, '')}`;
    const matches = (this.byName.get(linkKey(linkpath)) ?? []).filter(({ note }) =>
      ending(note.path).endsWith(ending(linkpath)),
    );
    return matches.sort((a, b) => a.note.path.length - b.note.path.length)[0] ?? null;
  }
}
