import { ItemView, type Plugin, type ViewStateResult, type WorkspaceLeaf } from 'obsidian';
import { sources } from '../../i18n/sources';
import { HOVER_SOURCE } from '../markdown/hover';
import type { LazyServices } from '../services';
import { unloading } from './unloading';
import { GRAPH_VIEW, type GraphState } from './view-type';

export function registerGraph(plugin: Plugin, services: LazyServices): void {
  plugin.register(() => unloading.emit());
  plugin.registerView(GRAPH_VIEW, (leaf) => new GraphView(leaf, services));
  plugin.registerHoverLinkSource(HOVER_SOURCE, { display: plugin.manifest.name, defaultMod: false });
}

/** A source graph in a tab. The graph is the tab's state, so it is still there after a restart. */
class GraphView extends ItemView {
  private state: GraphState | null = null;
  private unmount: (() => void) | null = null;

  constructor(
    leaf: WorkspaceLeaf,
    private readonly services: LazyServices,
  ) {
    super(leaf);
  }

  getViewType(): string {
    return GRAPH_VIEW;
  }

  getDisplayText(): string {
    return sources.title();
  }

  override getIcon(): string {
    return 'waypoints';
  }

  override getState(): Record<string, unknown> {
    return { ...this.state };
  }

  override async setState(state: GraphState | null, result: ViewStateResult): Promise<void> {
    await super.setState(state, result);
    if (!Array.isArray(state?.graph?.nodes) || !Array.isArray(state.graph.edges)) return;
    this.state = state;
    this.contentEl.addClass('csl-sources-view');
    this.app.workspace.onLayoutReady(async () => {
      const [{ mountGraph, turnOf }, services] = await Promise.all([import('./Sources'), this.services()]);
      const turn = await turnOf(services, state);
      if (this.state === state) this.unmount = mountGraph(this.contentEl, services, state, turn);
    });
  }

  override async onClose(): Promise<void> {
    this.state = null;
    this.unmount?.();
    await super.onClose();
  }
}
