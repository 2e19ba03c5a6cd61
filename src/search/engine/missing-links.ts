/** Notes that ought to be linked: one names the other, or the two are about the same thing. */
import { wordsOf } from '../../text/words';
import type { NotePair } from '../search';
import { mentionsIn } from './associations';
import type { Corpus } from './corpus';
import { alike, keyWords, textOfNote } from './like';
import { isTemplate, type LinkGraph } from './link-graph';
import { proseOf } from './sentences';

/** Each note must be read, and searched for to find its like, so only the latest are. */
const MAX_READ = 2000;
const MAX_COMPARED = 300;
const BATCH = 50;
/** A weaker name is as likely an ordinary word. */
const MIN_NAME_STRENGTH = 0.35;
/** Two notes are about the same thing if they have this many key words in common, and one holds this share of the other's. */
const SAME_SUBJECT = { words: 4, coverage: 0.5 };

const areLinked = (one: string, other: string, graph: LinkGraph): boolean =>
  graph.sourcesOf(one).has(other) || graph.sourcesOf(other).has(one);

type Suggestion = NotePair & { strength: number };

/** A name that several notes have is left out: it does not say which to link. */
function mentions(path: string, corpus: Corpus): Suggestion[] {
  const prose = corpus.blocksOf(path).filter(({ role, text }) => role === 'body' && !/^\s*(```|~~~)/.test(text));
  return prose.flatMap(({ text, lines }) =>
    text.split('\n').flatMap((line, row) =>
      mentionsIn(path, proseOf({ text: line }), corpus).flatMap((match): Suggestion[] => {
        const [to, ...namesakes] = match.paths;
        const strength = corpus.nameStrength(match);
        if (!to || to === path || namesakes.length > 0 || strength < MIN_NAME_STRENGTH) return [];
        const number = (lines?.[0] ?? 1) + row;
        return [{ from: { path, lines: [number, number] }, to, why: 'mention', strength }];
      }),
    ),
  );
}

async function sameSubject(path: string, corpus: Corpus): Promise<Suggestion[]> {
  const { matches, notes } = alike(textOfNote(path, corpus), path, 1, corpus);
  const [closest] = notes;
  if (!closest || matches.coverage(closest.path) < SAME_SUBJECT.coverage) return [];
  const to = closest.path;
  await corpus.load([to]);
  // A long note holds most words in passing, so they must set it apart too.
  const stem = (word: string): string =>
    wordsOf(word)
      .map(({ term }) => term)
      .join('');
  const its = new Set(keyWords(textOfNote(to, corpus), to, corpus).map(stem));
  const words = closest.words.filter((word) => its.has(stem(word)));
  if (words.length < SAME_SUBJECT.words) return [];
  return [{ from: { path }, to, why: { words }, strength: matches.coverage(to) }];
}

/** Each pair once, the surest first. */
export async function missingLinks(
  paths: readonly string[],
  corpus: Corpus,
): Promise<{ pairs: NotePair[]; isCut: boolean }> {
  const { graph } = corpus;
  const changed = (path: string): number => graph.metadata(path)?.mtime ?? 0;
  const latest = paths.toSorted((a, b) => changed(b) - changed(a)).slice(0, MAX_READ);
  for (let start = 0; start < latest.length; start += BATCH) await corpus.load(latest.slice(start, start + BATCH));
  const found = latest.flatMap((path) => mentions(path, corpus));
  for (const path of latest.slice(0, MAX_COMPARED)) found.push(...(await sameSubject(path, corpus)));
  const suggestions = new Map<string, Suggestion>();
  for (const suggestion of found) {
    const { from, to } = suggestion;
    const key = [from.path, to].sort().join('\n');
    if (!suggestions.has(key) && !isTemplate(to) && !areLinked(from.path, to, graph)) suggestions.set(key, suggestion);
  }
  const pairs = [...suggestions.values()]
    .sort((a, b) => b.strength - a.strength)
    .map(({ from, to, why }) => ({ from, to, why }));
  return { pairs, isCut: paths.length > MAX_COMPARED };
}
