import { namesIn, subjectOf, type Cascade, type Rule } from './css';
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

/** Words in the selector of what a script shows on a click, on scrolling or once the page has loaded. */
const SHOWN_BY_SCRIPT =
  /tab(?!le)|pane|collaps|accordion|faq|answer|toggle|fold|expand|more|slide|carousel|anim|fade|reveal|wow|invisible|cloak|\bjs\b|\bdd$/i;
const CONTROL = 'button, dt, label, [role=button], [aria-expanded], [onclick], [class*=toggle], [class*=accordion]';

/** What the style sheets hide for good. In doubt text stays, since what is left out leaves no trace. */
function hiddenByRules(cascade: Cascade): Set<Element> {
  const hidden = ['display', 'visibility', 'opacity', 'left|top'].flatMap((property) => {
    const found = cascade.where(
      property,
      (declaration, { declarations, conditional }) => !conditional && hides(declaration) && hides(declarations),
    );
    const sets = new RegExp(`(?:^|;)\\s*(?:${property})\\s*:`, 'i');
    const showing = cascade.rules.filter(({ declarations }) => sets.test(declarations) && !hides(declarations));
    const rules = new Set([...new Set(found.values())].filter((rule) => !mayBeShown(rule, showing)));
    return [...found].flatMap(([element, rule]) => (rules.has(rule) ? element : []));
  });
  return new Set(
    hidden.filter(
      (element) => !element.matches('main, :has(main, h1)') && !element.previousElementSibling?.matches(CONTROL),
    ),
  );
}

/** Whether a script may show what a rule hides, or another rule in another state, as `.a.open` does for `.a`. */
function mayBeShown({ selector }: Rule, showing: Rule[]): boolean {
  const name = namesIn(selector).at(-1);
  const partOf = namesIn(subjectOf(selector)).length > 0 ? subjectOf : (whole: string): string => whole;
  const isOtherState = ({ selector: other }: Rule): boolean =>
    name !== undefined && other !== name && namesIn(partOf(other)).includes(name);
  return SHOWN_BY_SCRIPT.test(selector) || showing.some(isOtherState);
}

function isHidden(element: Element): boolean {
  const style = element.getAttribute('style') ?? '';
  const classes = element.getAttribute('class') ?? '';
  return (
    (element.hasAttribute('hidden') && element.getAttribute('hidden') !== 'until-found') ||
    hides(style) ||
    (NO_FONT.test(style) && !element.firstElementChild) ||
    (HIDING_CLASS.test(classes) && !SHOWN_WHEN_WIDE.test(classes))
  );
}

/** Removes what a reader cannot see. A tab or a folded answer stays, since a click shows it. */
export function removeHidden(body: Element, cascade: Cascade): void {
  const byRules = hiddenByRules(cascade);
  const opened = new Set(
    all(body, '[aria-controls]:not([aria-controls=""])').map((control) => control.getAttribute('aria-controls')),
  );
  for (const element of all(body, NEVER_SHOWN)) element.remove();
  for (const element of all(body, '*')) {
    if (!byRules.has(element) && !isHidden(element)) continue;
    if (element.getAttribute('role') !== 'tabpanel' && !opened.has(element.id)) element.remove();
  }
}
