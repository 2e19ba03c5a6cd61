import { termsOf, type Word } from '../../text/words';
import type { Nearest } from '../search';
import { blocksOf, type Block } from './blocks';
import { hasText, type LinkGraph } from './link-graph';
import { memoize } from './memoize';
import type { NameMatch } from './name-index';
import type { TextIndex } from './text-index';

/** The present text of notes; null for one that is gone. */
export type ReadNotes = (paths: string[]) => Promise<(string | null)[]>;

/** Keeps a word in two of three notes from counting as common. */
const MIN_VAULT_SIZE = 100;

/** The index, the graph and the notes' text, with caches that last for one query. */
export class Corpus {
  private readonly blocks = new Map<string, Block[]>();

  constructor(
    readonly index: TextIndex,
    readonly graph: LinkGraph,
    private readonly readNotes: ReadNotes,
    readonly nearest: Nearest = () => Promise.resolve([]),
  ) {}

  async load(paths: Iterable<string>): Promise<void> {
    const unread = [...new Set(paths)].filter((path) => !this.blocks.has(path));
    const contents = await this.contents(unread);
    unread.forEach((path, at) => this.blocks.set(path, blocksOf(path, contents[at] ?? '')));
  }

  /** Empty until the file has been loaded. */
  blocksOf(path: string): Block[] {
    return this.blocks.get(path) ?? [];
  }

  async contents(paths: readonly string[]): Promise<(string | string[])[]> {
    const notes = paths.filter((path) => hasText(path) && !this.index.document(path)?.pages);
    const texts = notes.length > 0 ? await this.readNotes(notes) : [];
    const read = new Map(notes.map((path, at) => [path, texts[at]]));
    return paths.map((path) => read.get(path) ?? this.index.document(path)?.pages ?? '');
  }

  readonly frequency = memoize((term) => this.index.frequency(term));

  /** From 1 for what only one note has, to 0 for what all of them have. */
  rarity(count: number): number {
    const size = Math.max(MIN_VAULT_SIZE, this.index.documentCount);
    return Math.max(0, 1 - Math.log(Math.max(1, count)) / Math.log(size));
  }

  /** How surely some words refer to each of the notes that have them as a name. */
  nameStrength({ words, paths, distinct }: NameMatch): number {
    return (this.nameRarity(words) * (distinct ? 1 : 0.4)) / paths.length ** 0.25;
  }

  /** A name is at least as rare as its rarest term, and each further word makes it rarer. */
  nameRarity(words: readonly Word[]): number {
    const [first, second] = words;
    // "It" and "B" never count as names, however small the vault.
    if (!second && (first?.stop || (first?.text.length === 1 && first.script !== 'ideograph'))) return 0;
    const rarities = termsOf(words).map((term) => (this.frequency(term) > 0 ? this.rarity(this.frequency(term)) : 0));
    const rarest = Math.max(0, ...rarities);
    return Math.min(1, rarest + (rarities.reduce((sum, rarity) => sum + rarity, 0) - rarest) / 4);
  }
}
