import { needsExtraction } from '../../media/media';
import { extensionOf, foldPath, nameOf, folderOf, titleOf } from '../../paths';
import type { SourceNode } from '../../tools/sources';
import type { NoteFacts } from '../../vault/note-filter';
import { NameIndex } from './name-index';

export interface Link {
  /** A path or, when `unresolved`, the link's own text. */
  target: string;
  unresolved?: true;
  relation: 'link' | 'embed' | 'property' | 'canvas';
  /** From 1. */
  line?: number;
}

/** What Obsidian knows of a file. Tags start with `#`. */
export interface FileMetadata extends NoteFacts {
  aliases: readonly string[];
  links: readonly Link[];
}

/** A file's path or, behind a slash that no path starts with, a tag or a link target that has no file. */
export type Entity = string;

export const tagEntity = (tag: string): Entity => `/${foldPath(tag)}`;
export const unresolvedEntity = (name: string): Entity => `/?${foldPath(name)}`;
export const entityOf = (link: Link): Entity => (link.unresolved ? unresolvedEntity(link.target) : link.target);
export const isFile = (entity: Entity): boolean => !entity.startsWith('/');
export const isTag = (entity: Entity): boolean => entity.startsWith('/#');

/** Whether a file has text to search. Other files are known by name and by the links to them. */
export const hasText = (path: string): boolean =>
  ['md', 'canvas', 'txt'].includes(extensionOf(path)) || needsExtraction(path);

export const isTemplate = (path: string): boolean => /(^|\/)[\W\d_]*(templates?|テンプレート)\//i.test(path);

export const namesOf = ({ path, aliases }: FileMetadata): string[] => [
  hasText(path) ? nameOf(path).replace(/\.\w+$/, '') : nameOf(path),
  ...aliases,
];

/** What a file links to or is tagged with, each as the file writes it. */
const targetsOf = ({ links, tags }: FileMetadata): (readonly [Entity, string])[] => [
  ...links.map((link) => [entityOf(link), link.target] as const),
  ...tags.map((tag) => [tagEntity(tag), tag] as const),
];

/**
 * The written relations between files. Private files are never added, and a link to a file that is not here is
 * never reported, so a link into a private note is neither a relation nor a broken link.
 */
export class LinkGraph {
  readonly names = new NameIndex();
  private readonly files = new Map<string, FileMetadata>();
  private readonly inbound = new Map<Entity, Set<string>>();
  /** A tag or an unresolved target is spelled as the first note that named it spells it. */
  private readonly spellings = new Map<Entity, string>();
  private readonly folderSizes = new Map<string, number>();

  put(metadata: FileMetadata): void {
    this.delete(metadata.path);
    this.files.set(metadata.path, metadata);
    this.count(metadata.path, 1);
    if (hasText(metadata.path)) this.names.add(metadata.path, namesOf(metadata));
    for (const [target, written] of targetsOf(metadata)) {
      const sources = this.inbound.get(target);
      if (!sources && !isFile(target)) this.spellings.set(target, written);
      if (sources) sources.add(metadata.path);
      else this.inbound.set(target, new Set([metadata.path]));
    }
  }

  delete(path: string): void {
    const metadata = this.files.get(path);
    if (!metadata) return;
    this.files.delete(path);
    this.count(path, -1);
    this.names.remove(path, namesOf(metadata));
    for (const [target] of targetsOf(metadata)) {
      const sources = this.inbound.get(target);
      if (!sources?.delete(path) || sources.size > 0) continue;
      this.inbound.delete(target);
      this.spellings.delete(target);
    }
  }

  metadata(path: string): FileMetadata | undefined {
    return this.files.get(path);
  }

  all(): FileMetadata[] {
    return [...this.files.values()];
  }

  /** How many files lie directly in a folder. */
  countIn(folder: string): number {
    return this.folderSizes.get(folder) ?? 0;
  }

  has(entity: Entity): boolean {
    return isFile(entity) ? this.files.has(entity) : this.sourcesOf(entity).size > 0;
  }

  /** Links to other files that are here, and to targets that have no file. */
  linksFrom(path: string): Link[] {
    const links = this.files.get(path)?.links ?? [];
    return links.filter((link) => link.unresolved ?? (link.target !== path && this.files.has(link.target)));
  }

  /** The first link of a file that leads to an entity. */
  linkBetween(path: string, entity: Entity): Link | undefined {
    return this.files.get(path)?.links.find((link) => entityOf(link) === entity);
  }

  /** The tags and unresolved targets that a file names. */
  topicsOf(path: string): Entity[] {
    const metadata = this.files.get(path);
    return metadata
      ? [...new Set(targetsOf(metadata).map(([target]) => target))].filter((entity) => !isFile(entity))
      : [];
  }

  /** The files that link to an entity, or carry it as a tag. */
  sourcesOf(entity: Entity): ReadonlySet<string> {
    return this.inbound.get(entity) ?? new Set();
  }

  /** As `sourcesOf`, with the files that carry a tag nested under this one. */
  membersOf(entity: Entity): string[] {
    const nested = isTag(entity) ? [...this.inbound.keys()].filter((key) => key.startsWith(`${entity}/`)) : [];
    return [...new Set([entity, ...nested].flatMap((key) => [...this.sourcesOf(key)]))];
  }

  describe(entity: Entity): Pick<SourceNode, 'id' | 'label' | 'kind'> {
    if (isFile(entity)) {
      const extension = extensionOf(entity);
      const kind = extension === 'md' ? 'note' : extension === 'pdf' ? 'pdf' : 'file';
      return { id: entity, label: titleOf(entity), kind };
    }
    const id = this.spellings.get(entity) ?? entity.slice(isTag(entity) ? 1 : 2);
    return { id, label: id, kind: isTag(entity) ? 'tag' : 'unresolved' };
  }

  private count(path: string, change: number): void {
    this.folderSizes.set(folderOf(path), this.countIn(folderOf(path)) + change);
  }
}
