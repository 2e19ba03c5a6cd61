import markdownIt from 'markdown-it';
import type { Span } from '../text/span';
import { frontMatterOf } from './front-matter';

const blocks = markdownIt({ html: true }).disable('inline');

/** Where Obsidian found a link, that is no code block, whatever CommonMark makes of the indentation. */
export function codeLinesOf(text: string, linkedLines: readonly number[]): Span[] {
  const head = text.slice(0, frontMatterOf(text)?.body ?? 0);
  const body = head.replace(/[^\r\n]/g, '') + text.slice(head.length).replace(/^\uFEFF/, '');
  return blocks
    .parse(body, {})
    .flatMap(({ type, map }): Span[] =>
      map && (type === 'fence' || type === 'code_block') ? [[map[0], map[1] - 1]] : [],
    )
    .filter(([first, last]) => !linkedLines.some((line) => line >= first && line <= last));
}
