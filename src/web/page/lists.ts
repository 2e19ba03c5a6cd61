import type Turndown from 'turndown';

const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

/** As the page shows it, since its text may refer to "item (b)". */
function numeral(number: number, type: string): string {
  let text = String(number);
  if (/^a$/i.test(type) && number > 0 && number <= 26) text = (number + 9).toString(36);
  if (/^i$/i.test(type) && number > 0 && number < 40) text = 'x'.repeat(number / 10) + ROMAN_UNITS[number % 10];
  return /[AI]/.test(type) ? text.toUpperCase() : text;
}

function numberOr(fallback: number, attribute: string | null): number {
  const number = parseInt(attribute ?? '');
  return Number.isNaN(number) ? fallback : number;
}

function numberItems(list: Element, markers: Map<Element, string>): void {
  const items = Array.from(list.children).filter((child) => child.nodeName === 'LI');
  const step = list.hasAttribute('reversed') ? -1 : 1;
  let number = numberOr(step < 0 ? items.length : 1, list.getAttribute('start')) - step;
  for (const item of items) {
    number = numberOr(number + step, item.getAttribute('value'));
    markers.set(item, `${numeral(number, list.getAttribute('type') ?? '')}. `);
  }
}

const marked = (marker: string, content: string): string =>
  `\n${marker}${content.trim().replace(/\n(?=.)/g, `\n${' '.repeat(marker.length)}`)}\n`;

/** Turndown's own rule looks for each item among all of them, which takes minutes for a long list. */
export function withLists(converter: Turndown): Turndown {
  const markers = new Map<Element, string>();
  return converter
    .addRule('item', {
      filter: 'li',
      replacement(content, item) {
        if (item.parentElement?.nodeName === 'OL' && !markers.has(item)) numberItems(item.parentElement, markers);
        return marked(markers.get(item) ?? '- ', content);
      },
    })
    .addRule('term', { filter: 'dt', replacement: (term) => `\n\n${term.trim()}\n` })
    .addRule('definition', { filter: 'dd', replacement: (content) => marked(': ', content) });
}
