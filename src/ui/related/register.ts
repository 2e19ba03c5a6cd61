import { type App, ItemView, type Plugin, type WorkspaceLeaf } from 'obsidian';
import { related } from '../../i18n/related';
import { showErrors } from '../base/show-errors';
import type { LazyServices } from '../services';

const RELATED_VIEW = 'consilience-related';
const ICON = 'network';

export function registerRelatedNotes(plugin: Plugin, services: LazyServices): void {
  plugin.registerView(RELATED_VIEW, (leaf) => new RelatedView(leaf, services));
  plugin.addCommand({
    id: 'show-related-notes',
    name: related.show(),
    icon: ICON,
    callback: () => showErrors(show(plugin.app)),
  });
}

async function show({ workspace }: App): Promise<void> {
  let [leaf] = workspace.getLeavesOfType(RELATED_VIEW);
  if (!leaf) {
    leaf = workspace.getRightLeaf(false) ?? workspace.getLeaf('tab');
    await leaf.setViewState({ type: RELATED_VIEW });
  }
  await workspace.revealLeaf(leaf);
}

class RelatedView extends ItemView {
  private isOpen = false;
  private unmount?: () => void;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: LazyServices,
  ) {
    super(leaf);
  }

  override getViewType(): string {
    return RELATED_VIEW;
  }

  override getDisplayText(): string {
    return related.title();
  }

  override getIcon(): string {
    return ICON;
  }

  /** The layout waits for this, and the services wait for the layout. */
  override onOpen(): Promise<void> {
    this.isOpen = true;
    this.app.workspace.onLayoutReady(() => showErrors(this.draw()));
    return Promise.resolve();
  }

  override onClose(): Promise<void> {
    this.isOpen = false;
    this.unmount?.();
    return Promise.resolve();
  }

  private async draw(): Promise<void> {
    const [{ mountRelatedNotes }, services] = await Promise.all([import('./RelatedNotes'), this.services()]);
    if (this.isOpen) this.unmount = mountRelatedNotes(this.contentEl, services);
  }
}
