/** The window as a user meets it: controls by their English labels. */
import { need } from './dice';
import { inEnglish } from './language';

type Label = string | RegExp;

export const all = <T extends HTMLElement = HTMLElement>(selector: string, within?: ParentNode | null): T[] =>
  Array.from(within?.querySelectorAll<T>(selector) ?? []);

export function textOf(node?: Node | null): string {
  if (!node?.firstChild) return inEnglish(node?.textContent ?? '');
  let text = '';
  for (let child: Node | null = node.firstChild; child; child = child.nextSibling) text += textOf(child);
  return text;
}

export function labelOf(element: Element): string {
  const id = element.getAttribute('aria-labelledby');
  const source = id ? document.getElementById(id) : (element.closest('label') ?? element);
  const label = element.getAttribute('aria-label');
  return (label === null ? textOf(source) : inEnglish(label)).trim();
}

export const isEnabled = (element: Element): boolean =>
  !element.hasAttribute('disabled') && element.getAttribute('aria-disabled') !== 'true';

let shownPane: HTMLElement | undefined;

export const pane = (): HTMLElement | undefined =>
  (shownPane = shownPane?.isConnected
    ? shownPane
    : all('.workspace-leaf-content[data-type="consilience-chat"]', document)[0]);

export function buttons(label: Label, within: ParentNode | null | undefined = pane()): HTMLElement[] {
  const fits = (text: string): boolean => (typeof label === 'string' ? text === label : label.test(text));
  return all('button, [role=menuitem]', within).filter((button) => fits(labelOf(button)) && isEnabled(button));
}

export const button = (label: Label, within?: ParentNode): HTMLElement => need(buttons(label, within)[0]);
export const menuItem = (label: Label): HTMLElement => button(label, need(all('[role=menu]', document).at(-1)));
export const composer = (): HTMLTextAreaElement | undefined => all<HTMLTextAreaElement>('textarea', pane())[0];
export const dialog = (): HTMLElement | undefined => all('.modal', document).at(-1);
export const turns = (): HTMLElement[] => all('article', pane());
export const isRunning = (): boolean => buttons('Stop').length > 0;
export const checkboxes = (within: Element): HTMLInputElement[] => all('input[type=checkbox]', within);
export const historyRows = (): HTMLElement[] => all('li button[aria-describedby]', composer() ? null : pane());

export const REFUSALS = /^(Deny|Keep planning|Stop here)$/;

export const card = (): HTMLElement | undefined =>
  all('section', pane()).find((section) => buttons(REFUSALS, section).length > 0);

export const cardNote = (): HTMLInputElement | undefined => all<HTMLInputElement>('input[type=text]', card())[0];

export const badge = (): HTMLElement | undefined => buttons(/^Permission mode: /)[0];

/** A change card has no label of its own, and nor have its rows. */
export const changeCards = (within = pane()): HTMLElement[] => all('.csl-changes', within);
export const changeRows = (card?: Element): HTMLElement[] => all('.csl-changed-file', card);

export const closedChips = (): HTMLElement[] => all('.csl-chip button[aria-expanded=false]', pane());

/** The thread, the queue, the draft and the note on a card. The title is left out, since it only quotes a message. */
export const shownText = (): string =>
  composer() ? [...all('[role=log], li', pane()).map(textOf), composer()?.value, cardNote()?.value].join('\n') : '';

export function click(element: HTMLElement): void {
  element.dispatchEvent(new MouseEvent('pointerdown', { bubbles: true }));
  element.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, detail: 1 }));
}

export function fill(field: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  field.focus();
  field.value = text;
  field.dispatchEvent(new Event('input', { bubbles: true }));
}

export function press(element: HTMLElement, key: string): void {
  element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, cancelable: true }));
}
