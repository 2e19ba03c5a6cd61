import { ItemView, type Plugin, type ViewStateResult, type WorkspaceLeaf } from 'obsidian';
import { sources } from '../../i18n/sources';
import type { SourceGraph } from '../../tools/sources';
import { HOVER_SOURCE } from '../markdown/hover';
import type { LazyServices } from '../services';
import { unloading } from './unloading';
import { GRAPH_VIEW } from './view-type';

export function registerGraph(plugin: Plugin, services: LazyServices): void {
  plugin.register(() => unloading.emit());
  plugin.registerView(GRAPH_VIEW, (leaf) => new GraphView(leaf, services));
  plugin.registerHoverLinkSource(HOVER_SOURCE, { display: plugin.manifest.name, defaultMod: false });
}

/** A source graph in a tab. The graph is the tab's state, so it is still there after a restart. */
class GraphView extends ItemView {
  private graph: SourceGraph | null = null;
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
    return { graph: this.graph };
  }

  override async setState(state: { graph?: SourceGraph } | null, result: ViewStateResult): Promise<void> {
    await super.setState(state, result);
    const graph = state?.graph;
    if (!graph || !Array.isArray(graph.nodes) || !Array.isArray(graph.edges)) return;
    this.graph = graph;
    this.contentEl.addClass('csl-sources-view');
    this.app.workspace.onLayoutReady(async () => {
      const [{ mountGraph }, services] = await Promise.all([import('./Sources'), this.services()]);
      if (this.graph === graph) this.unmount = mountGraph(this.contentEl, services, graph);
    });
  }

  override async onClose(): Promise<void> {
    this.graph = null;
    this.unmount?.();
    await super.onClose();
  }
}
