import { documentKind } from '../../media/media';
import { numberLines } from '../../text/numbered-lines';
import type { Location, Passage, Relation, SourceGraph, SourceNode } from '../../tools/sources';
import { textOutput, type ToolOutput } from '../../tools/tool';
import type { Found, IndexProgress } from '../search';

type Edge = SourceGraph['edges'][number];

/** Each relation as said of the file that it starts from, and of its other end. */
const VERBS: Record<Relation, [forward: string, backward: string]> = {
  link: ['links to', 'linked from'],
  backlink: ['is linked from', 'links to'],
  embed: ['embeds', 'embedded in'],
  property: ['has a property linking to', 'linked in a property of'],
  canvas: ['holds', 'placed on'],
  tag: ['is tagged', 'a tag of'],
  mention: ['mentions', 'mentioned in'],
  'shared-name': ['shares a name with', 'shares a name with'],
};

export function citation({ path, subpath, lines }: Location): string {
  // A document's lines are ours, so the user could not find them in it.
  if (!lines || (subpath && documentKind(path))) return `[[${path}${subpath ?? ''}]]`;
  return `[[${path}#L${lines[0]}${lines[1] > lines[0] ? `-L${lines[1]}` : ''}]]`;
}

export const partialNotice = (partial: IndexProgress | undefined): string[] =>
  partial
    ? [
        `The index is still being built (${partial.indexed} of ${partial.total} files), so this may be incomplete. ` +
          'Say so if you rely on it, or ask again shortly.',
      ]
    : [];

const nameOf = ({ id, kind }: Pick<SourceNode, 'id' | 'kind'>): string => (kind === 'tag' ? id : `[[${id}]]`);

/** The edge that a related node's reason tells of. */
const edgeBehind = ({ id, why }: SourceNode, edges: readonly Edge[]): Edge | undefined =>
  edges.find(({ from, to }) => why.match === 'related' && [from, to].includes(id) && [from, to].includes(why.via));

function reason(node: SourceNode, { nodes, edges }: SourceGraph): string {
  const { id, why } = node;
  if (why.match === 'direct' && why.meaning) return 'direct match: by meaning';
  if (why.match === 'direct') return why.terms.length > 0 ? `direct match: ${why.terms.join(', ')}` : 'direct match';
  const via = nameOf(nodes.find((other) => other.id === why.via) ?? { id: why.via, kind: 'note' });
  if (why.shared)
    return `related: shares ${why.relation === 'tag' ? why.shared : `the name "${why.shared}"`} with ${via}`;
  const edge = edgeBehind(node, edges);
  return `related: ${VERBS[edge?.relation ?? why.relation][edge?.from === id ? 0 : 1]} ${via}`;
}

/** The edges that no reason has told of, one line for each file. */
function otherRelations({ nodes, edges }: SourceGraph): string[] {
  const told = new Set(nodes.map((node) => edgeBehind(node, edges)));
  const others = edges.filter((edge) => !told.has(edge));
  const numberOf = (id: string): number => nodes.findIndex((node) => node.id === id) + 1;
  return nodes.flatMap(({ id }, place) => {
    const own = others.filter(({ from }) => from === id);
    const clauses = [...new Set(own.map(({ relation }) => relation))].map((relation) => {
      const ends = own.filter((edge) => edge.relation === relation).map(({ to }) => numberOf(to));
      return `${VERBS[relation][0]} ${ends.sort((a, b) => a - b).join(', ')}`;
    });
    return clauses.length > 0 ? [`- ${place + 1} ${clauses.join('; ')}`] : [];
  });
}

/** Every node and edge of the graph is in the text, and the reverse, so the picture shows what the model was given. */
export function foundOutput(found: Found, opening: string[], closing: string[] = []): ToolOutput {
  const { nodes } = found.graph;
  const passages: NonNullable<ToolOutput['passages']> = [];
  let text = opening.join('\n');
  const quote = ({ text: words, ...location }: Passage): void => {
    const { subpath, lines } = location;
    text += `\n${citation(location)}${lines && subpath ? ` (${subpath})` : ''}\n`;
    const start = text.length;
    text += lines ? numberLines(words, lines[0]) : words.replace(/^/gm, '\t');
    passages.push({ ...location, span: [start, text.length] });
  };
  for (const [place, node] of nodes.entries()) {
    const hit = found.hits.find(({ path }) => path === node.id);
    const absent = node.kind === 'unresolved' ? ' (no such note exists)' : '';
    text += `\n\n${place + 1}. ${nameOf(node)}${absent} - ${reason(node, found.graph)}`;
    if (hit?.unverified) text += `\nUnverified: saved after reading ${hit.unverified.join(', ')}.`;
    if (hit?.sourceChanged) text += '\nDoubtful: its source has changed since. Read that before relying on it.';
    hit?.passages.forEach(quote);
  }
  const relations = otherRelations(found.graph);
  if (relations.length > 0) text += `\n\nOther relations, by the numbers above:\n${relations.join('\n')}`;
  if (closing.length > 0) text += `\n\n${closing.join('\n')}`;
  const saw = found.hits.filter((hit) => hit.passages.length > 0).map(({ path }) => ({ path }));
  return textOutput(text, nodes.length > 0 ? { saw, passages, graph: found.graph } : {});
}
