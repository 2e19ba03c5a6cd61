import { parseHTML } from 'linkedom';

/** Unclosed tags nest without end, and what reads the tree is recursive. Browsers also have such a limit. */
const MAX_DEPTH = 200;
/** A browser supplies these wherever a page lacks or misplaces them. linkedom takes them as they come. */
const FRAME = /<\/?(?:!doctype|html|head|body)(?:\s[^<>]*)?>/gi;
/** Style sheets select by the classes of these. */
const frameAttributes = (html: string, name: string): string =>
  new RegExp(`<${name}(\\s[^<>]*)>`, 'i').exec(html)?.[1] ?? '';

export const all = (root: Element, selector: string): Element[] => Array.from(root.querySelectorAll(selector));

/** Turns what lies too deep into plain text. */
export function flatten(element: Element, depth = 0): void {
  if (depth < MAX_DEPTH) for (const child of Array.from(element.children)) flatten(child, depth + 1);
  else {
    for (const inner of all(element, '*')) {
      inner.before(' ');
      inner.after(' ');
    }
    element.replaceChildren(element.textContent);
  }
}

/** A tree of plain objects, since a worker has no DOM. It can neither run a script nor load anything. */
export function parse(html: string): Document {
  const { document: page } = parseHTML(
    `<html${frameAttributes(html, 'html')}><head></head><body${frameAttributes(html, 'body')}>${html.replace(FRAME, '')}</body></html>`,
  );
  for (const element of all(page.body, '*')) {
    for (const name of element.getAttributeNames()) {
      if (name !== name.toLowerCase()) element.setAttribute(name.toLowerCase(), element.getAttribute(name) ?? '');
    }
  }
  for (const element of all(page.body, 'title:not(svg *), meta, base')) page.head.append(element);
  return page;
}

/** What the page's relative addresses start from. */
export function baseOf({ head }: Document, url: string): string {
  const base = head.querySelector('base[href]')?.getAttribute('href') ?? '';
  return URL.canParse(base, url) ? new URL(base, url).href : url;
}
