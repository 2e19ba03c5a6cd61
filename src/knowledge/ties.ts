import type { Relation } from '../core/sources';
import type { Library } from './library';
import { hasText, isTag, namesOf } from './link-graph';
import type { Matches } from './matches';
import { spellingsOf, type Naming } from './names';
import { proseOf, shareOf } from './reading';
import { isProper, pairTerm, type Word } from './words';

/** How one note leads to another. Strengths run from 0 to about 1. */
export interface Tie {
  /** The firmest relation, as seen from the first note. */
  relation: Relation;
  /** The first note links to the other or mentions it. */
  outward: number;
  /** The other note links to the first or mentions it. */
  inward: number;
  /** Both hold the same rare name, tag or unresolved link. */
  shared: number;
  /** How much of the query stands in the sentence that makes the tie. */
  context: number;
  /** The rarest of what both hold, as the first note writes it. */
  sharing?: { relation: Relation; shared: string };
}

export type Strength = 'outward' | 'inward' | 'shared';

const FIRMEST_FIRST: Relation[] = ['property', 'embed', 'link', 'canvas', 'backlink', 'mention', 'tag', 'shared-name'];
/** A title commoner than this is an ordinary word. */
const MIN_NAME_RARITY = 0.3;
/** What more notes than this have in common ties none of them together. */
const MAX_SHARERS = 60;
/** Links beyond this many make a note a hub, each of whose links says less. */
const ORDINARY_LINK_COUNT = 8;
const WRITTEN_LINK = 1.2;

/** Plain-text mentions, less those of a name that the note also links: the link says which namesake is meant. */
export function mentionsIn(path: string, words: readonly Word[], library: Library): Naming[] {
  const { names } = library.graph;
  return names
    .find(words)
    .filter((naming) => library.nameRarity(naming.words) >= MIN_NAME_RARITY)
    .filter(({ paths }) => !paths.some((named) => library.graph.sourcesOf(named).has(path)));
}

/** The names in a sentence. Its first word is capitalised whatever it is, also after the number of a list item. */
function namesIn(words: readonly Word[]): Pick<Word, 'term' | 'text'>[] {
  const first = words.findIndex(({ script, text }) => script !== 'break' && !/^(\d+|x)$/.test(text));
  return words.flatMap((word, at) => {
    const next = words[at + 1];
    if (!isProper(word)) return [];
    const pair = isProper(next) ? [{ term: pairTerm(word, next), text: `${word.text} ${next.text}` }] : [];
    return [...(at > first ? [word] : []), ...pair];
  });
}

function asWritten(name: string, sentence: string): string {
  const start = sentence.toLowerCase().indexOf(name);
  return start < 0 ? name : sentence.slice(start, start + name.length);
}

/** The ties of the notes that one search looks at. */
export class Ties {
  private readonly mentions = new Map<string, Map<string, { strength: number; context: number }>>();

  constructor(private readonly matches: Matches) {}

  /** Only an opened note can be seen to mention another, so `path` and `opened` must have been. */
  from(path: string, opened: readonly string[]): Map<string, Tie> {
    const ties = new Map<string, Tie>();
    const add: AddTie = (other, relation, kind, strength, { context = 0, name } = {}) => {
      if (other === path || !this.matches.allows(other)) return;
      const tie: Tie = ties.get(other) ?? { relation, outward: 0, inward: 0, shared: 0, context: 0 };
      if (FIRMEST_FIRST.indexOf(relation) < FIRMEST_FIRST.indexOf(tie.relation)) tie.relation = relation;
      if (name && strength > tie.shared) tie.sharing = { relation, shared: name };
      tie[kind] = Math.max(tie[kind], strength);
      tie.context = Math.max(tie.context, strength * context);
      ties.set(other, tie);
    };
    this.written(path, opened, add);
    this.sharedNames(path, add);
    for (const [other, { strength, context }] of this.mentionedBy(path))
      add(other, 'mention', 'outward', strength, { context });
    const { graph } = this.matches.library;
    const facts = graph.facts(path);
    const spellings = spellingsOf(facts ? namesOf(facts) : []);
    for (const other of opened) {
      const held = this.matches.termsHeld(other);
      const mention =
        spellings.some((words) => words.every(({ term }) => held.has(term))) && this.mentionedBy(other).get(path);
      if (mention) add(other, 'mention', 'inward', mention.strength);
    }
    return ties;
  }

  private written(path: string, opened: readonly string[], add: AddTie): void {
    const { library, query } = this.matches;
    const { graph } = library;
    const strength = (from: string, to: string): number =>
      WRITTEN_LINK *
      library.rarity(graph.sourcesOf(to).size) *
      Math.min(1, ORDINARY_LINK_COUNT / (graph.facts(from)?.links.length ?? 1)) ** 0.25;
    const linking = this.matches.sentences(path).filter(({ text }) => /\[\[|\]\(/.test(text));
    for (const { target, relation, unresolved, line = 0 } of graph.linksFrom(path)) {
      if (unresolved || !hasText(target)) continue;
      const around = linking.filter(({ block: { lines } }) => lines && lines[0] <= line && line <= lines[1]);
      const context = Math.max(0, ...around.map(({ holds }) => shareOf(query, (at) => holds[at])));
      add(target, relation, 'outward', strength(path, target), { context });
    }
    const sources = graph.sourcesOf(path);
    // Of the many notes that link to a hub, only those that match in their own right are of interest.
    for (const source of sources.size > MAX_SHARERS ? opened.filter((other) => sources.has(other)) : sources)
      add(source, 'backlink', 'inward', strength(source, path));
    for (const topic of graph.topicsOf(path)) {
      const sharers = graph.sourcesOf(topic);
      if (sharers.size < 2 || sharers.size > MAX_SHARERS) continue;
      const name = graph.describe(topic).id;
      for (const other of sharers)
        add(other, isTag(topic) ? 'tag' : 'shared-name', 'shared', library.rarity(sharers.size), { name });
    }
  }

  private sharedNames(path: string, add: AddTie): void {
    const { library, query } = this.matches;
    const asked = new Set(query.terms.map(({ term }) => term));
    for (const { block, text, words, holds } of this.matches.sentences(path)) {
      // Headings are often capitalised throughout, and properties repeat from note to note.
      if (block.role !== 'body') continue;
      const context = shareOf(query, (at) => holds[at]);
      for (const { term, text: lower } of namesIn(proseOf(text, words))) {
        const frequency = library.frequency(term);
        if (frequency < 2 || frequency > MAX_SHARERS || asked.has(term)) continue;
        const strength = library.rarity(frequency) * (term.includes(' ') ? 1 : 0.7);
        const name = asWritten(lower, text);
        for (const other of library.index.holders(term))
          add(other, 'shared-name', 'shared', strength, { context, name });
      }
    }
  }

  private mentionedBy(path: string): Map<string, { strength: number; context: number }> {
    const { library, query } = this.matches;
    let mentioned = this.mentions.get(path);
    if (mentioned) return mentioned;
    this.mentions.set(path, (mentioned = new Map<string, { strength: number; context: number }>()));
    for (const { text, words: all, holds } of this.matches.sentences(path)) {
      const context = shareOf(query, (at) => holds[at]);
      for (const { words, paths, distinct } of mentionsIn(path, proseOf(text, all), library)) {
        const strength = (library.nameRarity(words) * (distinct ? 1 : 0.4)) / paths.length ** 0.25;
        for (const other of paths.slice(0, MAX_SHARERS)) {
          const known = mentioned.get(other) ?? { strength, context };
          mentioned.set(other, {
            strength: Math.max(strength, known.strength),
            context: Math.max(context, known.context),
          });
        }
      }
    }
    return mentioned;
  }
}

type AddTie = (
  other: string,
  relation: Relation,
  kind: Strength,
  strength: number,
  more?: { context?: number; name?: string },
) => void;
