/** Cuts a note into the texts that get a vector each. */
import { MARKDOWN_LINK, splitLink, WIKI_LINK } from '../../markdown/link-syntax';
import { nameOf, titleOf } from '../../paths';
import { blocksOf, type Block } from '../engine/blocks';
import type { Pages } from '../engine/text-index';

export interface PassageText {
  /** What the model reads. */
  text: string;
  /** The first and the last of the note's blocks that it comes from. */
  blocks: [number, number];
}

/** Sizes are in bytes of UTF-8, of which a token takes four or five in English and Japanese alike. */
const MAX_BYTES = 600;
/** A passage this long ends at the next heading. */
const MIN_BYTES = 200;
/** A shorter value of a property is a date, a number or a tag, which words and filters find better. */
const MIN_PROPERTY_BYTES = 40;
/** About 2 MB of text, which takes a few minutes. The rest of a longer file is found by its words. */
const MAX_PASSAGES = 4000;

const encoder = new TextEncoder();
export const sizeOf = (text: string): number => encoder.encode(text).length;

const WIKI = new RegExp(`(!?)(${WIKI_LINK})`, 'g');
const INLINE = new RegExp(`!?${MARKDOWN_LINK}`, 'g');
/** Addresses, HTML tags, block ids, encoded data, the marks that start a line, and rules. */
const MARKUP =
  /\b(?:https?|data):[!-~]+|<\/?[a-z][^<>]{0,500}>|\^[\w-]+$|[\w+/=]{60,}|^[\s>#*+-]+|[*=~`|_:-]{2,}|[`|]/gi;
/** A sentence, or as much of one as fits a passage. */
const SENTENCE = /.{1,200}?(?:[.!?] |[。！？]|$)|.{100,200}[\s、]|.{1,200}/gsu;

/** The words that a reader sees. Markup costs time, and makes unrelated notes look alike. */
export const plainText = (line: string): string =>
  line
    .normalize('NFC')
    .replace(WIKI, (_, embed: string, link: string) => {
      const { path, subpath, alias } = splitLink(link.slice(2, -2));
      return embed ? '' : (alias ?? `${nameOf(path)}${subpath.replaceAll('#', ' ')}`);
    })
    .replace(INLINE, (link) => (link.startsWith('!') ? '' : link.slice(1, link.lastIndexOf(']('))))
    .replace(MARKUP, ' ')
    .replace(/\s+/g, ' ')
    .trim();

/** A line, or a sentence of a long one. */
interface Piece {
  text: string;
  block: number;
  isHeading: boolean;
}

function propertyText(line: string): string {
  const value = /^title:/i.test(line) ? '' : plainText(line.replace(/^[^\s:]+:/, ''));
  return sizeOf(value) >= MIN_PROPERTY_BYTES ? value : '';
}

const piecesOf = ({ text, role }: Block, block: number): Piece[] =>
  text
    .split('\n')
    .map(role === 'properties' ? propertyText : plainText)
    .flatMap((line) => (sizeOf(line) > MAX_BYTES ? (line.match(SENTENCE) ?? []) : [line]))
    .filter((part) => /[\p{L}\p{N}]/u.test(part))
    .map((part) => ({ text: part, block, isHeading: role === 'heading' }));

function runsOf(pieces: readonly Piece[]): Piece[][] {
  const runs: Piece[][] = [];
  let size = Infinity;
  for (const piece of pieces) {
    const added = sizeOf(piece.text);
    const endsRun = size + added > MAX_BYTES || (piece.isHeading && size >= MIN_BYTES);
    if (endsRun) runs.push([]);
    runs.at(-1)?.push(piece);
    size = (endsRun ? 0 : size) + added;
  }
  return runs;
}

/** There is always a first passage. It alone holds the title, so a new name costs one vector and a move none. */
export function passagesOf(path: string, content: string | Pages): PassageText[] {
  const [opening = [], ...others] = runsOf(blocksOf(path, content).flatMap(piecesOf));
  return [opening, ...others.slice(0, MAX_PASSAGES - 1)].map((run) => ({
    text: `${run === opening ? titleOf(path).normalize('NFC') : ''}\n${run.map(({ text }) => text).join(' ')}`.trim(),
    blocks: [run[0]?.block ?? 0, run.at(-1)?.block ?? 0],
  }));
}
