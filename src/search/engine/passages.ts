import type { Passage } from '../../tools/sources';
import type { NearPassage } from '../search';
import { passageOf, type Block } from './blocks';
import type { Corpus } from './corpus';
import type { KeywordMatches } from './keyword-matches';
import { ngramOverlap, shareOf } from './sentences';

/** A further passage must hold at least this much of what the best one holds. */
const MIN_RELATIVE_SCORE = 0.5;
/** A title and the first heading below it. */
const MAX_HEADINGS = 2;
const MAX_BLOCKS_AT = 3;
const MAX_JOINED_LENGTH = 1200;

function matchingBlocks(path: string, matches: KeywordMatches): Block[] {
  const { query } = matches;
  const sentences = matches.sentences(path);
  const scored = [...new Set(sentences.map(({ block }) => block))].map((block) => {
    const own = sentences.filter((sentence) => sentence.block === block);
    const share = shareOf(query, (at) => own.some(({ hasTerm }) => hasTerm[at]));
    return { block, score: (share + ngramOverlap(query, own)) * (block.role === 'properties' ? 0.8 : 1) };
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return scored
    .filter(({ score }) => score > 0 && score >= (best?.score ?? 0) * MIN_RELATIVE_SCORE)
    .map(({ block }) => block);
}

/**
 * The parts of a loaded note that bear on the query most, best first. A related note that holds no word of the query
 * gives the part with the `name` that led to it, or else its opening.
 */
export function bestPassages(path: string, matches: KeywordMatches, count: number, name?: string): Passage[] {
  const blocks = matches.corpus.blocksOf(path);
  const chosen =
    name === undefined || matches.hasWholeWord(path)
      ? matchingBlocks(path, matches)
      : blocks
          .filter(({ role, text }) => role !== 'properties' && text.toLowerCase().includes(name.toLowerCase()))
          .slice(0, 1);
  const opening = blocks.find(({ role }) => role === 'body') ?? blocks[0];
  // A match in the title or the properties says nothing yet of what the note holds.
  if (opening && chosen.every(({ role }) => role === 'properties')) chosen.push(opening);
  const passages: Passage[] = [];
  const given = new Set<Block>();
  for (const block of chosen) {
    if (passages.length === count) break;
    const parts = [block, ...below(block, blocks)];
    if (parts.some((part) => given.has(part))) continue;
    parts.forEach((part) => given.add(part));
    passages.push(passageOf(parts.reduce(joined)));
  }
  return passages;
}

/** The part of a loaded note that is close in meaning, or its opening if that part holds no text of its own. */
export function passageAt({ path, blocks: [first, last] }: NearPassage, corpus: Corpus): Passage[] {
  const blocks = corpus.blocksOf(path);
  const there = blocks.slice(first, last + 1).filter(({ role }) => role !== 'properties');
  const chosen = there.length > 0 ? there : blocks.filter(({ role }) => role === 'body').slice(0, 1);
  const isJoinable = chosen.every(({ lines }, at) => lines && lines[0] > (chosen[at - 1]?.lines?.[1] ?? 0));
  const isShort = chosen.reduce((sum, { text }) => sum + text.length, 0) <= MAX_JOINED_LENGTH;
  if (chosen.length > 1 && isJoinable && isShort) return [passageOf(chosen.reduce(joined))];
  return chosen.slice(0, MAX_BLOCKS_AT).map(passageOf);
}

/** A heading that matches stands for the text below it. */
function below(block: Block, blocks: readonly Block[]): Block[] {
  if (block.role !== 'heading') return [];
  const start = blocks.indexOf(block) + 1;
  const next = blocks.slice(start, start + MAX_HEADINGS);
  return next.slice(0, next.findIndex(({ role }) => role === 'body') + 1);
}

function joined(first: Block, second: Block): Block {
  if (!first.lines || !second.lines) return first;
  const gap = '\n'.repeat(second.lines[0] - first.lines[1]);
  return { ...first, text: first.text + gap + second.text, lines: [first.lines[0], second.lines[1]] };
}
