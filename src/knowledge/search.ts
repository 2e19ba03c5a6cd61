import { compileFilter, type NoteFilter } from '../core/note-filter';
import { titleOf } from '../core/place';
import type { Found, SearchOptions, SourceGraph, SourceNode } from '../core/sources';
import { locationOf } from './blocks';
import type { Library } from './library';
import { entityOf, hasText, isTag, tagEntity, unresolvedEntity, type Entity } from './link-graph';
import { Matches } from './matches';
import { bestPassages } from './passages';
import { holdingPhrases } from './phrases';
import { readQuery } from './query';
import { Ranking, type Ranked } from './rank';
import { MIN_TIE, Reasons, type Why } from './reasons';
import { absentWords } from './spelling';
import type { Scope } from './term-scores';
import type { Tie } from './ties';

const DEFAULT_LIMIT = 10;
const MAX_TOPICS = 4;
const MAX_UNREADABLE = 3;

function scopeOf(filter: NoteFilter | undefined, { graph }: Library): Scope | undefined {
  if (!filter || Object.values(filter).every((value) => value === undefined)) return undefined;
  return new Set(
    graph
      .all()
      .filter(compileFilter(filter))
      .map(({ path }) => path),
  );
}

export async function search(text: string, options: SearchOptions, library: Library): Promise<Found> {
  const query = await readQuery(text, library);
  const matches = new Matches(query, library, scopeOf(options.filter, library));
  const holding = query.phrases.length > 0 ? await holdingPhrases(matches) : undefined;
  const required = holding?.paths;
  const ranking = new Ranking(matches, required);
  const ranked = await ranking.rank();
  const reasons = await new Reasons(matches, ranking, ranked, required).choose(options.limit ?? DEFAULT_LIMIT);
  const absent = absentWords(query.words, library);
  const missing = (options.atLeast ?? 0) - reasons.size;
  const hits = [...reasons].map(([path, why], place) => {
    const passages =
      why.match === 'direct'
        ? bestPassages(path, matches, place < 3 ? 3 : 2)
        : bestPassages(path, matches, place < 3 ? 3 : 1, why.shared ?? titleOf(why.via));
    const unverified = [library.graph.facts(path)?.properties.unverified]
      .flat()
      .filter((host) => typeof host === 'string');
    return { path, passages, ...(unverified.length > 0 && { unverified }) };
  });
  const unreadable = library.index
    .unreadable()
    .filter((path) => matches.allows(path))
    .sort((a, b) => matches.lexical(b) - matches.lexical(a));
  return {
    hits,
    graph: sourceGraph(hits, reasons, matches, ranking),
    ...(query.respelled.length > 0 && { respelled: query.respelled }),
    ...(absent.length > 0 && { absent }),
    ...(missing > 0 && { runnersUp: runnersUp(missing, ranked, reasons, matches) }),
    ...(holding?.unchecked ? { phrases: 'unchecked' } : required?.length === 0 && { phrases: 'absent' }),
    ...(unreadable.length > 0 && {
      unreadable: { paths: unreadable.slice(0, MAX_UNREADABLE), total: unreadable.length },
    }),
  };
}

/** The rest of the ranking, then notes that have nothing to do with the query, the most linked to first. */
function runnersUp(count: number, ranked: readonly Ranked[], given: Map<string, Why>, matches: Matches): string[] {
  const { graph } = matches.library;
  const isNew = (path: string): boolean => !given.has(path) && matches.allows(path);
  const next = new Set([...ranked.map(({ path }) => path), ...matches.ranked].filter(isNew));
  const others = next.size < count ? graph.all().filter(({ path }) => hasText(path) && isNew(path)) : [];
  const byLinks = others
    .map(({ path }) => ({ path, links: graph.sourcesOf(path).size }))
    .sort((a, b) => b.links - a.links || (a.path < b.path ? -1 : 1));
  return [...new Set([...next, ...byLinks.slice(0, count).map(({ path }) => path)])].slice(0, count);
}

function sourceGraph(hits: Found['hits'], reasons: Map<string, Why>, matches: Matches, ranking: Ranking): SourceGraph {
  const { graph } = matches.library;
  const all = new Map<Entity, Why>([...reasons, ...topics(reasons, matches)]);
  const edges = new Map<string, SourceGraph['edges'][number]>();
  const connect = (from: Entity, to: Entity, relation: Tie['relation']): void => {
    if (!all.has(to)) return;
    const key = [from, to].sort().join('\n');
    if (!edges.has(key)) edges.set(key, { from, to: graph.describe(to).id, relation });
  };
  for (const [entity, why] of all) {
    if (why.match === 'direct') continue;
    const isMentioner = why.relation === 'mention' && !ranking.tiesFrom(why.via).get(entity)?.outward;
    connect(isMentioner ? entity : why.via, isMentioner ? why.via : entity, why.relation);
  }
  for (const path of reasons.keys()) {
    for (const link of graph.linksFrom(path)) connect(path, entityOf(link), link.relation);
    for (const tag of graph.topicsOf(path).filter(isTag)) connect(path, tag, 'tag');
  }
  for (const path of reasons.keys()) {
    for (const [other, tie] of ranking.tiesFrom(path)) {
      if (tie.relation === 'mention' && tie.outward >= MIN_TIE) connect(path, other, 'mention');
    }
  }
  const nodes = [...all].map(([entity, why]): SourceNode => {
    const passage = hits.find(({ path }) => path === entity)?.passages[0];
    return { ...graph.describe(entity), why, ...(passage && { at: locationOf(passage) }) };
  });
  return { nodes, edges: [...edges.values()] };
}

/** The tags and unresolved links of the results that the query names, or that several results share. */
function topics(reasons: Map<string, Why>, { library: { graph }, query }: Matches): [Entity, Why][] {
  const typed = query.text.trim();
  const asked = new Set([
    unresolvedEntity(typed),
    ...typed.split(/\s+/).map((word) => tagEntity(word.replace(/^#?/, '#'))),
  ]);
  const paths = [...reasons.keys()];
  const candidates = [...new Set(paths.flatMap((path) => graph.topicsOf(path)))].flatMap((entity) => {
    if (asked.has(entity)) return [{ entity, via: '', weight: Infinity }];
    const holders = paths.filter((path) => graph.sourcesOf(entity).has(path));
    const via = holders.find((path) => reasons.get(path)?.match === 'direct');
    return via && holders.length > 1 ? [{ entity, via, weight: holders.length / graph.sourcesOf(entity).size }] : [];
  });
  return candidates
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_TOPICS)
    .map(({ entity, via }) => [
      entity,
      via
        ? { match: 'related', via, relation: graph.linkBetween(via, entity)?.relation ?? 'tag' }
        : { match: 'direct', terms: [graph.describe(entity).id] },
    ]);
}
