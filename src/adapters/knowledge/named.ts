/** The files and missing link targets that an answer gives away, each of which must be checked for privacy. */
import type { Found, GraphAnswer } from '../../core/sources';

export interface Named {
  paths: string[];
  unresolved: string[];
}

export function namedInFound({ graph, unreadable, runnersUp = [] }: Found): Named {
  const ids = (...kinds: string[]): string[] =>
    graph.nodes.filter(({ kind }) => kinds.includes(kind)).map(({ id }) => id);
  const shared = graph.nodes.flatMap(({ why }) =>
    why.match === 'related' && why.relation === 'shared-name' ? (why.shared ?? []) : [],
  );
  return {
    paths: [...ids('note', 'pdf', 'file'), ...(unreadable?.paths ?? []), ...runnersUp],
    unresolved: [...ids('unresolved'), ...shared],
  };
}

export function namedInAnswer(answer: GraphAnswer): Named {
  if ('found' in answer) return namedInFound(answer.found);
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
