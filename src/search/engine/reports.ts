/** The reports of broken links, orphans and pairs of notes. */
import { extensionOf } from '../../paths';
import type { BrokenLink, GraphAnswer } from '../search';
import type { Corpus } from './corpus';
import { duplicates } from './duplicates';
import { entityOf, isTemplate, type LinkGraph } from './link-graph';
import { missingLinks } from './missing-links';

/** A link to a file that is there, but lacks the heading or block that the link names. */
export interface BrokenSubpath {
  from: string;
  to: string;
  subpath: string;
  line?: number;
}

const ITEMS_PER_PAGE = 100;
const PAIRS_PER_PAGE = 40;
const MAX_SOURCES_SHOWN = 5;

export function brokenLinks(
  paths: readonly string[],
  subpaths: readonly BrokenSubpath[],
  offset: number,
  graph: LinkGraph,
): GraphAnswer {
  const broken = new Map<string, BrokenLink>();
  const add = (name: string, subpath: string | undefined, path: string, line: number | undefined): void => {
    const key = `${name}\n${subpath ?? ''}`;
    const link = broken.get(key) ?? { name, ...(subpath && { subpath }), from: [], count: 0 };
    broken.set(key, link);
    if (++link.count <= MAX_SOURCES_SHOWN) link.from.push({ path, ...(line && { lines: [line, line] }) });
  };
  for (const path of paths) {
    for (const link of graph.linksFrom(path))
      if (link.unresolved) add(graph.describe(entityOf(link)).id, undefined, path, link.line);
  }
  const wanted = new Set(paths);
  for (const { from, to, subpath, line } of subpaths)
    if (wanted.has(from) && graph.has(to)) add(to, subpath, from, line);
  const links = [...broken.values()].sort((a, b) => b.count - a.count).slice(offset, offset + ITEMS_PER_PAGE);
  return { kind: 'broken-links', links, total: broken.size };
}

/** A note that links to a private note is not an orphan. */
export function orphans(paths: readonly string[], offset: number, graph: LinkGraph): GraphAnswer {
  const isOrphan = (path: string): boolean =>
    [...graph.sourcesOf(path)].every((source) => source === path) &&
    (graph.metadata(path)?.links ?? []).every(({ target, unresolved }) => unresolved ?? target === path);
  const all = paths.filter((path) => extensionOf(path) === 'md' && isOrphan(path));
  return { kind: 'orphans', paths: all.slice(offset, offset + ITEMS_PER_PAGE), total: all.length };
}

export async function pairReport(
  kind: 'duplicates' | 'missing-links',
  paths: readonly string[],
  offset: number,
  corpus: Corpus,
): Promise<GraphAnswer> {
  const notes = paths.filter((path) => extensionOf(path) === 'md' && !isTemplate(path));
  const { pairs, isCut } = await (kind === 'duplicates' ? duplicates : missingLinks)(notes, corpus);
  return { kind, pairs: pairs.slice(offset, offset + PAIRS_PER_PAGE), total: pairs.length, isCut };
}
