import markdownIt from 'markdown-it';
import { withoutBom } from '../text/bom';
import type { Span } from '../text/span';
import { splitNote } from './front-matter';

const blocks = markdownIt({ html: true }).disable('inline');

/** A block in which Obsidian found a link is not code, even if CommonMark reads its indentation as code. */
export function codeLinesOf(text: string, linkedLines: readonly number[]): Span[] {
  const { head, body } = splitNote(text);
  // Code needs a fence or indentation, and parsing a large note is slow.
  if (!/```|~~~|\t| {4}/.test(body)) return [];
  const blanked = head.replace(/[^\r\n]/g, '') + withoutBom(body);
  return blocks
    .parse(blanked, {})
    .flatMap(({ type, map }): Span[] =>
      map && (type === 'fence' || type === 'code_block') ? [[map[0], map[1] - 1]] : [],
    )
    .filter(([first, last]) => !linkedLines.some((line) => line >= first && line <= last));
}
