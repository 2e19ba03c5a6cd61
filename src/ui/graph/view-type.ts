import type { SourceGraph } from '../../tools/sources';

export const GRAPH_VIEW = 'consilience-sources';

/** What a graph's tab stores. That of an earlier version has only the graph. */
export interface GraphState {
  graph: SourceGraph;
  cited?: string[];
  chatId?: string;
  turnId?: string;
}
