/** The only caller of a tool's `run`, and the only place where a tool's edits are applied. */
import { eventsOf, since } from '../chat/events';
import { sawWhole, seenIn, userWrote, versionSeen, webSources } from '../chat/history';
import { abridged } from '../diff/abridge';
import type { FileEdit } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import type { Call } from '../model/message';
import { foldPath, overlap } from '../paths';
import type { Effect } from '../permissions/effects';
import { untilAborted } from '../platform/abort';
import { messageOf } from '../platform/errors';
import {
  textOutput,
  type CallContext,
  type Prepared,
  type RunContext,
  type Tool,
  type ToolOutput,
} from '../tools/tool';
import {
  assertNeedsNoCard,
  authorize,
  NotAllowed,
  assertStillAllowed,
  type Permission,
  type PermissionRequest,
} from './authorize';
import { applyEdits, pathsOf, runScanned } from './checkpointed';
import { type Turn } from './turn';

type PreparedCall = Prepared & PermissionRequest & { call: Call };

const STOPPED = 'The user stopped the turn before this call finished.';
const NOT_EXECUTED = 'Not executed: an earlier computer action in this turn failed.';
const NOT_DELETED =
  'Not deleted: an earlier change in this reply failed, and may have been meant to keep its content. Mend that first.';
/** How much live output a chip keeps. */
const PROGRESS_CHARS = 20_000;

const toolFor = ({ tools }: Turn, call: Call): Tool | undefined =>
  tools.find(({ name, toolset }) => (call.toolset ? toolset === call.toolset : !toolset && name === call.name));

function callContext({ log, signal }: Turn, name: string): CallContext {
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

async function prepare(turn: Turn, call: Call): Promise<PreparedCall> {
  const tool = toolFor(turn, call);
  if (!tool)
    throw new Error(
      `There is no tool named ${call.name}. There are: ${turn.tools.map(({ name }) => name).join(', ')}.`,
    );
  turn.signal.throwIfAborted();
  const prepared = await untilAborted(tool.prepare(call.input, callContext(turn, call.name)), turn.signal);
  return { ...prepared, call, callId: call.id, diffs: await diffEdits(prepared.edits ?? []) };
}

/** Reads an attached note with the `read` tool, for its bounds and line numbers. It is not logged as a call. */
export async function readAttached(turn: Turn, path: string): Promise<ToolOutput> {
  const prepared = await prepare(turn, { type: 'call', id: '', name: 'read', input: { path } });
  const authorize = async (effects: Effect[]): Promise<void> => assertNeedsNoCard(turn, effects);
  await authorize(prepared.effects);
  return prepared.run({ progress() {}, authorize, stopTurn: turn.stop, leftOut: [], approved: false });
}

function logFailure({ log, signal }: Turn, callId: string, error: unknown): void {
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

async function execute(turn: Turn, prepared: PreparedCall, permission: Permission): Promise<void> {
  const { log, live, signal } = turn;
  const { callId } = prepared;
  if (permission instanceof NotAllowed) throw permission;
  signal.throwIfAborted();
  assertStillAllowed(turn, prepared.effects);
  if (hasEdit('delete', prepared) && hasFailedChange(turn)) throw new Error(NOT_DELETED);
  const leftOut = prepared.diffs.map(({ path }) => path).filter((path) => permission.leftOut.includes(path));
  const edits = keptEdits(prepared.edits ?? [], leftOut);
  const context: RunContext = {
    leftOut,
    approved: permission.by.by !== 'mode',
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

  log.append({
    type: 'tool-started',
    callId,
    allowedBy: permission.by,
    leftOut: leftOut.length > 0 ? leftOut : undefined,
  });
  try {
    await applyEdits(turn, callId, edits);
    const run = (): ReturnType<PreparedCall['run']> => prepared.run(context);
    // A call that changes nothing need not be waited for after Stop.
    const readOnly = toolFor(turn, prepared.call)?.parallel;
    const output = await (prepared.scan
      ? runScanned(turn, callId, prepared.scan, run, async (changes) => prepared.inspect?.(changes))
      : readOnly
        ? untilAborted(run(), signal)
        : run());
    const kind = signal.aborted && edits.length === 0 ? 'stopped' : output.failed ? 'failed' : 'ran';
    log.append({ type: 'tool-finished', callId, outcome: { kind }, output });
  } finally {
    live.progress.delete(callId);
  }
}

const hasEdit = (wanted: FileEdit['kind'], { edits = [] }: PreparedCall): boolean =>
  edits.some(({ kind }) => kind === wanted);

/** Whether a call of the current reply, other than a read, has failed. */
function hasFailedChange(turn: Turn): boolean {
  const { events } = turn.log;
  const reply = events.findLast((event) => event.type === 'assistant-message');
  const failed = eventsOf(since(events, 'assistant-message'), 'tool-finished').filter(
    ({ outcome }) => outcome.kind === 'failed',
  );
  return (reply?.content ?? []).some(
    (block) =>
      block.type === 'call' && !toolFor(turn, block)?.parallel && failed.some(({ callId }) => callId === block.id),
  );
}

const isApprovedWhole = ({ diffs }: PreparedCall, permission: Permission): boolean =>
  !(permission instanceof NotAllowed) && !diffs.some(({ path }) => permission.leftOut.includes(path));

/** Asks once for the whole batch, then runs its calls in order. */
async function authorizeAndRun(turn: Turn, batch: PreparedCall[]): Promise<void> {
  for (const { callId, summary, diffs, edits = [] } of batch) {
    turn.proposed.set(callId, edits);
    turn.log.append({
      type: 'tool-prepared',
      callId,
      summary,
      diffs: diffs.length > 0 ? await abridged(diffs) : undefined,
    });
  }
  const permissions = await authorize(turn, batch).catch((error: unknown) => {
    for (const { callId } of batch) logFailure(turn, callId, error);
    return [];
  });
  const waited = permissions.some((permission) => permission instanceof NotAllowed || permission.by.by === 'user');
  for (const [index, permission] of permissions.entries()) {
    const prepared = batch[index] as PreparedCall;
    try {
      // Which links a move rewrites, or a deletion breaks, depends on the calls before it and on what the user wrote
      // while a card waited. If the edits have changed, ask again.
      const outdated = hasEdit('move', prepared) ? index > 0 || waited : index > 0 && hasEdit('delete', prepared);
      const recheck = outdated && isApprovedWhole(prepared, permission);
      const again = recheck ? await prepare(turn, prepared.call) : prepared;
      const changed = recheck && JSON.stringify(again.diffs) !== JSON.stringify(prepared.diffs);
      await (changed ? authorizeAndRun(turn, [again]) : execute(turn, again, permission));
    } catch (error) {
      logFailure(turn, prepared.callId, error);
    }
  }
}

const isFileEdit = ({ edits, effects }: PreparedCall): boolean =>
  edits !== undefined && edits.length > 0 && !effects.some(({ kind }) => kind === 'learn');

function overlaps(a: PreparedCall, b: PreparedCall): boolean {
  const touched = ({ edits = [] }: PreparedCall): string[] => edits.flatMap(pathsOf).map(foldPath);
  const others = touched(b);
  return touched(a).some((path) => others.some((other) => overlap(path, other)));
}

/** The first call, with the following file edits that are independent and so can share its card. */
async function prepareBatch(turn: Turn, first: Call, rest: readonly Call[]): Promise<PreparedCall[]> {
  const batch = [await prepare(turn, first)];
  for (const call of batch.every(isFileEdit) ? rest : []) {
    if (call.toolset) break;
    // A call that fails here may depend on an earlier one. It is prepared again once that has run.
    const next = await prepare(turn, call).catch(() => null);
    if (!next || !isFileEdit(next) || batch.some((prepared) => overlaps(prepared, next))) break;
    batch.push(next);
  }
  return batch;
}

/** Returns how many calls it has answered. */
async function runNext(turn: Turn, first: Call, rest: readonly Call[]): Promise<number> {
  let batch: PreparedCall[];
  try {
    batch = await prepareBatch(turn, first, rest);
  } catch (error) {
    logFailure(turn, first.id, error);
    return 1;
  }
  await authorizeAndRun(turn, batch);
  return batch.length;
}

/** Always logs a result for every call. Only consecutive reads run in parallel. */
export async function runCalls(turn: Turn, calls: readonly Call[]): Promise<void> {
  const start = turn.log.events.length;
  const screenFailed = (): boolean =>
    eventsOf(turn.log.events.slice(start), 'tool-finished').some(
      ({ callId, outcome }) => outcome.kind !== 'ran' && calls.some(({ id, toolset }) => id === callId && toolset),
    );

  for (let rest = calls; rest[0];) {
    const serial = rest.findIndex((call) => !toolFor(turn, call)?.parallel);
    const reads = serial < 0 ? rest : rest.slice(0, serial);
    let answered = reads.length || 1;
    if (reads.length > 0) await Promise.all(reads.map((call) => runNext(turn, call, [])));
    else if (rest[0].toolset && screenFailed()) logFailure(turn, rest[0].id, new Error(NOT_EXECUTED));
    else answered = await runNext(turn, rest[0], rest.slice(1));
    rest = rest.slice(answered);
  }
}
