import type { App, HoverParent } from 'obsidian';
import type { Location } from '../../tools/sources';

/** The name under which the "Page preview" core plugin knows our links. */
export const HOVER_SOURCE = 'consilience';

const hoverParent: HoverParent = { hoverPopover: null };

export function previewOnHover(app: App, { path, subpath = '', lines }: Location, event: MouseEvent): void {
  app.workspace.trigger('hover-link', {
    event,
    source: HOVER_SOURCE,
    hoverParent,
    targetEl: event.currentTarget,
    linktext: lines ? path : path + subpath,
    sourcePath: '',
    state: lines && { scroll: lines[0] - 1 },
  });
}
