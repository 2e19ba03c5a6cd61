import { titleOf } from '../../paths';
import type { Passage, Relation, SourceGraph, SourceNode } from '../../tools/sources';
import { compileFilter, type NoteFilter } from '../../vault/note-filter';
import type { Found, SearchOptions } from '../search';
import type { Associations } from './associations';
import { locationOf } from './blocks';
import type { Corpus } from './corpus';
import { entitiesCalled } from './explore';
import { fuse } from './fusion';
import type { KeywordMatches } from './keyword-matches';
import { entityOf, isFile, isTag, tagEntity, unresolvedEntity, type Entity } from './link-graph';
import { bestPassages, passageAt, textFirst } from './passages';
import { resultsFor, resultsLike, type SearchRequest, type Results } from './results';
import { MIN_ASSOCIATION, type Reason } from './select-results';
import { absentWords } from './spelling';
import type { Weights } from './weights';

const DEFAULT_LIMIT = 10;
const MAX_TOPICS = 4;
const MAX_UNREADABLE = 3;

function filteredBy(filter: NoteFilter | undefined, { graph }: Corpus): ReadonlySet<string> | undefined {
  if (!filter || Object.values(filter).every((value) => value === undefined)) return undefined;
  return new Set(
    graph
      .all()
      .filter(compileFilter(filter))
      .map(({ path }) => path),
  );
}

const filesCalled = (name: string, { graph }: Corpus): string[] => entitiesCalled(name, graph).filter(isFile);

/** The error names no candidates, since only an answer is checked for names that have just turned private. */
function noteCalled(name: string, corpus: Corpus): string {
  const [path, ...others] = filesCalled(name, corpus);
  if (path === undefined) throw new Error(`No note that you may see is called "${name}".`);
  if (others.length > 0) throw new Error(`Several files are called "${name}". Give the whole path of one.`);
  return path;
}

interface Result {
  why: Reason;
  /** The note must have been loaded. */
  passages: (isLeading: boolean) => Passage[];
}

/** The most telling reason that any phrasing has for a note. A related note needs the match that led to it. */
function explain(path: string, all: readonly Results[], isShown: (path: string) => boolean): Result | undefined {
  const byWords = all.flatMap(({ reasons, matches }) => {
    const why = reasons.get(path);
    return why ? [{ why, matches }] : [];
  });
  const direct = byWords.find(({ why }) => why.match === 'direct');
  if (direct)
    return {
      why: direct.why,
      passages: (isLeading) => bestPassages(path, direct.matches, { count: isLeading ? 3 : 2, runsOn: isLeading }),
    };
  for (const { near, matches } of all) {
    const location = near.find((passage) => passage.path === path);
    if (location)
      return {
        why: { match: 'direct', terms: [], meaning: true },
        passages: () => passageAt(location, matches.corpus),
      };
  }
  for (const { why, matches } of byWords) {
    if (why.match === 'related' && isShown(why.via))
      return {
        why,
        passages: (isLeading) =>
          bestPassages(path, matches, {
            count: isLeading ? 3 : 1,
            runsOn: false,
            name: why.shared ?? titleOf(why.via),
          }),
      };
  }
  return undefined;
}

export async function search(text: string, options: SearchOptions, corpus: Corpus, weights: Weights): Promise<Found> {
  const { limit = DEFAULT_LIMIT, also = [], exclude = [] } = options;
  const like = options.like === undefined ? undefined : noteCalled(options.like, corpus);
  const excluded = new Set([...(like ? [like] : []), ...exclude.flatMap((name) => filesCalled(name, corpus))]);
  const request: SearchRequest = { corpus, weights, limit, excluded, filtered: filteredBy(options.filter, corpus) };
  const all = await Promise.all([
    like ? resultsLike(like, request, text || undefined) : resultsFor(text, request),
    ...(like && text ? [resultsLike(like, request)] : []),
    ...also.map((phrasing) => resultsFor(phrasing, request)),
  ]);
  const [{ matches, associations, phrases }] = all;
  const { query } = matches;
  const order = fuse(all.map((results) => results.order));
  const leading = order.slice(0, limit);
  const results = order
    .flatMap((path) => {
      const result = explain(path, all, (via) => leading.includes(via));
      return result ? [{ path, ...result }] : [];
    })
    .slice(0, limit);
  const reasons = new Map(results.map(({ path, why }) => [path, why]));
  await corpus.load(reasons.keys());
  const absent = absentWords(query.words, corpus);
  const hits = results.map(({ path, passages }, place) => {
    const unverified = [corpus.graph.metadata(path)?.properties.unverified]
      .flat()
      .filter((host) => typeof host === 'string');
    const best = passages(place < 3);
    return { path, passages: like ? textFirst(best, corpus) : best, ...(unverified.length > 0 && { unverified }) };
  });
  const unreadable = corpus.index
    .unreadable()
    .filter((path) => matches.allows(path))
    .sort((a, b) => matches.relevance(b) - matches.relevance(a));
  return {
    hits,
    graph: sourceGraph(hits, reasons, matches, associations),
    ...(like && { like }),
    ...(query.respelled.length > 0 && { respelled: query.respelled }),
    ...(absent.length > 0 && { absent }),
    ...(phrases?.unchecked ? { phrases: 'unchecked' } : phrases?.paths.length === 0 && { phrases: 'absent' }),
    ...(unreadable.length > 0 && {
      unreadable: { paths: unreadable.slice(0, MAX_UNREADABLE), total: unreadable.length },
    }),
  };
}

function sourceGraph(
  hits: Found['hits'],
  reasons: Map<string, Reason>,
  matches: KeywordMatches,
  associations: Associations,
): SourceGraph {
  const { graph } = matches.corpus;
  const all = new Map<Entity, Reason>([...reasons, ...topics(reasons, matches)]);
  const edges = new Map<string, SourceGraph['edges'][number]>();
  const connect = (from: Entity, to: Entity, relation: Relation): void => {
    if (!all.has(to)) return;
    const key = [from, to].sort().join('\n');
    if (!edges.has(key)) edges.set(key, { from, to: graph.describe(to).id, relation });
  };
  for (const [entity, why] of all) {
    if (why.match === 'direct') continue;
    const isMentioner = why.relation === 'mention' && !associations.mentionedBy(why.via).has(entity);
    connect(isMentioner ? entity : why.via, isMentioner ? why.via : entity, why.relation);
  }
  for (const path of reasons.keys()) {
    for (const link of graph.linksFrom(path)) connect(path, entityOf(link), link.relation);
    for (const tag of graph.topicsOf(path).filter(isTag)) connect(path, tag, 'tag');
  }
  for (const path of reasons.keys()) {
    for (const [other, { strength }] of associations.mentionedBy(path))
      if (other !== path && strength >= MIN_ASSOCIATION) connect(path, other, 'mention');
  }
  const nodes = [...all].map(([entity, why]): SourceNode => {
    const passage = hits.find(({ path }) => path === entity)?.passages[0];
    return { ...graph.describe(entity), why, ...(passage && { at: locationOf(passage) }) };
  });
  return { nodes, edges: [...edges.values()] };
}

/** The tags and unresolved links of the results that the query names, or that several results share. */
function topics(reasons: Map<string, Reason>, { corpus: { graph }, query }: KeywordMatches): [Entity, Reason][] {
  const typed = query.text.trim();
  const asked = new Set([
    unresolvedEntity(typed),
    ...typed.split(/\s+/).map((word) => tagEntity(word.replace(/^#?/, '#'))),
  ]);
  const paths = [...reasons.keys()];
  const candidates = [...new Set(paths.flatMap((path) => graph.topicsOf(path)))].flatMap((entity) => {
    if (asked.has(entity)) return [{ entity, via: '', weight: Infinity }];
    const sharers = paths.filter((path) => graph.sourcesOf(entity).has(path));
    const via = sharers.find((path) => reasons.get(path)?.match === 'direct');
    return via && sharers.length > 1 ? [{ entity, via, weight: sharers.length / graph.sourcesOf(entity).size }] : [];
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
