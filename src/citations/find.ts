/** Finds an anchor in a file that may have changed. In doubt it finds nothing, since a wrong highlight is a false proof. */
import { bytesOf } from '../text/file-text';
import type { Span } from '../text/span';
import { type Anchor, type Surroundings, withoutCutMarks } from './anchor';
import { lineHash } from './fingerprint';
import { type Candidate, Versions } from './versions';

interface Line {
  text: string;
  start: number;
  number: number;
  hash: string;
}

type Match = Candidate & { span: Span };

/** Shorter text, such as `Status: open`, is likely to stand in other places too. In bytes, since Japanese is denser. */
const DISTINCTIVE_LENGTH = 30;

function linesOf(text: string): Line[] {
  let start = 0;
  return text.split('\n').flatMap((line, index) => {
    const entry = { text: line, start, number: index + 1, hash: lineHash(line) };
    start += line.length + 1;
    return entry.hash ? entry : [];
  });
}

/** Where some words stand within a line. `100` does not stand in `1000`, nor in `100,000`, unless a tool cut it there. */
function spanIn({ text, start }: Line, given: string, words: string, intact: boolean): Span | undefined {
  const form = [words, words.normalize('NFC'), words.normalize('NFD')].find((each) => text.includes(each));
  if (!form) return undefined;
  const [at, end] = [text.indexOf(form), text.indexOf(form) + form.length];
  const opens = /^[\s。！？]?$/.test(text.charAt(at - 1)) || !given.startsWith(words);
  const closes = text.charAt(end).trim() === '' || /[。！？]$/.test(form) || !given.endsWith(words);
  return intact || (opens && closes) ? [start + at, start + end] : undefined;
}

function candidatesIn(lines: Line[], given: string[], { before, own, after, partial }: Surroundings): Match[] {
  const known = new Set([...before, ...own, ...after]);
  const hashes = given.map(lineHash);
  // A whole line may end in an ellipsis of its own.
  const words = given.map((part, offset) =>
    !partial && hashes[offset] === own[offset] ? part : withoutCutMarks(part).trim(),
  );
  return lines.flatMap((_, index): Match | [] => {
    const spans: Span[] = [];
    let intact = true;
    for (const [offset, part] of given.entries()) {
      const line = lines[index + offset];
      const same = line?.hash === own[offset];
      if (!line || (!same && known.has(line.hash))) return [];
      const whole: Span = [line.start + line.text.search(/\S/), line.start + line.text.trimEnd().length];
      const span = line.hash === hashes[offset] ? whole : spanIn(line, part, words[offset] ?? part, same);
      if (!span) return [];
      // Words may have been added around the passage, but not within it.
      const hasGrown = (offset > 0 && span[0] > whole[0]) || (offset < given.length - 1 && span[1] < whole[1]);
      if (hasGrown && !same && words[offset] === part) return [];
      intact &&= same;
      spans.push(span);
    }
    return { index, intact, span: [spans[0]?.[0] ?? 0, spans.at(-1)?.[1] ?? 0] };
  });
}

/** Where the anchor's text stands in `text`, in characters. Undefined when it has changed, or cannot be told from a twin. */
export function findAnchor(text: string, anchor: Pick<Anchor, 'text' | 'lines' | 'surroundings'>): Span | undefined {
  const all = anchor.text.split('\n').map((line) => line.trim());
  const given = all.filter(Boolean);
  if (given.length === 0) return undefined;
  const around = anchor.surroundings ?? { before: [], own: given.map(lineHash), after: [], partial: true };
  const lines = linesOf(text);
  const candidates = candidatesIn(lines, given, around);
  const hashes = lines.map(({ hash }) => hash);
  // An empty bullet or a rule looks like any other, so it is known only in a note that has not changed.
  const isUnchanged = [...around.before, ...around.own, ...around.after].join() === hashes.join();
  if (!around.partial && !isUnchanged && !/[\p{L}\p{N}]/u.test(anchor.text)) return undefined;
  const distinctive = bytesOf(given.join('')).length >= DISTINCTIVE_LENGTH;
  const chosen = new Versions(around, hashes, distinctive).choose(candidates);
  if (chosen || !around.partial) return chosen?.span;
  // Of an excerpt, little more is known than the line at which it stood.
  const number = anchor.lines && anchor.lines[0] + all.findIndex(Boolean);
  return candidates.find(({ index }) => lines[index]?.number === number)?.span;
}
