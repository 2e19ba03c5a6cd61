import Turndown from 'turndown';
import type { PageFacts, PageText } from '../pages';
import { mainContent } from './content';
import { Cascade, rulesIn } from './css';
import { all, baseOf, flatten } from './dom';
import { withLists } from './lists';
import { markStruck, spellOut } from './spell-out';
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

function factsOf({ head }: Document): PageFacts {
  const tidy = (text: string | null | undefined): string | undefined => text?.trim().replace(/\s+/g, ' ') || undefined;
  const meta = (selector: string): string | undefined => tidy(head.querySelector(selector)?.getAttribute('content'));
  return {
    title: tidy(head.querySelector('title')?.textContent),
    author: meta('[name=author]'),
    published: meta('[property="article:published_time"], [itemprop=datePublished], [name=date]'),
  };
}

/** A page with more to say than "click here if you are not redirected" is itself what was asked for. */
const MAX_REDIRECT_CHARACTERS = 1000;

function refreshOf({ head }: Document): string | undefined {
  const meta = all(head, 'meta[http-equiv]').find((each) => /^refresh$/i.test(each.getAttribute('http-equiv') ?? ''));
  const content = meta?.getAttribute('content')?.trim() ?? '';
  return /^[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\1$/i.exec(content.slice(0, 8000))?.[2];
}

/** A page's main content as Markdown, under its style sheets. */
export function readPage(page: Document, url: string, sheets: string[]): PageText {
  const cascade = new Cascade(page, sheets.flatMap(rulesIn));
  markStruck(cascade);
  removeHidden(page.body, cascade);
  flatten(page.body);
  const root = mainContent(page.body);
  spellOut(root);
  const text = converterFor(baseOf(page, url)).turndown(root as HTMLElement);
  return { facts: factsOf(page), text, refresh: text.length < MAX_REDIRECT_CHARACTERS ? refreshOf(page) : undefined };
}
