/** Where the text of a tool's output came from. */
import { isEntity } from '../tools/sources';
import type { ToolOutput } from '../tools/tool';

export const sourcesOf = ({ saw = [], sources = [], graph }: ToolOutput): string[] => [
  ...saw.map(({ path }) => path),
  ...sources,
  ...(graph?.nodes ?? []).flatMap((node) => (isEntity(node) ? [] : node.id)),
];

/** The lines that our tools wrote themselves, as opposed to the text of a note or a page. */
export function ownLines({ content, passages, saw, sources, web, privacy }: ToolOutput): string[] {
  const [first] = content;
  if (first?.type !== 'text' || web || privacy || sources || (saw?.length && !passages)) return [];
  const edges = [0, ...(passages ?? []).flatMap(({ span }) => span), first.text.length];
  return edges.flatMap((edge, at) => (at % 2 === 0 ? first.text.slice(edge, edges[at + 1]).split('\n') : []));
}

/** The files that a call's input names. An error can quote them. */
export function pathsInInput(input: unknown): string[] {
  const { path, paths } = (input ?? {}) as Record<string, unknown>;
  return [path, paths]
    .flat()
    .filter((each): each is string => typeof each === 'string' && /^[^\0]{1,1024}$/.test(each));
}
