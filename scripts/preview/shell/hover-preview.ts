import type { App } from '../obsidian/app';
import { getFrontMatterInfo } from '../obsidian/front-matter';
import { Keymap } from '../obsidian/keymap';
import { parseLinktext } from '../obsidian/paths';
import { resolveSubpath } from '../obsidian/subpath';
import { placeAt } from '../obsidian/tooltip';

interface HoverLink {
  event: MouseEvent;
  source: string;
  hoverParent?: object;
  targetEl: HTMLElement;
  linktext: string;
  sourcePath?: string;
}

const DELAY_MS = 300;

/** Obsidian's page preview, as plain text. A source needs the modifier key unless it was registered without. */
export async function showHoverPreview(
  app: App,
  { event, source, hoverParent, targetEl, linktext, sourcePath = '' }: HoverLink,
): Promise<void> {
  if (!hoverParent) throw new Error('A hover-link event needs a hoverParent.');
  if (app.workspace.hoverLinkSources.get(source)?.defaultMod !== false && !Keymap.isModifier(event, 'Mod')) return;
  const { path, subpath } = parseLinktext(linktext);
  const file = app.metadataCache.getFirstLinkpathDest(path, sourcePath);
  const [text] = await Promise.all([
    file?.extension === 'md'
      ? app.vault.cachedRead(file).catch(() => file.name)
      : (file?.name ?? `"${path}" is not created yet.`),
    sleep(DELAY_MS),
  ]);
  if (!targetEl.matches(':hover')) return;
  const cache = file && app.metadataCache.getFileCache(file);
  const from = (cache && resolveSubpath(cache, subpath)?.start.offset) ?? getFrontMatterInfo(text).contentStart;
  const { body } = targetEl.doc;
  body.querySelector('.hover-popover')?.remove();
  const popover = body.createDiv({ cls: 'popover hover-popover', text: text.slice(from, from + 2000).trim() });
  const { left, bottom } = targetEl.getBoundingClientRect();
  placeAt(popover, left, bottom + 4);
  for (const type of ['pointerout', 'pointerdown']) body.addEventListener(type, () => popover.remove(), { once: true });
}
