import Turndown from 'turndown';
import { mainContent } from './content';
import { all, flatten, parse } from './dom';
import { withLists } from './lists';
import { spellOut } from './spell-out';
import { withTables } from './tables';
import { removeHidden } from './visible';

/** Turndown fences only `<pre><code>`, and loses what follows the `<code>` and the lines that tags make. */
function fenced(pre: Element): string {
  for (const lineBreak of all(pre, 'br')) lineBreak.replaceWith('\n');
  for (const line of all(pre, 'div, p, li, tr')) if (!line.textContent.endsWith('\n')) line.append('\n');
  const code = pre.textContent.replace(/^\r?\n|\r?\n$/g, '');
  const language = /language-(\w+)/.exec(`${pre.className} ${pre.querySelector('code')?.className}`)?.[1] ?? '';
  const fence = (code.match(/`{3,}/g) ?? []).reduce((own, run) => (run.length < own.length ? own : `${run}\``), '```');
  return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
}

function converterFor(url: string): Turndown {
  const linked = (label: string, address: string | null): string =>
    label.trim() && address && /^(?!#|data:|javascript:|about:)/i.test(address) && URL.canParse(address, url)
      ? `[${label.trim()}](${new URL(address, url).href})`
      : label;
  // As a link, so that a note which quotes the page does not load it.
  const embedded = (kind: string, name: string | null, address: string | null): string => {
    const label = name ? `${kind}: ${name}` : kind;
    const text = linked(label, address);
    if (text !== label) return text;
    return name ? `[${label}]` : '';
  };
  const converter = new Turndown({ headingStyle: 'atx', hr: '---' });
  // The reader is the model, to which a backslash in `snake_case` is only noise.
  converter.escape = (text) => text;
  return withLists(withTables(converter))
    .addRule('block', {
      filter: ['details', 'summary', 'caption', 'legend', 'dialog', 'textarea'],
      replacement: (content) => `\n\n${content.trim()}\n\n`,
    })
    .addRule('code', { filter: 'pre', replacement: (_, pre) => fenced(pre) })
    .addRule('link', { filter: 'a', replacement: (label, link) => linked(label, link.getAttribute('href')) })
    .addRule('frame', {
      filter: 'iframe',
      replacement: (_, frame) => embedded('Frame', frame.getAttribute('title'), frame.getAttribute('src')),
    })
    .addRule('image', {
      filter: 'img',
      replacement(_, image) {
        const address = image.getAttribute('data-src') ?? image.getAttribute('src');
        return embedded('Image', image.getAttribute('alt'), image.closest('a') ? null : address);
      },
    });
}

function titleAndByline({ head }: Document): string {
  const meta = (selector: string): string | null | undefined => head.querySelector(selector)?.getAttribute('content');
  const facts = {
    Title: head.querySelector('title')?.textContent,
    Author: meta('[name=author]'),
    Published: meta('[property="article:published_time"], [itemprop=datePublished], [name=date]'),
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value?.trim() ? [`${name}: ${value.trim().replace(/\s+/g, ' ')}`] : []))
    .join('\n');
}

/** A page's main content, under its title, author and date. */
export function markdownOf(html: string, url: string): string {
  const page = parse(html);
  removeHidden(page.body);
  flatten(page.body);
  const root = mainContent(page.body);
  spellOut(root);
  const base = page.head.querySelector('base[href]')?.getAttribute('href') ?? '';
  const markdown =
    converterFor(URL.canParse(base, url) ? new URL(base, url).href : url).turndown(root as HTMLElement) ||
    '[The page has no text. It may need JavaScript, which fetch does not run.]';
  return [titleAndByline(page), markdown].filter(Boolean).join('\n\n');
}
