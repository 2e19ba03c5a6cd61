import { meaningText } from '../../i18n/meaning';
import { relations, sources } from '../../i18n/sources';
import type { SourceGraph, SourceNode } from '../../tools/sources';

/** Why a node was given to the model. */
export function describeReason({ why }: SourceNode, graph: SourceGraph): string {
  if (why.match === 'related') {
    const via = graph.nodes.find(({ id }) => id === why.via)?.label ?? why.via;
    return why.shared ? sources.shares({ name: why.shared, via }) : relations[why.relation]({ via });
  }
  if (why.meaning) return meaningText.found();
  const terms = why.terms.slice(0, 6).map((term) => sources.term({ term }));
  return terms.length > 0 ? sources.matches({ terms: terms.join(sources.termSeparator()) }) : sources.matchesFilter();
}
