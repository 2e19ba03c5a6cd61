/** The only caller of a tool's `run`, and the only place where a tool's edits are applied. */
import type { BetaToolUseBlock as Call } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { eventsOf, since } from '../chat/events';
import { sawWhole, seenIn, userWrote, versionSeen, webSources } from '../chat/history';
import { abridged } from '../diff/abridge';
import type { FileEdit } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import { foldPath, isWithin } from '../paths';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import { textOutput, type CallContext, type Prepared, type RunContext, type Tool } from '../tools/tool';
import { authorize, NotAllowed, stillAllowed, type Permit, type Petition } from './authorize';
import { applyEdits, pathsOf, runScanned } from './checkpointed';
import { type Turn } from './turn';

type Ready = Prepared & Petition & { call: Call };

const STOPPED = 'The user stopped the turn before this call finished.';
const NOT_EXECUTED = 'Not executed: an earlier computer action in this turn failed.';
const NOT_DELETED =
  'Not deleted: an earlier change in this reply failed, and may have been meant to keep its content. Mend that first.';
/** How much live output a chip keeps. */
const PROGRESS_CHARS = 20_000;

const toolFor = ({ tools }: Turn, call: Call): Tool | undefined =>
  tools.find(({ name, toolset }) =>
    call.toolset_name ? toolset === call.toolset_name : !toolset && name === call.name,
  );

export function callContext({ log, signal }: Turn, name: string): CallContext {
  return {
    chatId: log.id,
    name,
    signal,
    versionSeen: (path) => versionSeen(log.events, path),
    sawWhole: (path) => sawWhole(log.events, path),
    userWrote: (url) => userWrote(log.events, url),
    get webSources() {
      return webSources(log.events);
    },
    get seenPaths() {
      return [...seenIn(log.events).paths];
    },
  };
}

async function prepare(turn: Turn, call: Call): Promise<Ready> {
  const tool = toolFor(turn, call);
  if (!tool)
    throw new Error(
      `There is no tool named ${call.name}. There are: ${turn.tools.map(({ name }) => name).join(', ')}.`,
    );
  turn.signal.throwIfAborted();
  const prepared = await untilAborted(tool.prepare(call.input, callContext(turn, call.name)), turn.signal);
  return { ...prepared, call, callId: call.id, diffs: await diffEdits(prepared.edits ?? []) };
}

function fail({ log, signal }: Turn, callId: string, error: unknown): void {
  const stopped = signal.aborted && !(error instanceof NotAllowed);
  const outcome = error instanceof NotAllowed ? error.outcome : ({ kind: stopped ? 'stopped' : 'failed' } as const);
  log.append({ type: 'tool-finished', callId, outcome, output: textOutput(stopped ? STOPPED : messageOf(error)) });
}

/** A move and its link rewrites were planned as a whole, so leaving out a part declines the call. */
function keptEdits(edits: readonly FileEdit[], leftOut: readonly string[]): FileEdit[] {
  const kept = edits.filter((edit) => !pathsOf(edit).some((path) => leftOut.includes(path)));
  if (kept.length === edits.length || (kept.length > 0 && !edits.some(({ kind }) => kind === 'move'))) return kept;
  const rest = kept.some(({ kind }) => kind === 'move') ? ' Call again with only the other moves.' : '';
  throw new NotAllowed({ kind: 'denied' }, `The user left out ${leftOut.join(', ')}, so this call did nothing.${rest}`);
}

async function execute(turn: Turn, ready: Ready, permit: Permit): Promise<void> {
  const { log, live, signal } = turn;
  const { callId } = ready;
  if (permit instanceof NotAllowed) throw permit;
  signal.throwIfAborted();
  stillAllowed(turn, ready.effects);
  if (does('delete', ready) && hasFailedChange(turn)) throw new Error(NOT_DELETED);
  const leftOut = ready.diffs.map(({ path }) => path).filter((path) => permit.leftOut.includes(path));
  const edits = keptEdits(ready.edits ?? [], leftOut);
  const context: RunContext = {
    leftOut,
    approved: permit.by.by !== 'mode',
    stopTurn: turn.stop,
    progress(text) {
      live.progress.set(callId, ((live.progress.get(callId) ?? '') + text).slice(-PROGRESS_CHARS));
      turn.redraw();
    },
    async authorize(effects) {
      const [further] = await authorize(turn, [{ callId, effects, diffs: [] }]);
      if (further instanceof NotAllowed) throw further;
    },
  };

  log.append({ type: 'tool-started', callId, allowedBy: permit.by, leftOut: leftOut.length > 0 ? leftOut : undefined });
  try {
    await applyEdits(turn, callId, edits);
    const run = (): ReturnType<Ready['run']> => ready.run(context);
    // A call that changes nothing need not be waited for after Stop.
    const reading = toolFor(turn, ready.call)?.parallel;
    const output = await (ready.scan
      ? runScanned(turn, callId, ready.scan, run, async (changes) => ready.inspect?.(changes))
      : reading
        ? untilAborted(run(), signal)
        : run());
    const kind = signal.aborted && edits.length === 0 ? 'stopped' : output.failed ? 'failed' : 'ran';
    log.append({ type: 'tool-finished', callId, outcome: { kind }, output });
  } finally {
    live.progress.delete(callId);
  }
}

const does = (wanted: FileEdit['kind'], { edits = [] }: Ready): boolean => edits.some(({ kind }) => kind === wanted);

/** Whether a call of the current reply, other than a read, has failed. */
function hasFailedChange(turn: Turn): boolean {
  const { events } = turn.log;
  const reply = events.findLast((event) => event.type === 'assistant-message');
  const failed = eventsOf(since(events, 'assistant-message'), 'tool-finished').filter(
    ({ outcome }) => outcome.kind === 'failed',
  );
  return (reply?.blocks ?? []).some(
    (block) =>
      block.type === 'tool_use' && !toolFor(turn, block)?.parallel && failed.some(({ callId }) => callId === block.id),
  );
}

const isWanted = ({ diffs }: Ready, permit: Permit): boolean =>
  !(permit instanceof NotAllowed) && !diffs.some(({ path }) => permit.leftOut.includes(path));

/** Asks once for the whole batch, then runs its calls in order. */
async function settle(turn: Turn, batch: Ready[]): Promise<void> {
  for (const { callId, summary, diffs, edits = [] } of batch) {
    turn.proposed.set(callId, edits);
    turn.log.append({
      type: 'tool-prepared',
      callId,
      summary,
      diffs: diffs.length > 0 ? await abridged(diffs) : undefined,
    });
  }
  const permits = await authorize(turn, batch).catch((error: unknown) => {
    for (const { callId } of batch) fail(turn, callId, error);
    return [];
  });
  const waited = permits.some((permit) => permit instanceof NotAllowed || permit.by.by === 'user');
  for (const [index, permit] of permits.entries()) {
    const ready = batch[index] as Ready;
    try {
      // Which links a move rewrites, or a deletion breaks, depends on the calls before it and on what the user wrote
      // while a card waited. If the edits have changed, ask again.
      const outdated = does('move', ready) ? index > 0 || waited : index > 0 && does('delete', ready);
      const doubtful = outdated && isWanted(ready, permit);
      const again = doubtful ? await prepare(turn, ready.call) : ready;
      const changed = doubtful && JSON.stringify(again.diffs) !== JSON.stringify(ready.diffs);
      await (changed ? settle(turn, [again]) : execute(turn, again, permit));
    } catch (error) {
      fail(turn, ready.callId, error);
    }
  }
}

const isFileWork = ({ edits, effects }: Ready): boolean =>
  edits !== undefined && edits.length > 0 && !effects.some(({ kind }) => kind === 'learn');

function overlaps(a: Ready, b: Ready): boolean {
  const touched = ({ edits = [] }: Ready): string[] => edits.flatMap(pathsOf).map(foldPath);
  const others = touched(b);
  return touched(a).some((path) => others.some((other) => isWithin(path, other) || isWithin(other, path)));
}

/** The first call, with the file calls after it that can share its card because none builds on another. */
async function prepareBatch(turn: Turn, first: Call, rest: readonly Call[]): Promise<Ready[]> {
  const batch = [await prepare(turn, first)];
  for (const call of batch.every(isFileWork) ? rest : []) {
    if (call.toolset_name) break;
    // A call that fails here may depend on an earlier one. It gets its own try when its turn comes.
    const next = await prepare(turn, call).catch(() => null);
    if (!next || !isFileWork(next) || batch.some((ready) => overlaps(ready, next))) break;
    batch.push(next);
  }
  return batch;
}

/** Returns how many calls it has answered. */
async function runNext(turn: Turn, first: Call, rest: readonly Call[]): Promise<number> {
  let batch: Ready[];
  try {
    batch = await prepareBatch(turn, first, rest);
  } catch (error) {
    fail(turn, first.id, error);
    return 1;
  }
  await settle(turn, batch);
  return batch.length;
}

/** Logs a result for every call, whatever happens. Reads in a row run side by side; nothing else does. */
export async function runCalls(turn: Turn, calls: readonly Call[]): Promise<void> {
  const start = turn.log.events.length;
  const screenFailed = (): boolean =>
    eventsOf(turn.log.events.slice(start), 'tool-finished').some(
      ({ callId, outcome }) =>
        outcome.kind !== 'ran' && calls.some(({ id, toolset_name }) => id === callId && toolset_name),
    );

  for (let rest = calls; rest[0];) {
    const serial = rest.findIndex((call) => !toolFor(turn, call)?.parallel);
    const reads = serial < 0 ? rest : rest.slice(0, serial);
    let answered = reads.length || 1;
    if (reads.length > 0) await Promise.all(reads.map((call) => runNext(turn, call, [])));
    else if (rest[0].toolset_name && screenFailed()) fail(turn, rest[0].id, new Error(NOT_EXECUTED));
    else answered = await runNext(turn, rest[0], rest.slice(1));
    rest = rest.slice(answered);
  }
}
