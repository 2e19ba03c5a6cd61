import type { Cascade } from './css';
import { all } from './dom';
import { formulaOf } from './math';

const STRUCK = 'del, s, strike, [style*=line-through], .line-through, .text-decoration-line-through, .strikethrough';
const BOX = /^(?:SPAN|A|TIME|DATA|LABEL|BUTTON|SMALL|BDI|CITE|\w+-.*)$/;

const labelOf = (element: Element): string =>
  element.getAttribute('aria-label') ?? element.querySelector('title')?.textContent ?? '';
const bracketed = (text: string): string => (text.trim() ? ` [${text.trim()}] ` : '');
const textsOf = (elements: Element[]): string[] => elements.map((element) => element.textContent.trim());

function fieldOf(input: Element): string {
  if (!/^(?:checkbox|radio)$/i.test(input.getAttribute('type') ?? ''))
    return bracketed(input.getAttribute('value') ?? '');
  return input.hasAttribute('checked') ? ' [x] ' : ' [ ] ';
}

const choiceOf = (option: Element): string =>
  option.textContent.trim() + (option.hasAttribute('selected') ? ' (selected)' : '');

/** "3 days ago" and "5 May" say little without their date. */
function dateOf(time: Element): string {
  const date = time.getAttribute('datetime') ?? '';
  return /^\d{4}/.test(date) && !time.textContent.includes(date.slice(0, 4)) ? ` (${date})` : '';
}

/** The text that takes an element's place. */
const REPLACEMENTS: Record<string, (element: Element) => string> = {
  // KaTeX draws each formula a second time, beside its MathML.
  '.katex-mathml + .katex-html, video, audio': () => '',
  math: (math) => `$${formulaOf(math)}$`,
  'script[type^="math/tex"]': (script) => `$${script.textContent}$`,
  svg: (svg) => bracketed([labelOf(svg), ...textsOf(all(svg, 'text, foreignObject'))].filter(Boolean).join(', ')),
  ':is(i, span, div)[aria-label]:empty': (icon) => bracketed(labelOf(icon)),
  input: fieldOf,
  select: (select) => bracketed(all(select, 'option').map(choiceOf).join(' / ')),
};

/** The text that goes around an element's own. Markdown has no sure signs for the first four, but allows their tags. */
const MARKS: Record<string, (element: Element) => [string, string]> = {
  sup: () => ['<sup>', '</sup>'],
  sub: () => ['<sub>', '</sub>'],
  ins: () => ['<ins>', '</ins>'],
  [STRUCK]: () => ['<del>', '</del>'],
  rt: () => ['(', ')'],
  q: () => ['“', '”'],
  time: (time) => ['', dateOf(time)],
};

/** Style sheets set neighbours apart, so that `<span>12</span><span>34</span>` is seldom one number. */
function separateBoxes(root: Element): void {
  const inCode = new Set(all(root, 'pre, code').flatMap((code) => all(code, '*')));
  for (const element of all(root, '*')) {
    const next = element.nextSibling;
    if (!next || !BOX.test(element.nodeName) || !BOX.test(next.nodeName) || inCode.has(element)) continue;
    const seam = `${element.textContent.slice(-1)}\n${next.textContent?.slice(0, 2)}`;
    if (/^[\p{L}\p{N}%)]\n(?:[\p{L}\p{N}\p{Sc}]|[-+−]\d)/u.test(seam)) element.after(' ');
  }
}

/** Gives what a style sheet strikes out a class that `spellOut` knows. */
export function markStruck(cascade: Cascade): void {
  const struck = cascade.where('text-decoration(?:-line)?', (declaration) => /line-through/i.test(declaration));
  for (const element of struck.keys()) element.classList.add('line-through');
}

/** Writes into the text what a page says by position, decoration or drawing. */
export function spellOut(root: Element): void {
  for (const [selector, textOf] of Object.entries(REPLACEMENTS)) {
    for (const element of all(root, selector)) element.replaceWith(textOf(element));
  }
  for (const [selector, marksOf] of Object.entries(MARKS)) {
    const cellsOr = (element: Element): Element[] =>
      element.matches('table, tbody, tr') ? all(element, 'td, th') : [element];
    for (const element of all(root, selector).flatMap(cellsOr)) {
      if (!element.textContent.trim()) continue;
      const [before, after] = marksOf(element);
      if (before) element.prepend(before);
      if (after) element.append(after);
    }
  }
  separateBoxes(root);
}
