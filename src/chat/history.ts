/** Queries over a chat's events. */
import type { Change } from '../diff/changes';
import type { Block } from '../model/message';
import type { FileSeen, ToolOutput } from '../tools/tool';
import { type Restored, type UndoState, isStillApplied, undoStates } from '../undo/undo-state';
import { holdsAddress } from '../web/address';
import { type ChatEvent, currentTurn, eventsOf, indexOfTurn, isFileEvent, since, withSubRuns } from './events';

/** A sub-run's too: the model can quote and cite them through its findings. */
export function outputsOf(event: ChatEvent): ToolOutput[] {
  if (event.type === 'sub-run') return outputsOf(event.event);
  if (event.type === 'briefed') return event.parts;
  return event.type === 'tool-finished' ? [event.output] : [];
}

function hostsIn(block: Block): string[] {
  if (block.type !== 'web-results') return [];
  return block.results.map(({ url }) => (URL.canParse(url) ? new URL(url).host : 'web search'));
}

/** Where the web content in these events came from; empty when there is none. */
export function webSources(events: readonly ChatEvent[]): string[] {
  const sources = withSubRuns(events).flatMap((event) =>
    event.type === 'assistant-message'
      ? event.content.flatMap(hostsIn)
      : outputsOf(event).flatMap(({ web }) => (web?.length === 0 ? ['web'] : (web ?? []))),
  );
  return [...new Set(sources)];
}

/** Most recent last. */
export function pathsSeen(events: readonly ChatEvent[]): string[] {
  const paths = events.flatMap(outputsOf).flatMap(({ saw = [] }) => saw.map(({ path }) => path));
  return [...new Set(paths.reverse())].reverse();
}

/** Newest first, following the file back through its recorded moves. */
function readsOf(events: readonly ChatEvent[], path: string): FileSeen[] {
  const reads: FileSeen[] = [];
  let name = path;
  for (const event of events.toReversed()) {
    // The model that would edit the file has not seen what a sub-run read.
    if (event.type === 'sub-run') continue;
    const seen = outputsOf(event).flatMap(({ saw = [] }) => saw);
    reads.push(...seen.filter((file) => file.path === name && file.version !== undefined).reverse());
    name = changesIn([event]).find((change) => change.path === name && change.from !== undefined)?.from ?? name;
  }
  return reads;
}

export const versionSeen = (events: readonly ChatEvent[], path: string): string | undefined =>
  readsOf(events, path)[0]?.version;

/** In one piece, or in parts that leave no gap. */
export function sawWhole(events: readonly ChatEvent[], path: string): boolean {
  const all = readsOf(events, path);
  const reads = all.filter(({ version }) => version === all[0]?.version);
  if (reads.some(({ part }) => !part)) return true;
  const ranges = reads.flatMap(({ stretch }) => stretch ?? []).sort((a, b) => a.start - b.start);
  const reached = ranges.reduce((at, { start, end }) => (start <= at ? Math.max(at, end) : at), 0);
  return reached === ranges[0]?.total;
}

export const holdsCall = (events: readonly ChatEvent[], id: string): boolean =>
  events.some(
    (event) => event.type === 'assistant-message' && event.content.some((block) => 'id' in block && block.id === id),
  );

export const userWrote = (events: readonly ChatEvent[], url: string): boolean =>
  eventsOf(events, 'user-message').some(({ draft }) => holdsAddress(draft.text, url));

/** The size of the conversation in tokens, as of the last reply; 0 when it has been compacted since. */
export function tokensInContext(events: readonly ChatEvent[]): number {
  const last = events.findLast(({ type }) => type === 'tokens-used' || type === 'compacted');
  if (last?.type !== 'tokens-used') return 0;
  const { input, cacheRead, cacheWrite, output } = last.usage;
  return last.contextTokens ?? input + cacheRead + cacheWrite + output;
}

/** The events that the model still has word for word. */
export const inContext = (events: readonly ChatEvent[]): readonly ChatEvent[] => since(events, 'compacted');

export function changesIn(events: readonly ChatEvent[]): (Change | Restored)[] {
  return events.flatMap((event) => {
    if (event.type === 'files-restored') return event.restored;
    return event.type === 'files-changed' ? event.changes : [];
  });
}

export const undoStatesIn = (events: readonly ChatEvent[]): Map<string, UndoState> =>
  undoStates(eventsOf(events, 'files-restored').flatMap(({ restored }) => restored));

function startOfTurn(events: readonly ChatEvent[], turnId: string): number {
  const index = indexOfTurn(events, turnId);
  if (index < 0) throw new Error('That message is no longer in this chat.');
  return index;
}

function notUndone(some: readonly ChatEvent[], all: readonly ChatEvent[]): string[] {
  const ids = eventsOf(some, 'files-changed').flatMap(({ changes }) => changes.map(({ id }) => id));
  const undone = ids.length > 0 ? undoStatesIn(all) : null;
  return ids.filter((id) => isStillApplied(undone?.get(id)));
}

export const changesSince = (events: readonly ChatEvent[], turnId: string): string[] =>
  notUndone(events.slice(startOfTurn(events, turnId)), events);

/** The log as it was before a turn. Later file events stay, because those changes are still on disk. */
export function cutBefore(events: readonly ChatEvent[], turnId: string): ChatEvent[] {
  const start = startOfTurn(events, turnId);
  return events.filter((event, index) => (index < start ? event.type !== 'queue-changed' : isFileEvent(event)));
}

/** Whether a mode or a rule let this call of the current turn run. */
export const ranWithoutCard = (events: readonly ChatEvent[], callId: string | undefined): boolean =>
  eventsOf(currentTurn(events), 'tool-started').some((call) => call.callId === callId && call.allowedBy.by !== 'user');
