/** How replies and calls become a turn's items. Every function returns a new list and reuses unchanged items. */
import type { BetaTextCitation } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Block } from '../model/model';
import type { BlockTime } from './events';
import type { CallView, Citation, ThreadItem, WebSearchView } from './view';

export interface ReplyView {
  id: string;
  blocks: readonly Block[];
  times: readonly BlockTime[];
}

type Items = ThreadItem[];

function toCitation(citation: BetaTextCitation, end: number): Citation {
  const quote = citation.cited_text;
  if ('url' in citation) return { end, quote, url: citation.url, title: citation.title ?? citation.url };
  return { end, quote, title: ('document_title' in citation ? citation.document_title : citation.title) ?? '' };
}

/** The API splits a paragraph at each citation, so neighbouring text blocks are one item. */
function withText(items: Items, key: string, block: Extract<Block, { type: 'text' }>, continues: boolean): Items {
  const last = items.at(-1);
  const joined = continues && last?.kind === 'text' ? last : null;
  if (!joined && block.text.trim() === '') return items;
  const text = (joined?.text ?? '') + block.text;
  const cited = (block.citations ?? []).map((citation) => toCitation(citation, text.length));
  const citations = [...(joined?.citations ?? []), ...cited];
  return [
    ...(joined ? items.slice(0, -1) : items),
    { kind: 'text', key: joined?.key ?? key, text, citations, streaming: false },
  ];
}

function withCall(items: Items, key: string, call: CallView): Items {
  const last = items.at(-1);
  const earlier = last ? callsOf(last) : [];
  if (last && earlier.length > 0 && [call, ...earlier].every(({ name }) => name === 'read')) {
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
    case 'text':
      return withText(items, key, block, reply.blocks[index - 1]?.type === 'text');
    case 'thinking':
    case 'redacted_thinking': {
      const text = block.type === 'thinking' ? block.thinking : '';
      return [...items, { kind: 'thinking', key, text, startedAt: 0, ...reply.times[index] }];
    }
    case 'tool_use': {
      const { id, name, input } = block;
      const toolset = block.toolset_name === 'computer' ? 'computer' : undefined;
      return withCall(items, key, { id, name, toolset, input, summary: '', state: 'queued' });
    }
    case 'server_tool_use': {
      const { query } = (block.input ?? {}) as { query?: unknown };
      if (block.name !== 'web_search') return items;
      return withSearch(items, key, { id: block.id, query: typeof query === 'string' ? query : '' });
    }
    case 'web_search_tool_result': {
      const { content } = block;
      const change = Array.isArray(content)
        ? { results: content.map(({ title, url }) => ({ title, url })) }
        : { results: [], error: content.error_code };
      return updateSearches(items, ({ id }) => id === block.tool_use_id, change);
    }
    default:
      return items;
  }
}

export function withReply(items: Items, reply: ReplyView): Items {
  return reply.blocks.reduce((sofar, block, index) => withBlock(sofar, reply, block, index), items);
}

export function withStreamingReply(items: Items, reply: ReplyView): Items {
  const all = withReply(items, reply);
  const last = all.at(-1);
  return last?.kind === 'text' && all.length > items.length ? all.with(-1, { ...last, streaming: true }) : all;
}

export function callsOf(item: ThreadItem): CallView[] {
  if (item.kind === 'reads') return item.calls;
  return item.kind === 'call' ? [item.call] : [];
}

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
    (sofar, { id }) => updateCall(sofar, id, () => ({ state: 'finished', outcome: { kind: 'stopped' } })),
    updateSearches(items, ({ results }) => !results, { results: [], error: 'stopped' }),
  );
}
