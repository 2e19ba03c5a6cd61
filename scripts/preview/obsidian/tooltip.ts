const DELAY_MS = 1000;
const GAP = 8;

/** Puts a floating element at a point, moved as little as keeps it inside its window. */
export function placeAt(el: HTMLElement, x: number, y: number): void {
  const within = (value: number, room: number): string => `${Math.max(GAP, Math.min(value, room - GAP))}px`;
  el.setCssStyles({
    left: within(x, el.win.innerWidth - el.offsetWidth),
    top: within(y, el.win.innerHeight - el.offsetHeight),
  });
}

/** As in Obsidian, every `aria-label` is also a tooltip, unless `--no-tooltip` is `true` there. */
export function showTooltipsIn(doc: Document): void {
  let timer: number | undefined;
  let tooltip: HTMLElement | undefined;
  const show = (target: Element): void => {
    if (!target.isConnected || target.getCssPropertyValue('--no-tooltip') === 'true') return;
    tooltip = doc.body.createDiv({
      cls: 'tooltip',
      text: target.getAttr('aria-label') ?? '',
      attr: { 'aria-hidden': true },
    });
    const { left, width, bottom } = target.getBoundingClientRect();
    placeAt(tooltip, left + (width - tooltip.offsetWidth) / 2, bottom + GAP);
  };
  const hide = (): void => {
    window.clearTimeout(timer);
    tooltip?.remove();
  };
  for (const type of ['pointerout', 'pointerup', 'keydown']) doc.addEventListener(type, hide, true);
  doc.addEventListener('pointerover', (event) => {
    hide();
    const target = (event.target as Element).closest('[aria-label]');
    if (target) timer = window.setTimeout(() => show(target), DELAY_MS);
  });
}
