import type { Plugin } from 'obsidian';
import { sources } from '../../i18n/sources';
import { isRecord } from '../../platform/is-record';
import { registerLazyView } from '../base/views';
import { HOVER_SOURCE } from '../markdown/hover';
import type { LazyServices } from '../services';
import { unloading } from './unloading';
import { GRAPH_VIEW, type GraphState } from './view-type';

export function registerGraph(plugin: Plugin, services: LazyServices): void {
  plugin.register(() => unloading.emit());
  // The graph is the tab's state, so it is still there after a restart.
  registerLazyView(plugin, services, {
    type: GRAPH_VIEW,
    icon: 'waypoints',
    class: 'csl-sources-view',
    title: () => sources.title(),
    isState: (state): state is GraphState =>
      isRecord(state) && isRecord(state.graph) && Array.isArray(state.graph.nodes) && Array.isArray(state.graph.edges),
    load: async (state) => (await import('./Sources')).loadGraphTab(await services(), state),
  });
  plugin.registerHoverLinkSource(HOVER_SOURCE, { display: plugin.manifest.name, defaultMod: false });
}
