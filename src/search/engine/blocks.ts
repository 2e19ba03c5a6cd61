import { blockIdOf, headingOf, headingSubpath } from '../../markdown/blocks';
import { splitNote } from '../../markdown/front-matter';
import { isHashLine } from '../../markdown/hash-properties';
import { documentKind } from '../../media/media';
import { extensionOf } from '../../paths';
import type { Location, Passage } from '../../tools/sources';
import type { Pages } from './text-index';

/** A paragraph, or a part of a long one, small enough to be given to the model whole. */
export interface Block extends Passage {
  role: 'properties' | 'heading' | 'body';
}

const MAX_BLOCK_LENGTH = 900;
const MAX_HEADING_LENGTH = 300;

/** Cuts a long line after a sentence where it can, else after a word. */
function piecesOf(line: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (line.length - start > MAX_BLOCK_LENGTH) {
    const window = line.slice(start, start + MAX_BLOCK_LENGTH);
    const cut = /^.{300,}(?:[.!?] |[。！？])|^.{300,}[\s、]|^.*[^\ud800-\udbff]/s.exec(window)?.[0] ?? window;
    pieces.push(cut);
    start += cut.length;
  }
  return [...pieces, line.slice(start)];
}

function noteBlocks(path: string, text: string): Block[] {
  const lines = text.split(/\r?\n/);
  const { head } = splitNote(text);
  const propertiesEnd = head ? head.trimEnd().split('\n').length - 1 : -1;
  const blocks: Block[] = [];
  let open: Block | undefined;
  let heading: string | undefined;
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (marks && index > propertiesEnd) fence = fence ? (marks.startsWith(fence) ? undefined : fence) : marks;
    const title = fence || index <= propertiesEnd ? undefined : headingOf(line)?.text.slice(0, MAX_HEADING_LENGTH);
    if (title) heading = headingSubpath(title);
    const role = index <= propertiesEnd ? 'properties' : title ? 'heading' : 'body';
    if (title || open?.role !== role || open.text.length + line.length > MAX_BLOCK_LENGTH) open = undefined;
    const isSkipped = role === 'properties' && (index === 0 || index === propertiesEnd || isHashLine(line));
    if (line.trim() === '' || isSkipped) open = undefined;
    else if (open?.lines) {
      open.text += `\n${line}`;
      open.lines[1] = index + 1;
    } else {
      const pieces = piecesOf(line);
      for (const [at, piece] of pieces.entries()) {
        const cut = `${at > 0 ? '…' : ''}${piece}${at < pieces.length - 1 ? '…' : ''}`;
        blocks.push({ path, role, text: cut, lines: [index + 1, index + 1], ...(heading && { subpath: heading }) });
      }
      if (pieces.length === 1) open = blocks.at(-1);
    }
    const id = fence ? undefined : blockIdOf(line);
    const last = blocks.at(-1);
    if (id && last) [last.subpath, open] = [`#^${id}`, undefined];
  }
  return blocks;
}

/** Text that has no lines of its own to cite. */
const looseBlocks = (path: string, text: string, subpath?: string): Block[] =>
  piecesOf(text.trim())
    .filter(Boolean)
    .map((piece) => ({ path, role: 'body', text: piece, ...(subpath && { subpath }) }));

export function blocksOf(path: string, content: string | Pages): Block[] {
  if (documentKind(path)) return noteBlocks(path, [content].flat().join('\n'));
  if (typeof content !== 'string')
    return content.flatMap((page, index) => looseBlocks(path, page, `#page=${index + 1}`));
  return extensionOf(path) === 'canvas' ? looseBlocks(path, content) : noteBlocks(path, content);
}

export function locationOf({ path, subpath, lines }: Location): Location {
  return { path, ...(subpath && { subpath }), ...(lines && { lines }) };
}

export const passageOf = (block: Block): Passage => ({ ...locationOf(block), text: block.text });
