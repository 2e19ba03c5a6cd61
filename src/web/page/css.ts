/** Reads style sheets as far as is needed to tell what they hide or strike out. */
import { tryOr } from '../../platform/errors';
import { all } from './dom';

export interface Rule {
  selector: string;
  declarations: string;
  /** It holds only on some screens. */
  conditional: boolean;
}

/** A comment, a string, an escape, a bare address, a sign of structure, or other text. */
const TOKEN =
  /\/\*.*?(?:\*\/|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|\\.|url\([^)'"]*\)?|\w+|./gs;
const OF_INTEREST = /display|visibility|opacity|text-decoration|-\d{4}/i;
const ALWAYS = /^@(?:layer\b.*|media\s+(?:only\s+)?(?:screen|all)(?:\s*,[\w\s,]*)?)$/is;
const NEVER = /^@(?:media\s+(?:only\s+)?print\b[^,]*$|[\w-]*keyframes|starting-style)/i;
/** Nesting multiplies the length of a selector. */
const MAX_NESTED_CHARACTERS = 250_000;
const NAME = /[.#](?:[\w\u0080-\uffff-]|\\.)+/g;

/** The page's style sheets in order, with a link to one as the `@import` that means the same. */
export function sheetsOf({ body }: Document): string[] {
  const sheets = all(body, ':is(style, link[rel~=stylesheet i][href]):not([rel~=alternate i], [disabled], noscript *)');
  return sheets.map((sheet) => {
    const href = sheet.getAttribute('href');
    const css = href === null ? sheet.textContent : `@import "${href.replaceAll('"', '%22')}";`;
    // A sheet is often declared for print only until it has loaded.
    return `@media ${(!sheet.hasAttribute('onload') && sheet.getAttribute('media')) || 'all'}{${css}}`;
  });
}

/** Splits at the commas outside brackets. */
function selectorsIn(list: string): string[] {
  const selectors = [''];
  let depth = 0;
  for (const [part] of list.matchAll(/\\.|[^\\,()[\]]+|./gs)) {
    depth += Number('(['.includes(part)) - Number(')]'.includes(part));
    if (part === ',' && depth === 0) selectors.push('');
    else selectors[selectors.length - 1] += part;
  }
  return selectors.map((selector) => selector.trim());
}

/** `null` stands for a block that never applies to a screen. */
function inside(outer: Rule | null, prelude: string): Rule | null {
  if (!outer || NEVER.test(prelude)) return null;
  const block = { ...outer, declarations: '' };
  if (prelude.startsWith('@')) return { ...block, conditional: outer.conditional || !ALWAYS.test(prelude) };
  if (!outer.selector) return { ...block, selector: prelude };
  if (outer.selector.length * prelude.length > MAX_NESTED_CHARACTERS) return null;
  const parent = outer.selector.includes(',') ? `:is(${outer.selector})` : outer.selector;
  const nested = selectorsIn(prelude).map((each) => (each.includes('&') ? each : `& ${each}`));
  return { ...block, selector: nested.join().replaceAll('&', () => parent) };
}

/** In the order of the sheet, with one selector each. */
export function rulesIn(css: string): Rule[] {
  const open: (Rule | null)[] = [{ selector: '', declarations: '', conditional: false }];
  const blocks: Rule[] = [];
  let text = '';
  for (const [token] of css.matchAll(TOKEN)) {
    const current = open.at(-1) ?? null;
    if (token === '{') {
      const block = inside(current, text.trim());
      open.push(block);
      if (block?.selector) blocks.push(block);
    } else if (token === ';' || token === '}') {
      if (current && OF_INTEREST.test(text)) current.declarations += `${text};`;
      if (token === '}' && open.length > 1) open.pop();
    } else {
      if (!token.startsWith('/*')) text += token;
      continue;
    }
    text = '';
  }
  return blocks
    .filter(({ declarations }) => declarations)
    .flatMap((block) => selectorsIn(block.selector).map((selector) => ({ ...block, selector })));
}

const withoutArguments = (selector: string): string =>
  selector.replace(/(?<!\\)(?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])/g, '');

/** The `.class` and `#id` names that a selector needs. */
export const namesIn = (selector: string): string[] =>
  (withoutArguments(selector).match(NAME) ?? []).map((name) => name.replaceAll('\\', ''));

/** The part that stands for the element itself. */
export const subjectOf = (selector: string): string =>
  withoutArguments(selector)
    .split(/[\s>+~]/)
    .at(-1) ?? '';

function specificity(selector: string): number {
  const plain = selector.replace(/\\.|:where\([^()]*\)|:(?:not|is|has)\b/g, '').replace(/\[[^[\]]*\]/g, '.a');
  const count = (pattern: RegExp): number => plain.match(pattern)?.length ?? 0;
  return 1e4 * count(/#/g) + 100 * count(/[.:]/g) + count(/(?:^|[\s>+~(])[a-z]/gi);
}

/** The styles of a page's elements, for the properties that `OF_INTEREST` names. */
export class Cascade {
  /** Those whose names are all on the page, which of a site's sheets are few. */
  private readonly usable: Rule[];

  constructor(
    private readonly page: Document,
    readonly rules: Rule[],
  ) {
    const root = page.documentElement;
    const names = new Set(
      [root, ...all(root, '[class], [id]')].flatMap((element) => [
        `#${element.id}`,
        ...(element.getAttribute('class') ?? '').split(/\s+/).map((name) => `.${name}`),
      ]),
    );
    this.usable = rules.filter(({ selector }) => namesIn(selector).every((name) => names.has(name)));
  }

  /** The elements for which the declaration of `property` that wins passes `test`, each with its rule. */
  where(property: string, test: (declaration: string, rule: Rule) => boolean): Map<Element, Rule> {
    const pattern = new RegExp(`(?:^|;)\\s*((?:${property})\\s*:[^;]*)`, 'gi');
    const lastIn = (declarations: string): string | undefined => [...declarations.matchAll(pattern)].at(-1)?.[1];
    const weightOf = (declaration: string, base: number): number =>
      base + (/!\s*important/i.test(declaration) ? 1e9 : 0);
    const setting = this.usable.flatMap((rule) => {
      const declaration = lastIn(rule.declarations);
      if (!declaration) return [];
      return { rule, passes: test(declaration, rule), weight: weightOf(declaration, specificity(rule.selector)) };
    });
    const found = new Map<Element, Rule>();
    // From the weakest, so that the strongest has the last word. The sort keeps the sheets' order among equals.
    for (const { rule, passes, weight } of setting.sort((a, b) => a.weight - b.weight)) {
      if (!passes && found.size === 0) continue;
      // A selector for a pseudo-element, or one that is not known, throws.
      for (const element of tryOr([], () => all(this.page.body, rule.selector))) {
        const own = lastIn(element.getAttribute('style') ?? '');
        if (passes && !(own && weightOf(own, 1e8) > weight)) found.set(element, rule);
        else found.delete(element);
      }
    }
    return found;
  }
}
