import { parseWikiLink, splitTarget } from '../../markdown/link-syntax';
import { foldPath } from '../../paths';
import { getOrSet } from '../../platform/collections';
import type { SourceGraph, SourceNode } from '../../tools/sources';
import { compileFilter } from '../../vault/note-filter';
import type { Found, GraphAnswer, GraphQuestion } from '../search';
import { locationOf } from './blocks';
import type { Corpus } from './corpus';
import { contextOf, linkedFrom, mentionsAround, otherEnd, tagsOf, writtenEdge, type Edge } from './edges';
import { KeywordMatches } from './keyword-matches';
import { isFile, namesOf, tagEntity, unresolvedEntity, type Entity, type LinkGraph } from './link-graph';
import { parseQuery } from './query';
import { brokenLinks, orphans, pairReport, type BrokenSubpath } from './reports';

const NEIGHBOURS_PER_PAGE = 40;
const MAX_CANDIDATES = 10;

export async function explore(
  question: GraphQuestion,
  subpaths: readonly BrokenSubpath[],
  corpus: Corpus,
): Promise<GraphAnswer> {
  const { graph } = corpus;
  if (!('entity' in question)) {
    const inFolder = graph
      .all()
      .filter(compileFilter({ folder: question.folder }))
      .map(({ path }) => path)
      .sort();
    const { kind, offset } = question;
    if (kind === 'duplicates' || kind === 'missing-links') return pairReport(kind, inFolder, offset, corpus);
    return kind === 'orphans' ? orphans(inFolder, offset, graph) : brokenLinks(inFolder, subpaths, offset, graph);
  }
  const entity = await resolve(question.entity, corpus);
  if (typeof entity !== 'string') return entity;
  if (question.kind === 'neighbours') return neighbours(entity, question.offset, corpus);
  const to = await resolve(question.to, corpus);
  return typeof to === 'string' ? connection(entity, to, corpus) : to;
}

/** What a name can mean, in the order that Obsidian would try: a path, a file's name, an alias, then the rest. */
export function entitiesCalled(name: string, graph: LinkGraph): Entity[] {
  const text = parseWikiLink(name.trim())?.target ?? name.trim();
  if (graph.has(text) && isFile(text)) return [text];
  // A first `#` starts a tag, not a subpath.
  const bare = (text.charAt(0) + splitTarget(text.slice(1)).path).replace(/^\.?\//, '');
  const wanted = foldPath(bare);
  const files = graph.all().map((metadata) => ({ metadata, path: `/${foldPath(metadata.path)}` }));
  const meanings: ((file: (typeof files)[number]) => boolean)[] = [
    ({ path }) => path === `/${wanted}` || path === `/${wanted}.md`,
    ({ path }) => path.endsWith(`/${wanted}`) || path.endsWith(`/${wanted}.md`),
    ({ metadata }) => namesOf(metadata).some((alias) => foldPath(alias) === wanted),
  ];
  for (const means of text.startsWith('#') ? [] : meanings) {
    const found = files.filter(means);
    if (found.length > 0) return found.map(({ metadata }) => metadata.path);
  }
  const topics = [unresolvedEntity(bare.replace(/\.md$/i, '')), tagEntity(bare.replace(/^#?/, '#'))];
  return topics.filter((entity) => graph.membersOf(entity).length > 0).slice(0, 1);
}

async function resolve(name: string, corpus: Corpus): Promise<Entity | GraphAnswer> {
  const [entity, ...others] = entitiesCalled(name, corpus.graph);
  if (entity !== undefined && others.length === 0) return entity;
  const candidates = entity ? [entity, ...others] : new KeywordMatches(await parseQuery(name, corpus), corpus).ranked;
  return { kind: entity ? 'ambiguous' : 'unknown', entity: name, candidates: candidates.slice(0, MAX_CANDIDATES) };
}

/** The first edge each way, since a link and its backlink stand in different notes. A written one comes first. */
function edgesBetween(one: Entity, other: Entity, mentions: readonly Edge[], graph: LinkGraph): Edge[] {
  const firstEdge = (from: Entity, to: Entity): Edge | undefined =>
    writtenEdge(from, to, graph) ?? mentions.find((edge) => edge.from === from && edge.to === to);
  return [firstEdge(one, other), firstEdge(other, one)]
    .filter((edge) => edge !== undefined)
    .sort((a, b) => Number(a.relation === 'mention') - Number(b.relation === 'mention'));
}

async function neighbours(entity: Entity, offset: number, corpus: Corpus): Promise<GraphAnswer> {
  const { graph } = corpus;
  const { mentions, isCut } = await mentionsAround(entity, corpus);
  const written = [...linkedFrom(entity, graph), ...tagsOf(entity, graph), ...graph.membersOf(entity)];
  const others = [...new Set([...written, ...mentions.map((edge) => otherEnd(edge, entity))])].filter(
    (other) => other !== entity,
  );
  const page = others.slice(offset, offset + NEIGHBOURS_PER_PAGE);
  const edges = page.flatMap((other) => edgesBetween(entity, other, mentions, graph));
  const nodes = page.map((other) => related(other, entity, edges, graph));
  return {
    kind: 'neighbours',
    found: await present([direct(entity, graph), ...nodes], edges, corpus),
    total: others.length,
    isCut,
  };
}

/** Links say most, so a connection by links alone is preferred to a shorter one through a tag or a mention. */
async function connection(start: Entity, end: Entity, corpus: Corpus): Promise<GraphAnswer> {
  const { graph } = corpus;
  const linked = (entity: Entity): Entity[] => [
    ...linkedFrom(entity, graph),
    ...(entity === start ? graph.membersOf(entity) : graph.sourcesOf(entity)),
  ];
  let route = shortestPath(start, end, linked);
  const around = route ? [] : [await mentionsAround(start, corpus), await mentionsAround(end, corpus)];
  const mentions = around.flatMap((each) => each.mentions);
  const mentioned = new Map<Entity, Entity[]>();
  for (const edge of mentions) {
    for (const side of [edge.from, edge.to]) getOrSet(mentioned, side, () => []).push(otherEnd(edge, side));
  }
  route ??= shortestPath(start, end, (entity) => [
    ...linked(entity),
    ...tagsOf(entity, graph),
    ...(mentioned.get(entity) ?? []),
  ]);
  const stops = route ?? [];
  const edges = stops
    .slice(1)
    .flatMap((next, at) => edgesBetween(stops[at] ?? start, next, mentions, graph).slice(0, 1));
  const nodes = stops.map((entity, at) =>
    entity === start || entity === end
      ? direct(entity, graph)
      : related(entity, stops[at - 1] ?? start, edges.slice(at - 1, at), graph),
  );
  return { kind: 'connection', found: await present(nodes, edges, corpus), isCut: around.some(({ isCut }) => isCut) };
}

/** Breadth-first search. The result includes both ends. */
function shortestPath(start: Entity, end: Entity, nextTo: (entity: Entity) => Entity[]): Entity[] | undefined {
  // A map is iterated in the order of insertion, also of what is inserted meanwhile, so it is the queue as well.
  const reachedFrom = new Map<Entity, Entity | undefined>([[start, undefined]]);
  for (const entity of reachedFrom.keys()) {
    if (reachedFrom.has(end)) break;
    for (const next of nextTo(entity)) if (!reachedFrom.has(next)) reachedFrom.set(next, entity);
  }
  if (!reachedFrom.has(end)) return undefined;
  const route: Entity[] = [];
  for (let at: Entity | undefined = end; at !== undefined; at = reachedFrom.get(at)) route.push(at);
  return route.reverse();
}

function direct(entity: Entity, graph: LinkGraph): SourceNode {
  const node = graph.describe(entity);
  return { ...node, why: { match: 'direct', terms: [node.label] } };
}

function related(entity: Entity, via: Entity, edges: readonly Edge[], graph: LinkGraph): SourceNode {
  const edge = edges.find((candidate) => otherEnd(candidate, via) === entity);
  const isBacklink = edge?.from === entity && edge.relation !== 'tag' && edge.relation !== 'mention';
  const relation = isBacklink ? 'backlink' : (edge?.relation ?? 'link');
  return { ...graph.describe(entity), why: { match: 'related', via: graph.describe(via).id, relation } };
}

async function present(nodes: SourceNode[], edges: readonly Edge[], corpus: Corpus): Promise<Found> {
  await corpus.load(edges.filter(({ relation }) => relation !== 'tag').map(({ from }) => from));
  const contexts = new Map(
    edges.flatMap((edge) => contextOf(edge, corpus) ?? []).map((passage) => [JSON.stringify(passage), passage]),
  );
  const hits = nodes
    .map(({ id }) => ({ path: id, passages: [...contexts.values()].filter(({ path }) => path === id) }))
    .filter(({ passages }) => passages.length > 0);
  const graph: SourceGraph = {
    nodes: nodes.map((node) => {
      const passage = hits.find(({ path }) => path === node.id)?.passages[0];
      return { ...node, ...(passage && { at: locationOf(passage) }) };
    }),
    edges: edges.map(({ from, to, relation }) => ({ from, to: corpus.graph.describe(to).id, relation })),
  };
  return { hits, graph };
}
