import { allLinksIn } from '../markdown/link-syntax';
import { FOOTNOTE_MARK, LINK, sentencesOf } from './sentences';

export interface CitedSentence {
  /** As the reply writes it, with its links. */
  written: string;
  /** What it says: without links and emphasis. */
  claim: string;
  /** Those of all its links, citations or not. */
  targets: string[];
  /** The offset in the reply at which a mark can follow it. */
  end: number;
}

/** A plain link only mentions a note, as in "I added 3 tasks to [[Plan]]". */
const CITES_PASSAGE = /#(?:L\d|page=\d|\^)/;
const LINE_START = /^[\s>]*(?:#{1,6} |(?:[-*+]|\d+[.)]) )?/;
const FENCE = /^[\s>]*(?:[-*+] |\d+[.)] )?(`{3,}|~{3,})(?!.*`)/;
const WEB_ADDRESS = /https?:\/\/[^\s#]+/i;
const MAX_SENTENCE_LENGTH = 2000;

/** A link to the web has its address for a target. */
function targetOf(link: string): string {
  const [{ target, subpath } = { target: WEB_ADDRESS.exec(link)?.[0] ?? '', subpath: undefined }] = allLinksIn(link);
  return target + (subpath?.text ?? '');
}

const claimOf = (written: string): string =>
  written
    .replace(LINK, ' ')
    .replace(FOOTNOTE_MARK, '')
    .replace(/\*+|==|~~|`|\\(?=\W)/g, '')
    .replace(/\d+(?:[-–〜]\d+)?行目|\blines? \d+(?:[-–]\d+)?/gi, '')
    .trim();

/** A row of a table is one claim, since its citation mostly has a cell of its own. The cell that numbers it is none. */
function spansOf(line: string): [number, number][] {
  const row = /^[\s>]*\|(?: *\d{1,2}\.? *\|(?=.*\|.*\|))?/.exec(line);
  if (row) return [[row[0].length, line.trimEnd().replace(/\|$/, '').trimEnd().length]];
  const from = LINE_START.exec(line)?.[0].length ?? 0;
  return sentencesOf(line.slice(from)).map(([start, end]) => [from + start, from + end]);
}

/** The sentences of a reply that cite a passage. A citation on a line of its own belongs to the sentence before it. */
export function citedSentences(reply: string): CitedSentence[] {
  if (!CITES_PASSAGE.test(reply)) return [];
  const sentences: { start: number; end: number }[] = [];
  let fence: string | undefined;
  for (const { 0: line, index } of reply.matchAll(/[^\r\n]+/g)) {
    const mark = FENCE.exec(line)?.[1];
    if (fence || mark) {
      if (!fence || mark?.startsWith(fence)) fence = fence ? undefined : mark;
      continue;
    }
    for (const [start, end] of spansOf(line)) {
      const previous = sentences.at(-1);
      const isBare = !/[\p{L}\p{N}]/u.test(claimOf(line.slice(start, end)).replace(/^\W*(?:sources?|出典)/i, ''));
      const follows = previous && /^[\s>]*$/.test(reply.slice(previous.end, index + start));
      if (isBare && follows) previous.end = index + end;
      else sentences.push({ start: index + start, end: index + end });
    }
  }
  return sentences.flatMap(({ start, end }) => {
    const written = reply.slice(start, end);
    const targets = (written.replace(/`[^`]+`/g, '').match(LINK) ?? []).map(targetOf);
    const isCited = written.length <= MAX_SENTENCE_LENGTH && targets.some((target) => CITES_PASSAGE.test(target));
    return isCited ? { written, claim: claimOf(written), targets, end } : [];
  });
}
