/** What a chat has read, for its citations and its source graphs. */
import type { Reading, Source } from '../citations/anchor';
import { readingAttached } from '../citations/attached';
import { sourceFound } from '../citations/cited';
import { afterMoves, passagesWritten, readingsFrom, readingsIn } from '../citations/readings';
import type { FileDiff } from '../diff/changes';
import type { Found } from '../search/search';
import type { FileSeen } from '../tools/tool';
import { type ChatEvent, type EventOf, startsTurn } from './events';
import { changesIn, outputsOf } from './history';
import { callsOf } from './items';
import type { TurnView } from './view';

/** Every reply of a chat asks for those of all events before it. */
const known = new WeakMap<ChatEvent, Reading[]>();

const readingsAttached = ({ draft, at }: EventOf<'user-message'>): Reading[] =>
  draft.attachments.flatMap((each) => ('name' in each && each.kind !== 'resource' ? readingAttached(each, at) : []));

const readingsChanged = ({ changes, at }: EventOf<'files-changed'>): Reading[] =>
  changes.flatMap(({ path, kind, uncertain }) => (kind === 'deleted' || uncertain ? [] : { path, at, passages: [] }));

function readingsAt(event: ChatEvent, diffs: FileDiff[] = []): Reading[] {
  const readings =
    known.get(event) ??
    (event.type === 'user-message' ? readingsAttached(event) : undefined) ??
    outputsOf(event)
      .flatMap((output) => readingsIn(output, event.at))
      .map((reading) => {
        const written = diffs.filter(({ path }) => path === reading.path).flatMap(passagesWritten);
        return reading.passages.length > 0 ? reading : { ...reading, passages: written };
      });
  known.set(event, readings);
  return readings;
}

/**
 * What the model had been given when it wrote a reply, or by the end of that reply's turn; oldest first. For a reply
 * that is not in the log yet, all so far. A turn's end also counts the files that it changed, which it names to report.
 */
export function readingsBefore(events: readonly ChatEvent[], replyId?: string, until?: 'turn-end'): Reading[] {
  const diffs = new Map<string, FileDiff[] | undefined>();
  let readings: Reading[] = [];
  let changed: Reading[] = [];
  let replied = false;
  for (const event of events) {
    const own = event.type === 'sub-run' ? event.event : event;
    replied ||= own.type === 'assistant-message' && own.id === replyId;
    if (replied && (!until || startsTurn(event))) break;
    if (startsTurn(event)) changed = [];
    if (until && event.type === 'files-changed') changed.push(...readingsChanged(event));
    if (event.type === 'tool-prepared') diffs.set(event.callId, event.diffs);
    readings.push(...readingsAt(event, event.type === 'tool-finished' ? diffs.get(event.callId) : []));
    const moves = changesIn([event]).flatMap(({ from, path }) => (from ? { from, to: path } : []));
    if (moves.length > 0) readings = afterMoves(readings, moves, event.at);
  }
  return [...changed, ...readings];
}

/** The id of the model's message that an item of text comes from. */
export const replyIdOf = ({ key }: { key: string }): string => key.slice(0, key.lastIndexOf(':'));

/** What search alone answered with. */
export const readingsFound = ({ found, saw, at }: { found: Found; saw?: FileSeen[]; at: number }): Reading[] =>
  readingsFrom(
    saw ?? found.hits,
    found.hits.flatMap(({ passages }) => passages),
    at,
  );

/** What the searches of a turn's graph gave, oldest first. */
const readingsSearched = ({ items }: TurnView): Reading[] =>
  items.flatMap((item) =>
    item.kind === 'passages'
      ? readingsFound(item)
      : callsOf(item).flatMap(({ output, subRun, startedAt = 0, durationMs = 0 }) => [
          ...(subRun ? readingsSearched(subRun) : []),
          ...(output?.graph ? readingsIn(output, startedAt + durationMs) : []),
        ]),
  );

/** What a file's node in the graph of a turn leads to. */
export function sourceSearched(turn: TurnView | undefined, path: string): Source {
  const readings = turn ? readingsSearched(turn) : [];
  const at = readings.at(-1)?.at ?? turn?.startedAt ?? Date.now();
  return sourceFound(readings.find((each) => each.path === path && each.passages[0]) ?? { path, at, passages: [] });
}
