/** Notes that ought to be linked: one names the other, or the two are about the same thing. */
import type { NotePair } from '../search';
import { mentionsIn } from './associations';
import type { Corpus } from './corpus';
import { alike, textOfNote } from './like';
import { isTemplate, type LinkGraph } from './link-graph';
import { proseOf } from './sentences';

/** Each note must be read, and searched for to find its like, so only the latest are. */
const MAX_READ = 2000;
const MAX_COMPARED = 300;
const BATCH = 50;
/** A weaker name is as likely an ordinary word. */
const MIN_NAME_STRENGTH = 0.35;
/** Two notes are about the same thing if one holds this many of the other's key words, and this share of them. */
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

function sameSubject(path: string, corpus: Corpus): Suggestion[] {
  const { matches, notes } = alike(textOfNote(path, corpus), path, 1, corpus);
  return notes
    .map(({ path: to, words }) => ({ from: { path }, to, why: { words }, strength: matches.coverage(to) }))
    .filter(({ why, strength }) => why.words.length >= SAME_SUBJECT.words && strength >= SAME_SUBJECT.coverage);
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
  const suggestions = new Map<string, Suggestion>();
  for (const suggestion of [
    ...latest.flatMap((path) => mentions(path, corpus)),
    ...latest.slice(0, MAX_COMPARED).flatMap((path) => sameSubject(path, corpus)),
  ]) {
    const { from, to } = suggestion;
    const key = [from.path, to].sort().join('\n');
    if (!suggestions.has(key) && !isTemplate(to) && !areLinked(from.path, to, graph)) suggestions.set(key, suggestion);
  }
  const pairs = [...suggestions.values()]
    .sort((a, b) => b.strength - a.strength)
    .map(({ from, to, why }) => ({ from, to, why }));
  return { pairs, isCut: paths.length > MAX_COMPARED };
}
