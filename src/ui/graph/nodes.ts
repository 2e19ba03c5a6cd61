import { isEntity, type SourceGraph, type SourceNode } from '../../tools/sources';

/** The graph with each namesake labelled by as many of its folders as tell it from the others. */
export function withDistinctLabels(graph: SourceGraph): SourceGraph {
  const labelAt = ({ id, label }: SourceNode, depth: number): string =>
    [...id.split('/').slice(-1 - depth, -1), label].join('/');
  const nodes = graph.nodes.map((node) => {
    const namesakes = graph.nodes.filter((other) => other !== node && other.label === node.label);
    if (namesakes.length === 0 || isEntity(node)) return node;
    let depth = 1;
    while (
      depth < node.id.split('/').length &&
      namesakes.some((other) => labelAt(other, depth) === labelAt(node, depth))
    )
      depth++;
    return { ...node, label: labelAt(node, depth) };
  });
  return { ...graph, nodes };
}

/** The ids from a node back to the direct match that brought it in. */
export function pathTo(nodes: readonly SourceNode[], id: string | undefined): string[] {
  const path: string[] = [];
  for (let next = id; next !== undefined && !path.includes(next);) {
    const node = nodes.find((each) => each.id === next);
    if (node) path.push(node.id);
    next = node?.why.match === 'related' ? node.why.via : undefined;
  }
  return path;
}
