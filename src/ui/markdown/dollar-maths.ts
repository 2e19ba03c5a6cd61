import { CHAT_WIKI_LINK, MARKDOWN_LINK } from '../../markdown/link-syntax';
import { inertTex } from './inert-tex';
import { FORMULA, LATEX_FORMULA, parseStructure } from './parser';

/** A formula in LaTeX's delimiters, or else something in which none can begin: code, a link, maths or an escape. */
const TOKEN = new RegExp(
  [
    `(?<latex>${LATEX_FORMULA.source})`,
    '(?<!`)(?<ticks>`+)(?!`)[^]*?(?<!`)\\k<ticks>(?!`)',
    CHAT_WIKI_LINK,
    MARKDOWN_LINK,
    FORMULA.source,
    String.raw`\\.`,
  ].join('|'),
  'g',
);

function withDollars(formula: string): string {
  const tex = formula.slice(2, -2);
  // What the pane does not typeset must not come alive in a note.
  if (!tex.trim() || inertTex(tex) === undefined) return formula;
  return formula.startsWith('\\[') ? `$$${tex}$$` : `$${tex.trim()}$`;
}

const inParagraph = (text: string): string =>
  text.replace(TOKEN, (whole, latex?: string) => (latex ? withDollars(latex) : whole));

/** A reply with `\(…\)` and `\[…\]` as `$…$` and `$$…$$`, which are the only maths that Obsidian typesets. */
export function withDollarMaths(reply: string): string {
  if (!/\\[([]/.test(reply)) return reply;
  const lines = reply.split(/\r\n?|\n/);
  const paragraphs = parseStructure(lines.join('\n')).filter(({ type }) => /^(paragraph|heading|tr)_open$/.test(type));
  for (const { map } of paragraphs) {
    const [first = 0, end = 0] = map ?? [];
    lines.splice(first, end - first, ...inParagraph(lines.slice(first, end).join('\n')).split('\n'));
  }
  return lines.join('\n');
}
