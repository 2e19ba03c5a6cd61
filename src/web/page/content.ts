import { all } from './dom';

const MAIN = 'main, [role=main]';
const NAVIGATION = 'nav, [role=navigation]';
/** A footer in one of these belongs to it, and names its author, date or source. */
const PART = `${MAIN}, article, section, blockquote, figure, li, td`;

const elementText = (element: Element): string => element.textContent.replace(/\s+/g, '');
const lengthOf = (element: Element): number => elementText(element).length;

/** Removes the parts, unless they are all the text there is. */
function removeFrom(root: Element, parts: Element[]): void {
  if (parts.reduce((sum, part) => sum + lengthOf(part), 0) < lengthOf(root)) for (const part of parts) part.remove();
}

const outermost = (root: Element, selector: string): Element[] =>
  all(root, selector).filter((element) => !element.parentElement?.closest(selector));

/**
 * Only what the page itself marks as surroundings is left out. Guessing from class names or the density of text
 * drops facts without a trace, whereas a sidebar that stays costs a few lines.
 */
export function mainContent(body: Element): Element {
  removeFrom(body, outermost(body, 'noscript'));
  const [main, second] = outermost(body, MAIN).filter(lengthOf);
  // A headline outside `<main>` shows that the content is not all inside it.
  const root = main && !second && (main.querySelector('h1') || !body.querySelector('h1')) ? main : body;
  const isContent = (part: Element): boolean => part.querySelector(`${MAIN}, h1, [rel=next]`) !== null;
  // In a table of contents, the links are what the page is for.
  const mostOfMain = main ? lengthOf(main) / 2 : Infinity;
  const menus = outermost(root, NAVIGATION).filter((menu) => !(menu.closest(MAIN) && lengthOf(menu) > mostOfMain));
  removeFrom(
    root,
    menus.filter((menu) => !isContent(menu)),
  );
  // Where there are several, or text follows, it ends a post rather than the site.
  const footers = all(root, 'footer, [role=contentinfo]').filter((end) => !end.closest(PART) && !isContent(end));
  if (footers.length === 1 && footers.every((end) => elementText(root).endsWith(elementText(end))))
    removeFrom(root, footers);
  return root;
}
