/** How replies and calls become a turn's items. Every function returns a new list and reuses unchanged items. */
import type { Block } from '../model/message';
import type { BlockTime } from './events';
import type { CallView, ThreadItem, WebSearchView } from './view';

export interface ReplyView {
  id: string;
  content: readonly Block[];
  times: readonly BlockTime[];
}

type Items = ThreadItem[];

/** The API splits a paragraph at each citation, so neighbouring text blocks are one item. */
function withText(items: Items, key: string, block: Extract<Block, { type: 'text' }>, continues: boolean): Items {
  const last = items.at(-1);
  const joined = continues && last?.kind === 'text' ? last : null;
  if (!joined && block.text.trim() === '') return items;
  const text = (joined?.text ?? '') + block.text;
  const cited = (block.citations ?? []).map((citation) => ({ ...citation, end: text.length }));
  const citations = [...(joined?.citations ?? []), ...cited];
  return [
    ...(joined ? items.slice(0, -1) : items),
    { kind: 'text', key: joined?.key ?? key, text, citations, streaming: false },
  ];
}

/** Whether a reply that was cut off can go on after this item. */
const isAside = (item: ThreadItem): boolean =>
  item.kind === 'thinking' || (item.kind === 'notice' && item.notice.kind !== 'retried');

/**
 * A reply that follows text, with no call or message between them, carries that text on. This moves the text to the
 * end, where it can be joined. Undefined when there is none.
 */
function withCutTextLast(items: Items): Items | undefined {
  const at = items.findLastIndex((item) => !isAside(item));
  const cut = items[at];
  if (cut?.kind !== 'text') return undefined;
  const asides = items.slice(at + 1).filter((item) => item.kind !== 'notice' || item.notice.kind !== 'truncated');
  return [...items.slice(0, at), ...asides, cut];
}

/** Tools that only look, and whose calls in a row share one chip. */
const FOLDED = ['read', 'list', 'grep', 'graph'];

function withCall(items: Items, key: string, call: CallView): Items {
  const last = items.at(-1);
  const earlier = last ? callsOf(last) : [];
  if (last && earlier[0]?.name === call.name && FOLDED.includes(call.name)) {
    return items.with(-1, { kind: 'reads', key: last.key, calls: [...earlier, call] });
  }
  return [...items, { kind: 'call', key, call }];
}

function withSearch(items: Items, key: string, search: WebSearchView): Items {
  const last = items.at(-1);
  if (last?.kind === 'web-searches') return items.with(-1, { ...last, searches: [...last.searches, search] });
  return [...items, { kind: 'web-searches', key, searches: [search] }];
}

function updateSearches(
  items: Items,
  applies: (search: WebSearchView) => boolean,
  change: Partial<WebSearchView>,
): Items {
  return items.map((item) =>
    item.kind === 'web-searches' && item.searches.some(applies)
      ? { ...item, searches: item.searches.map((search) => (applies(search) ? { ...search, ...change } : search)) }
      : item,
  );
}

function withBlock(items: Items, reply: ReplyView, block: Block, index: number): Items {
  const key = `${reply.id}:${index}`;
  switch (block.type) {
    case 'text': {
      const isFirst = reply.content.findIndex(({ type }) => type === 'text') === index;
      const resumed = isFirst ? withCutTextLast(items) : undefined;
      return withText(resumed ?? items, key, block, resumed !== undefined || reply.content[index - 1]?.type === 'text');
    }
    case 'thinking':
      return [...items, { kind: 'thinking', key, text: block.text, startedAt: 0, ...reply.times[index] }];
    case 'call': {
      const { id, name, input, toolset } = block;
      return withCall(items, key, { id, name, toolset, input, summary: '', state: 'queued' });
    }
    case 'web-search':
      return withSearch(items, key, { id: block.id, query: block.query });
    case 'web-results':
      return updateSearches(items, ({ id }) => id === block.searchId, { results: block.results, error: block.error });
    default:
      return items;
  }
}

export function withReply(items: Items, reply: ReplyView): Items {
  return reply.content.reduce((sofar, block, index) => withBlock(sofar, reply, block, index), items);
}

export function withStreamingReply(items: Items, reply: ReplyView): Items {
  const all = withReply(items, reply);
  const last = all.at(-1);
  return last?.kind === 'text' && last !== items.at(-1) ? all.with(-1, { ...last, streaming: true }) : all;
}

export function callsOf(item: ThreadItem): CallView[] {
  if (item.kind === 'reads') return item.calls;
  return item.kind === 'call' ? [item.call] : [];
}

/** What the model said after the last item that counts as a step. */
export const textAfterLast = (
  items: readonly ThreadItem[],
  isStep: (item: ThreadItem) => boolean,
): Extract<ThreadItem, { kind: 'text' }>[] =>
  items.slice(items.findLastIndex(isStep) + 1).filter((item) => item.kind === 'text');

export function updateCall(items: Items, id: string, change: (call: CallView) => Partial<CallView>): Items {
  const index = items.findLastIndex((item) => callsOf(item).some((call) => call.id === id));
  const item = items[index];
  const updated = (call: CallView): CallView => (call.id === id ? { ...call, ...change(call) } : call);
  if (item?.kind === 'reads') return items.with(index, { ...item, calls: item.calls.map(updated) });
  return item?.kind === 'call' ? items.with(index, { ...item, call: updated(item.call) }) : items;
}

/** Once a turn is over, nothing in it is still running. */
export function withWorkStopped(items: Items): Items {
  const unfinished = items.flatMap(callsOf).filter(({ state }) => state !== 'finished');
  return unfinished.reduce(
    (sofar, { id, subRun }) =>
      updateCall(sofar, id, () => ({
        state: 'finished',
        outcome: { kind: 'stopped' },
        ...(subRun && { subRun: { ...subRun, items: withWorkStopped(subRun.items) } }),
      })),
    updateSearches(items, ({ results }) => !results, { results: [], error: 'stopped' }),
  );
}

/** Whether the user's last words got an answer or a step. */
export const isAnswered = (items: ThreadItem[]): boolean =>
  items
    .slice(items.findLastIndex(({ kind }) => kind === 'steering') + 1)
    .some(({ kind }) => !['thinking', 'notice', 'learnings', 'fetched'].includes(kind));
