import Defuddle from 'defuddle';
import Turndown from 'turndown';
import { all, parse } from './dom';

/** Defuddle's time grows faster than the page, so a larger one is only pruned. */
const MAX_EXTRACTED_ELEMENTS = 20_000;
const NOT_TEXT = 'iframe, frame, video, audio, embed, object, link, style, script, template, svg, input';
const CLUTTER = 'nav, noscript, button, [role=navigation], [hidden], [aria-hidden=true]';
/** A table that holds one of these lays out the page. */
const LAYOUT = 'table, pre, h1, h2, h3';

function mainContent(html: string, url: string): { root: Element; facts: Record<string, string> } {
  const { page, isFlattened } = parse(html);
  // Defuddle would take a flattened part for the whole article.
  if (!isFlattened && all(page.body, '*').length <= MAX_EXTRACTED_ELEMENTS) {
    const { title, author, published, content } = new Defuddle(page, { url, useAsync: false }).parse();
    return { root: parse(content).page.body, facts: { Title: title, Author: author, Published: published } };
  }
  const root = page.querySelector('main, [role=main]') ?? page.body;
  for (const element of all(root, CLUTTER)) element.remove();
  return { root, facts: { Title: page.title } };
}

function withTables(converter: Turndown): Turndown {
  const holdsData = new Map<Element | null, boolean>();
  const inDataTable = (node: Element): boolean => {
    const table = node.closest('table');
    if (!holdsData.has(table)) holdsData.set(table, table?.querySelector(LAYOUT) === null);
    return holdsData.get(table) ?? false;
  };
  const begun = new Set<Element | null>();
  return converter
    .addRule('cell', {
      filter: (node) => /^T[DH]$/.test(node.nodeName) && inDataTable(node),
      replacement: (content) => ` ${content.trim().replace(/\s+/g, ' ').replaceAll('|', '\\|')} |`,
    })
    .addRule('row', {
      filter: (node) => node.nodeName === 'TR' && inDataTable(node),
      replacement(cells, row) {
        const isFirst = !begun.has(row.closest('table'));
        begun.add(row.closest('table'));
        return `\n|${cells}${isFirst ? `\n|${' --- |'.repeat(row.childElementCount)}` : ''}\n`;
      },
    })
    .addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (rows) => rows });
}

/** Turndown's own rule looks for each item among all of them, which takes minutes for a long list. */
function withLists(converter: Turndown): Turndown {
  const next = new Map<Element, number>();
  const markerIn = (list: Element | null): string => {
    if (list?.nodeName !== 'OL') return '- ';
    const number = next.get(list) ?? (Number(list.getAttribute('start') ?? 1) || 0);
    next.set(list, number + 1);
    return `${number}. `;
  };
  return converter.addRule('item', {
    filter: 'li',
    replacement(content, item) {
      const marker = markerIn(item.parentElement);
      return `\n${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;
    },
  });
}

function converterFor(url: string): Turndown {
  const linked = (label: string, address: string | null): string =>
    label.trim() && address && /^(?!#|data:|javascript:)/i.test(address) && URL.canParse(address, url)
      ? `[${label.trim()}](${new URL(address, url).href})`
      : label;
  const converter = new Turndown({ headingStyle: 'atx', hr: '---', codeBlockStyle: 'fenced' });
  // The reader is the model, to which a backslash in `snake_case` is only noise.
  converter.escape = (text) => text;
  return withLists(withTables(converter))
    .addRule('link', { filter: 'a', replacement: (label, link) => linked(label, link.getAttribute('href')) })
    .addRule('image', {
      // As a link, so that a note which quotes the page does not load the picture.
      filter: 'img',
      replacement(_, image) {
        const alt = image.getAttribute('alt');
        const label = alt ? `Image: ${alt}` : 'Image';
        const text = linked(label, image.closest('a') ? null : image.getAttribute('src'));
        return alt || text !== label ? text : '';
      },
    });
}

/** A page's main content, under its title, author and date. */
export function markdownOf(html: string, url: string): string {
  const { root, facts } = mainContent(html, url);
  for (const element of all(root, NOT_TEXT)) element.remove();
  const heading = Object.entries(facts).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
  const markdown =
    converterFor(url).turndown(root as HTMLElement) ||
    '[The page has no text. It may need JavaScript, which fetch does not run.]';
  return [heading.join('\n'), markdown].filter(Boolean).join('\n\n');
}
