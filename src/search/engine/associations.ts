import { mayHoldLink } from '../../markdown/partial-links';
import { isProperNoun, pairTerm, type Word } from '../../text/words';
import type { Relation } from '../../tools/sources';
import type { Corpus } from './corpus';
import type { KeywordMatches } from './keyword-matches';
import { hasText, isTag } from './link-graph';
import { memoize } from './memoize';
import type { NameMatch } from './name-index';
import { proseOf, shareOf } from './sentences';
import { ORDINARY_LINK_COUNT } from './subject';

/** How one note leads to another. Strengths run from 0 to about 1. */
export interface Association {
  /** The most explicit relation, as seen from the first note. */
  relation: Relation;
  /** The first note links to the other or mentions it. */
  outward: number;
  /** The other note links to the first or mentions it. */
  inward: number;
  /** Both hold the same rare name, tag or unresolved link. */
  shared: number;
  /** How much of the query stands in the sentence that makes the association. */
  context: number;
  /** The rarest of what both hold, as the first note writes it. */
  sharing?: { relation: Relation; shared: string };
}

export type Strength = 'outward' | 'inward' | 'shared';

const RELATION_PRIORITY: Relation[] = [
  'property',
  'embed',
  'link',
  'canvas',
  'backlink',
  'mention',
  'tag',
  'shared-name',
];
/** A title commoner than this is an ordinary word. */
const MIN_NAME_RARITY = 0.3;
/** A name or tag that more notes than this share associates none of them. */
const MAX_SHARERS = 60;
const WRITTEN_LINK = 1.2;

/** Plain-text mentions, less those of a name that the note also links: the link says which namesake is meant. */
export function mentionsIn(path: string, words: readonly Word[], corpus: Corpus): NameMatch[] {
  const { names } = corpus.graph;
  return names
    .find(words)
    .filter((match) => corpus.nameRarity(match.words) >= MIN_NAME_RARITY)
    .filter(({ paths }) => !paths.some((named) => corpus.graph.sourcesOf(named).has(path)));
}

/** The names in a sentence. Its first word is capitalised whatever it is, also after the number of a list item. */
function namesIn(words: readonly Word[]): Pick<Word, 'term' | 'text'>[] {
  const first = words.findIndex(({ script, text }) => script !== 'break' && !/^(\d+|x)$/.test(text));
  return words.flatMap((word, at) => {
    const next = words[at + 1];
    if (!isProperNoun(word)) return [];
    const pair = isProperNoun(next) ? [{ term: pairTerm(word, next), text: `${word.text} ${next.text}` }] : [];
    return [...(at > first ? [word] : []), ...pair];
  });
}

function asWritten(name: string, sentence: string): string {
  const start = sentence.toLowerCase().indexOf(name);
  return start < 0 ? name : sentence.slice(start, start + name.length);
}

/** Finds the associations of notes for one search. */
export class Associations {
  /** Only the `loaded` notes are checked for mentions of another. */
  constructor(
    private readonly matches: KeywordMatches,
    private readonly loaded: readonly string[],
  ) {}

  /** The notes that one leads to. It must have been loaded. */
  readonly from = memoize((path) => {
    const associations = new Map<string, Association>();
    const add: AddAssociation = (other, relation, kind, strength, { context = 0, name } = {}) => {
      if (other === path || !this.matches.allows(other)) return;
      const association: Association = associations.get(other) ?? {
        relation,
        outward: 0,
        inward: 0,
        shared: 0,
        context: 0,
      };
      if (RELATION_PRIORITY.indexOf(relation) < RELATION_PRIORITY.indexOf(association.relation))
        association.relation = relation;
      if (name && strength > association.shared) association.sharing = { relation, shared: name };
      association[kind] = Math.max(association[kind], strength);
      association.context = Math.max(association.context, strength * context);
      associations.set(other, association);
    };
    this.written(path, add);
    this.sharedNames(path, add);
    for (const [other, { strength, context }] of this.mentionedBy(path))
      add(other, 'mention', 'outward', strength, { context });
    for (const other of this.loaded) {
      const mention = this.mentionedBy(other).get(path);
      if (mention) add(other, 'mention', 'inward', mention.strength);
    }
    return associations;
  });

  private written(path: string, add: AddAssociation): void {
    const { corpus, query } = this.matches;
    const { graph } = corpus;
    const strength = (from: string, to: string): number =>
      WRITTEN_LINK *
      corpus.rarity(graph.sourcesOf(to).size) *
      Math.min(1, ORDINARY_LINK_COUNT / (graph.metadata(from)?.links.length ?? 1)) ** 0.25;
    const linking = this.matches.sentences(path).filter(({ text }) => mayHoldLink(text));
    for (const { target, relation, unresolved, line = 0 } of graph.linksFrom(path)) {
      if (unresolved || !hasText(target)) continue;
      const around = linking.filter(({ block: { lines } }) => lines && lines[0] <= line && line <= lines[1]);
      const context = Math.max(0, ...around.map(({ hasTerm }) => shareOf(query, (at) => hasTerm[at])));
      add(target, relation, 'outward', strength(path, target), { context });
    }
    const sources = graph.sourcesOf(path);
    // Of the many notes that link to a hub, only those that match in their own right are of interest.
    for (const source of sources.size > MAX_SHARERS ? this.loaded.filter((other) => sources.has(other)) : sources)
      add(source, 'backlink', 'inward', strength(source, path));
    for (const topic of graph.topicsOf(path)) {
      const sharers = graph.sourcesOf(topic);
      if (sharers.size < 2 || sharers.size > MAX_SHARERS) continue;
      const name = graph.describe(topic).id;
      for (const other of sharers)
        add(other, isTag(topic) ? 'tag' : 'shared-name', 'shared', corpus.rarity(sharers.size), { name });
    }
  }

  private sharedNames(path: string, add: AddAssociation): void {
    const { corpus, query } = this.matches;
    const asked = new Set(query.terms.map(({ term }) => term));
    for (const sentence of this.matches.sentences(path)) {
      const { block, text, hasTerm } = sentence;
      // Headings are often capitalised throughout, and properties repeat from note to note.
      if (block.role !== 'body') continue;
      const context = shareOf(query, (at) => hasTerm[at]);
      for (const { term, text: lower } of namesIn(proseOf(sentence))) {
        const frequency = corpus.frequency(term);
        if (frequency < 2 || frequency > MAX_SHARERS || asked.has(term)) continue;
        const strength = corpus.rarity(frequency) * (term.includes(' ') ? 1 : 0.7);
        const name = asWritten(lower, text);
        for (const other of corpus.index.pathsWith(term))
          add(other, 'shared-name', 'shared', strength, { context, name });
      }
    }
  }

  /** The notes whose names stand in a note's prose. It must have been loaded. */
  readonly mentionedBy = memoize((path) => {
    const { corpus, query } = this.matches;
    const mentioned = new Map<string, { strength: number; context: number }>();
    for (const sentence of this.matches.sentences(path)) {
      const context = shareOf(query, (at) => sentence.hasTerm[at]);
      for (const match of mentionsIn(path, proseOf(sentence), corpus)) {
        const strength = corpus.nameStrength(match);
        for (const other of match.paths.slice(0, MAX_SHARERS)) {
          const known = mentioned.get(other) ?? { strength, context };
          mentioned.set(other, {
            strength: Math.max(strength, known.strength),
            context: Math.max(context, known.context),
          });
        }
      }
    }
    return mentioned;
  });
}

type AddAssociation = (
  other: string,
  relation: Relation,
  kind: Strength,
  strength: number,
  more?: { context?: number; name?: string },
) => void;
