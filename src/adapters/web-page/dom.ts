import { parseHTML } from 'linkedom';

/** Unclosed tags nest without end, and what reads the tree is recursive. Browsers also have such a limit. */
const MAX_DEPTH = 200;
/** A browser supplies these wherever a page lacks or misplaces them. linkedom takes them as they come. */
const FRAME = /<\/?(?:!doctype|html|head|body)(?:\s[^<>]*)?>/gi;

export const all = (root: Element, selector: string): Element[] => Array.from(root.querySelectorAll(selector));

/** Tells whether some part was too deep, and is now plain text. */
function tidy(element: Element, depth: number): boolean {
  for (const { name, value } of Array.from(element.attributes)) {
    if (name !== name.toLowerCase()) element.setAttribute(name.toLowerCase(), value);
  }
  if (depth < MAX_DEPTH) return Array.from(element.children, (child) => tidy(child, depth + 1)).includes(true);
  element.textContent = (element as HTMLElement).innerText;
  return true;
}

/** A tree of plain objects, since a worker has no DOM. It can neither run a script nor load anything. */
export function parse(html: string): { page: Document; isFlattened: boolean } {
  const { document: page } = parseHTML(`<html><head></head><body>${html.replace(FRAME, '')}</body></html>`);
  const isFlattened = tidy(page.body, 0);
  for (const element of all(page.body, 'title:not(svg *), meta:not([itemprop]), base')) page.head.append(element);
  return { page, isFlattened };
}
