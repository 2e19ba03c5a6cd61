import { all } from './dom';

const NEVER_SHOWN =
  'script:not([type^="math/tex"]), style, link, template, datalist, rp, noembed, dialog:not([open]), ' +
  'input[type=hidden i], input[type=password i], [aria-hidden=true]:is([role$=dialog], .modal)';
const HIDING_STYLE =
  /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top)\s*:\s*-\d{4,}px)\s*(?:!important\s*)?(?:;|$)/i;
const TRANSPARENT = /(?:^|;)\s*opacity\s*:\s*0\s*(?:[;!]|$)/i;
/** Such an element is transparent only until it fades in. */
const ANIMATED = /animation|transition|(?<!-)transform/i;
/** A container sets this only to close the gaps between children, which have sizes of their own. */
const NO_FONT = /(?:^|;)\s*font-size\s*:\s*0[a-z]*\s*(?:[;!]|$)/i;
const HIDING_CLASS = /(?:^|\s)(?:hidden|is-hidden|d-none|invisible)(?:\s|$)/;
/** As in `hidden md:block` and `d-none d-md-block`. */
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|visible)/;

const hides = (style: string): boolean =>
  HIDING_STYLE.test(style) || (TRANSPARENT.test(style) && !ANIMATED.test(style));

/** The `.class` and `#id` selectors that the page's own style sheets hide, where no other rule may show them again. */
function hiddenByRules(body: Element): Set<string> {
  const hidden = new Set<string>();
  const shown = new Set<string>();
  for (const sheet of all(body, 'style:not(noscript *, [media*=print])')) {
    const open: string[] = [];
    const css = sheet.textContent.replace(/\/\*.*?(?:\*\/|$)/gs, '');
    for (const [, text = '', brace] of css.matchAll(/([^{}]*)([{}]|$)/g)) {
      if (brace === '{') open.push(text);
      const selectors = brace === '}' ? open.pop() : undefined;
      if (!selectors) continue;
      if (hides(text)) {
        if (open.length === 0) for (const selector of selectors.split(',')) hidden.add(selector.trim());
      } else if (/display|visibility|opacity/.test(text)) {
        for (const name of selectors.match(/[.#][\w-]+/g) ?? []) shown.add(name);
      }
    }
  }
  return new Set([...hidden].filter((name) => !shown.has(name)));
}

function isHidden(element: Element, byRules: Set<string>): boolean {
  const style = element.getAttribute('style') ?? '';
  const classes = element.getAttribute('class') ?? '';
  return (
    (element.hasAttribute('hidden') && element.getAttribute('hidden') !== 'until-found') ||
    hides(style) ||
    (NO_FONT.test(style) && !element.firstElementChild) ||
    (HIDING_CLASS.test(classes) && !SHOWN_WHEN_WIDE.test(classes)) ||
    byRules.has(`#${element.id}`) ||
    classes.split(/\s+/).some((name) => byRules.has(`.${name}`))
  );
}

/** Removes what a reader cannot see. A tab or a folded answer stays, since a click shows it. */
export function removeHidden(body: Element): void {
  const byRules = hiddenByRules(body);
  const opened = new Set(
    all(body, '[aria-controls]:not([aria-controls=""])').map((control) => control.getAttribute('aria-controls')),
  );
  for (const element of all(body, NEVER_SHOWN)) element.remove();
  for (const element of all(body, '*')) {
    if (!isHidden(element, byRules)) continue;
    if (element.getAttribute('role') !== 'tabpanel' && !opened.has(element.id)) element.remove();
  }
}
