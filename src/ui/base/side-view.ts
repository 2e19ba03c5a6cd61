import { type App, ItemView, type Plugin } from 'obsidian';
import type { LazyServices, Services } from '../services';
import { showErrors } from './show-errors';

interface SideView {
  type: string;
  icon: string;
  title: () => string;
  command: { id: string; name: string };
  /** Gives the function that draws it, which returns the one that removes it. */
  load: () => Promise<(element: HTMLElement, services: Services) => () => void>;
}

async function reveal({ workspace }: App, type: string): Promise<void> {
  let [leaf] = workspace.getLeavesOfType(type);
  if (!leaf) {
    leaf = workspace.getRightLeaf(false) ?? workspace.getLeaf('tab');
    await leaf.setViewState({ type });
  }
  await workspace.revealLeaf(leaf);
}

/** A view of the sidebar that keeps no state, and the command that shows it. Its code loads when it first opens. */
export function registerSideView(plugin: Plugin, services: LazyServices, view: SideView): void {
  const { type, icon, title, command, load } = view;
  class View extends ItemView {
    private isOpen = false;
    private unmount?: () => void;

    override getViewType(): string {
      return type;
    }

    override getDisplayText(): string {
      return title();
    }

    override getIcon(): string {
      return icon;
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
      const [mount, ready] = await Promise.all([load(), services()]);
      if (this.isOpen) this.unmount = mount(this.contentEl, ready);
    }
  }
  plugin.registerView(type, (leaf) => new View(leaf));
  plugin.addCommand({ ...command, icon, callback: () => showErrors(reveal(plugin.app, type)) });
}
