import type { Passage } from '../../tools/sources';
import type { NearPassage } from '../search';
import { passageOf, type Block } from './blocks';
import type { Corpus } from './corpus';
import type { KeywordMatches } from './keyword-matches';
import { MAX_BLOCKS, ngramOverlap, sentencesOf, shareOf, type Sentence } from './sentences';

/** A further passage must hold at least this much of what the best one holds. */
const MIN_RELATIVE_SCORE = 0.5;
/** A title and the first heading below it. */
const MAX_HEADINGS = 2;
const MAX_BLOCKS_AT = 3;
const MAX_JOINED_LENGTH = 1200;
/** How far the best passage of a long note may run on in its section. */
const MAX_SECTION_LENGTH = 1500;

const isLong = (blocks: readonly Block[]): boolean => blocks.length > MAX_BLOCKS;

/** In a long note a paragraph seldom repeats the subject that its heading names, so it is read with the heading. */
function sentencesUnderHeadings(blocks: readonly Block[], { query }: KeywordMatches): Sentence[] {
  const originals = new Map<Block, Block>();
  let heading = '';
  for (const block of blocks) {
    if (block.role === 'heading') heading = `${block.text}\n`;
    originals.set(block.role === 'body' ? { ...block, text: heading + block.text } : block, block);
  }
  return sentencesOf([...originals.keys()], query).map((sentence) => ({
    ...sentence,
    block: originals.get(sentence.block) ?? sentence.block,
  }));
}

function matchingBlocks(path: string, matches: KeywordMatches): Block[] {
  const { query, corpus } = matches;
  const blocks = corpus.blocksOf(path);
  const sentences = isLong(blocks) ? sentencesUnderHeadings(blocks, matches) : matches.sentences(path);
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

interface Extent {
  count: number;
  /** Whether the best passage of a long note takes in what follows it: a match often only brings up the subject. */
  runsOn: boolean;
  name?: string;
}

/**
 * The parts of a loaded note that bear on the query most, best first. A related note that holds no word of the query
 * gives the part with the `name` that led to it, or else its opening.
 */
export function bestPassages(path: string, matches: KeywordMatches, { count, runsOn, name }: Extent): Passage[] {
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
    if (runsOn && passages.length === 0 && isLong(blocks)) parts.push(...restOfSection(parts, blocks));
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

function restOfSection(parts: readonly Block[], blocks: readonly Block[]): Block[] {
  const rest: Block[] = [];
  let last = parts.at(-1);
  let length = parts.reduce((sum, { text }) => sum + text.length, 0);
  for (const block of last?.role === 'body' ? blocks.slice(blocks.indexOf(last) + 1) : []) {
    length += block.text.length;
    const startsLine = block.lines && block.lines[0] > (last?.lines?.[1] ?? 0);
    if (block.role !== 'body' || !startsLine || length > MAX_SECTION_LENGTH) break;
    rest.push((last = block));
  }
  return rest;
}

/** What two notes have in common is better shown by their text than by their properties. */
export function textFirst(passages: Passage[], corpus: Corpus): Passage[] {
  const isProperties = ({ path, lines }: Passage): boolean =>
    corpus.blocksOf(path).some((block) => block.role === 'properties' && block.lines?.[0] === lines?.[0]);
  return passages.toSorted((a, b) => Number(isProperties(a)) - Number(isProperties(b)));
}

function joined(first: Block, second: Block): Block {
  if (!first.lines || !second.lines) return first;
  const gap = '\n'.repeat(second.lines[0] - first.lines[1]);
  return { ...first, text: first.text + gap + second.text, lines: [first.lines[0], second.lines[1]] };
}
