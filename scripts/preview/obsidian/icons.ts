/** The newest Lucide whose icons Obsidian's documentation promises. */
import { createElement, type IconNode, icons } from 'lucide';

/** Replaces the first child, whatever it is. Obsidian leaves a blank for an unknown id, which here is an error. */
export function setIcon(parent: HTMLElement, id: string): void {
  const name = id.replace(/^lucide-/, '');
  const icon = (icons as Record<string, IconNode>)[
    name.replace(/(?:^|-)(\w)/g, (_, first: string) => first.toUpperCase())
  ];
  if (!icon) throw new Error(`Obsidian may have no icon called "${id}".`);
  parent.firstChild?.remove();
  parent.appendChild(createElement(icon)).addClass('svg-icon', `lucide-${name}`);
}

export function iconButton(
  parent: HTMLElement,
  cls: string,
  icon: string,
  label: string,
  onClick: (event: MouseEvent) => unknown,
): HTMLElement {
  const button = parent.createDiv({ cls: `clickable-icon ${cls}`, attr: { 'aria-label': label, role: 'button' } });
  setIcon(button, icon);
  button.addEventListener('click', onClick);
  return button;
}
