/** Below the anchor where it fits, otherwise above, and always inside the window. */
export function popupPosition(popup: HTMLElement, anchor: HTMLElement, margin: number): { left: string; top: string } {
  const { innerWidth, innerHeight } = anchor.win;
  const from = anchor.getBoundingClientRect();
  const { width, height } = popup.getBoundingClientRect();
  const top = from.bottom + height + 2 * margin <= innerHeight ? from.bottom + margin : from.top - height - margin;
  const left = Math.min(from.left, innerWidth - width - margin);
  return { left: `${Math.max(margin, left)}px`, top: `${Math.max(margin, top)}px` };
}
