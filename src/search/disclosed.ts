/** The files and missing link targets that an answer gives away, each of which must be checked for privacy. */
import type { Found, GraphAnswer } from './search';

export interface Disclosed {
  paths: string[];
  unresolved: string[];
}

export function disclosedByFound({ graph, unreadable, like }: Found): Disclosed {
  const ids = (...kinds: string[]): string[] =>
    graph.nodes.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
  const shared = graph.nodes.flatMap(({ why }) =>
    why.match === 'related' && why.relation === 'shared-name' ? (why.shared ?? []) : [],
  );
  return {
    paths: [...ids('note', 'pdf', 'file'), ...(unreadable?.paths ?? []), ...(like ? [like] : [])],
    unresolved: [...ids('unresolved'), ...shared],
  };
}

export function disclosedByAnswer(answer: GraphAnswer): Disclosed {
  if ('found' in answer) return disclosedByFound(answer.found);
  if ('pairs' in answer) return { paths: answer.pairs.flatMap(({ from, to }) => [from.path, to]), unresolved: [] };
  if (answer.kind !== 'broken-links')
    return { paths: 'paths' in answer ? answer.paths : answer.candidates, unresolved: [] };
  return {
    paths: answer.links.flatMap(({ name, subpath, from }) => [
      ...(subpath ? [name] : []),
      ...from.map(({ path }) => path),
    ]),
    unresolved: answer.links.flatMap(({ name, subpath }) => (subpath ? [] : [name])),
  };
}
