/** The relations of one entity, and the lines that make them. */
import { withoutBreaks, wordsOf } from '../../text/words';
import type { Passage, Relation } from '../../tools/sources';
import { mentionsIn } from './associations';
import { locationOf, passageOf, type Block } from './blocks';
import type { Corpus } from './corpus';
import { entityOf, isTag, namesOf, type Entity, type LinkGraph } from './link-graph';
import { proseOf } from './sentences';

/** `from` is always a file, whose text holds the relation. */
export interface Edge {
  from: string;
  to: Entity;
  relation: Relation;
  line?: number;
  /** For a mention: the block that holds it, and its first word. */
  mention?: { block: Block; word: string };
}

/** Of the notes that hold all the words of a name, this many are read to see whether they mention it. */
const MAX_READ_FOR_MENTIONS = 200;
const MAX_CONTEXT_LENGTH = 300;

export const otherEnd = (edge: Edge, end: Entity): Entity => (edge.from === end ? edge.to : edge.from);

/** The first link that leads from one to the other, or the tag that it carries. */
export function writtenEdge(from: Entity, to: Entity, graph: LinkGraph): Edge | undefined {
  if (isTag(to)) {
    const isCarried = graph.topicsOf(from).some((topic) => `${topic}/`.startsWith(`${to}/`));
    return isCarried ? { from, to, relation: 'tag' } : undefined;
  }
  const link = graph.sourcesOf(to).has(from) ? graph.linkBetween(from, to) : undefined;
  return link && { from, to, relation: link.relation, line: link.line };
}

export const linkedFrom = (entity: Entity, graph: LinkGraph): Entity[] => graph.linksFrom(entity).map(entityOf);

export const tagsOf = (entity: Entity, graph: LinkGraph): Entity[] => graph.topicsOf(entity).filter(isTag);

/** The note must have been loaded. */
function mentionsOut(from: string, corpus: Corpus): Edge[] {
  return corpus.blocksOf(from).flatMap((block) =>
    mentionsIn(from, proseOf(block), corpus)
      .filter(({ paths }) => !paths.includes(from))
      .flatMap(({ paths, words }) => {
        const word = words[0]?.script === 'spaced' ? words[0].text : words.map(({ text }) => text).join('');
        return paths.map((to): Edge => ({ from, to, relation: 'mention', mention: { block, word } }));
      }),
  );
}

/** With `isCut`, too many notes hold the name's words to read them all. */
export async function mentionsAround(entity: Entity, corpus: Corpus): Promise<{ mentions: Edge[]; isCut: boolean }> {
  const metadata = corpus.graph.metadata(entity);
  if (!metadata) return { mentions: [], isCut: false };
  const linking = corpus.graph.sourcesOf(entity);
  const possible = namesOf(metadata)
    .flatMap((name) => corpus.index.pathsWithAll(withoutBreaks(wordsOf(name)).map(({ term }) => term)))
    .filter((path) => path !== entity && !linking.has(path));
  const sources = [...new Set(possible)].slice(0, MAX_READ_FOR_MENTIONS);
  await corpus.load([entity, ...sources]);
  const inward = sources.flatMap((path) => mentionsOut(path, corpus).filter(({ to }) => to === entity));
  return { mentions: [...mentionsOut(entity, corpus), ...inward], isCut: new Set(possible).size > sources.length };
}

/** The line that makes a relation, cut down to the part around the name when it is long. */
export function contextOf({ from, to, line, relation, mention }: Edge, corpus: Corpus): Passage | undefined {
  const name = mention?.word ?? corpus.graph.describe(to).label.toLowerCase();
  const blocks = corpus
    .blocksOf(from)
    .filter(({ lines, role }) =>
      line ? lines && lines[0] <= line && line <= lines[1] : relation === 'property' && role === 'properties',
    );
  const block = mention?.block ?? blocks.find(({ text }) => text.toLowerCase().includes(name)) ?? blocks[0];
  if (!block) return undefined;
  const rows = block.text.split('\n');
  const row = line && block.lines ? line - block.lines[0] : rows.findIndex((text) => text.toLowerCase().includes(name));
  const text = rows[row];
  if (text === undefined) return passageOf(block);
  const start = Math.max(0, text.toLowerCase().indexOf(name) - MAX_CONTEXT_LENGTH / 2);
  const cut = text.slice(start, start + MAX_CONTEXT_LENGTH).toWellFormed();
  const number = block.lines && block.lines[0] + row;
  return {
    ...locationOf(block),
    ...(number && { lines: [number, number] }),
    text: `${start > 0 ? '…' : ''}${cut}${start + cut.length < text.length ? '…' : ''}`,
  };
}
