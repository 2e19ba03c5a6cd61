/** For a query that names a subject, such as "window managers", and so wants every note about it. */
import { folderOf } from '../../paths';
import { isUnspaced, termsOf, withoutBreaks, wordsOf } from '../../text/words';
import type { KeywordMatches } from './keyword-matches';
import { alike, textOfNote } from './like';
import { hasText, namesOf, type LinkGraph } from './link-graph';
import type { Query } from './query';
import { shareOf } from './sentences';

export interface SubjectFeatures {
  /** Its BM25 score, where the second-best note's is 1: the best may be the very note that the query was copied from. */
  relevance: number;
  /** The share of the query in its title, its aliases and its nearest folders. */
  inName: number;
  /** How much it links to the best matches, or they to it. */
  linked: number;
  /** How well it matches the key words of the notes likeliest to be on the subject: pseudo-relevance feedback. */
  feedback: number;
  /** How surely it shares a small folder with those notes. The vault's root is none: notes lie there unsorted. */
  sibling: number;
}

const LEADERS = 5;
/** Of the matches, and again of the notes linked with the leaders. */
const MAX_CANDIDATES = 40;
const FOLDERS = 2;
/** Feedback comes from the start of the first few leaders. */
const FEEDBACK = { notes: 3, length: 1500 };
/** Links beyond this many say less each. */
export const ORDINARY_LINK_COUNT = 8;
/** A query of up to the first number of words is a subject, and one of the second is a sentence. */
const [SUBJECT_WORDS, SENTENCE_WORDS] = [5, 9];
const CHARACTERS_PER_WORD = 2.5;

/** From 1 for a few words to 0 for a sentence or a question. */
export function brevityOf({ words, text }: Query): number {
  const length = withoutBreaks(words).reduce((sum, word) => sum + (isUnspaced(word) ? 1 / CHARACTERS_PER_WORD : 1), 0);
  const brevity = Math.min(1, Math.max(0, (SENTENCE_WORDS - length) / (SENTENCE_WORDS - SUBJECT_WORDS)));
  return /[?？]/.test(text) ? 0 : brevity;
}

/** The files that one links to or is linked from. */
const linkedWith = (path: string, graph: LinkGraph): Set<string> =>
  new Set([
    ...graph.linksFrom(path).flatMap(({ target, unresolved }) => (unresolved ? [] : [target])),
    ...graph.sourcesOf(path),
  ]);

function linksWithLeaders(matches: KeywordMatches): Map<string, number> {
  const { corpus } = matches;
  const linked = new Map<string, number>();
  for (const leader of matches.ranked.slice(0, LEADERS)) {
    const others = linkedWith(leader, corpus.graph);
    const weight = matches.relevance(leader) ** 2 * Math.sqrt(Math.min(1, ORDINARY_LINK_COUNT / others.size));
    for (const path of others)
      linked.set(path, (linked.get(path) ?? 0) + weight * corpus.rarity(corpus.graph.sourcesOf(path).size));
  }
  return linked;
}

function shareInName(path: string, { corpus, query }: KeywordMatches): number {
  const metadata = corpus.graph.metadata(path);
  const names = [...(metadata ? namesOf(metadata) : []), ...path.split('/').slice(-FOLDERS - 1, -1)];
  const terms = new Set(termsOf(wordsOf(names.join('|'))));
  // A pair is a term only where both of its words are capitalised.
  const counts = query.terms.map(({ kind }) => kind !== 'pair');
  const held = query.terms.map(({ term }) => terms.has(term));
  return shareOf(query, (at) => counts[at] && held[at]) / (shareOf(query, (at) => counts[at]) || 1);
}

/** Null for a longer query, which has words enough of its own. */
async function feedbackFrom(
  leaders: readonly string[],
  { corpus, query }: KeywordMatches,
): Promise<KeywordMatches | null> {
  if (brevityOf(query) === 0) return null;
  const first = leaders.slice(0, FEEDBACK.notes);
  await corpus.load(first);
  const text = first.map((path) => textOfNote(path, corpus).slice(0, FEEDBACK.length)).join('\n');
  return alike(text, '', 0, corpus).matches;
}

/** Each note of the pool, or linked with its best, that could be about the subject. */
export async function subjectFeatures(
  matches: KeywordMatches,
  pool: readonly string[],
): Promise<Map<string, SubjectFeatures>> {
  const { corpus } = matches;
  const linked = linksWithLeaders(matches);
  const neighbours = [...linked]
    .filter(([path]) => hasText(path) && matches.allows(path))
    .sort(([, a], [, b]) => b - a)
    .map(([path]) => path);
  const runnerUp = matches.relevance(matches.ranked[1] ?? '') || 1;
  const notes = [...new Set([...pool.slice(0, MAX_CANDIDATES), ...neighbours.slice(0, MAX_CANDIDATES)])].map((path) => {
    const [relevance, inName] = [Math.min(1, matches.relevance(path) / runnerUp), shareInName(path, matches)];
    return { path, relevance, inName, strength: (relevance + inName) / 2 };
  });
  const leaders = notes.toSorted((a, b) => b.strength - a.strength);
  const feedback = await feedbackFrom(
    leaders.map(({ path }) => path),
    matches,
  );
  return new Map(
    notes.map(({ path, relevance, inName }) => {
      const folder = folderOf(path);
      const others = leaders.filter((leader) => leader.path !== path).slice(0, LEADERS);
      const siblings = others.filter((leader) => folder !== '' && folderOf(leader.path) === folder);
      const sibling =
        siblings.reduce((sum, { strength }) => sum + strength ** 2, 0) * corpus.rarity(corpus.graph.countIn(folder));
      return [
        path,
        {
          relevance,
          inName,
          linked: Math.sqrt(linked.get(path) ?? 0),
          feedback: feedback?.relevance(path) ?? 0,
          sibling: Math.min(1, sibling),
        },
      ];
    }),
  );
}
