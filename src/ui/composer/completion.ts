import { openWikiLink } from '../../markdown/partial-links';
import { fold } from '../../text/fold';

export interface Trigger {
  kind: 'mention' | 'command';
  /** The text from `start` to `end` is replaced by the choice. */
  start: number;
  end: number;
  query: string;
}

/** Full-width forms count, since a Japanese keyboard types those. An `@` inside an e-mail address does not. A name may hold spaces. */
const MENTION = /(?<![\w.])[@＠]((?!\s)(?:(?!\[\[)[^\n@＠])*)$/;
const COMMAND = /^[/／](\S*)$/;
const MAX_QUERY_LENGTH = 100;

/** What is being completed at the caret, if anything. */
export function triggerAt(text: string, caret: number): Trigger | null {
  const from = Math.max(0, caret - MAX_QUERY_LENGTH);
  const before = text.slice(from, caret);
  const command = from === 0 && COMMAND.exec(before);
  if (command) return { kind: 'command', start: 0, end: caret, query: command[1] ?? '' };
  const [link, mention] = [openWikiLink(before), MENTION.exec(before)];
  if (mention && mention.index < (link?.start ?? Infinity))
    return { kind: 'mention', start: from + mention.index, end: caret, query: mention[1] ?? '' };
  if (!link) return null;
  const end = text.startsWith(']]', caret) ? caret + 2 : caret;
  return { kind: 'mention', start: from + link.start, end, query: link.written };
}

export interface Candidate {
  /** Folded. */
  path: string;
  /** Where the last segment begins in `path`. */
  nameStart: number;
  /** Among equal matches, higher comes first. */
  recency: number;
}

const NO_MATCH = 5;

/** Whether words of the name begin with these, in their order. */
function hasWords({ path, nameStart }: Candidate, words: string[]): boolean {
  if (words.length < 2 || !words.every((word) => path.includes(word, nameStart))) return false;
  const own = path.slice(nameStart).split(' ');
  return own.reduce((found, one) => found + Number(one.startsWith(words[found] ?? '\n')), 0) === words.length;
}

/** The whole name, its beginning, anywhere in it, anywhere in the path, the beginnings of its words. */
function rankOf(candidate: Candidate, query: string, words: string[]): number {
  const { path, nameStart } = candidate;
  if (!path.includes(query)) return hasWords(candidate, words) ? 4 : NO_MATCH;
  if (query === '') return 1;
  if (path.startsWith(query, nameStart)) return path.length - nameStart === query.length ? 0 : 1;
  return path.includes(query, nameStart) ? 2 : 3;
}

/** One pass that keeps only the best few, so that a large vault is never sorted. */
export function bestMatches<T extends Candidate>(candidates: readonly T[], query: string, count: number): T[] {
  const folded = fold(query);
  const words = folded.split(' ').filter(Boolean);
  const best: { candidate: T; rank: number }[] = [];
  for (const candidate of candidates) {
    const rank = rankOf(candidate, folded, words);
    if (rank === NO_MATCH) continue;
    let at = best.length;
    for (let rival = best[at - 1]; rival; rival = best[--at - 1]) {
      if (rival.rank < rank || (rival.rank === rank && rival.candidate.recency >= candidate.recency)) break;
    }
    if (at < count) best.splice(at, 0, { candidate, rank });
    if (best.length > count) best.pop();
  }
  return best.map(({ candidate }) => candidate);
}
