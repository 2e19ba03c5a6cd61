/** Asks tools what their calls would do. Nothing here changes a file or shows a card. */
import type { ChatEvent } from '../chat/events';
import { pathsSeen, sawWhole, userWrote, versionSeen, webSources } from '../chat/history';
import { abridged } from '../diff/abridge';
import type { Change, FileEdit } from '../diff/changes';
import { diffEdits } from '../diff/diff';
import { afterEdits } from '../files/virtual-vault';
import { withMovesMarked, withUnverifiedMarks } from '../learnings/unverified';
import type { Call } from '../model/message';
import { untilAborted } from '../platform/abort';
import { type Step, stepOf } from '../review/step';
import type { Tool } from '../tools/tool';
import { NotAllowed, unlessRefused } from './authorize';
import { chatEvents, type Turn } from './turn';

export const toolFor = ({ tools }: Turn, call: Call): Tool | undefined =>
  tools.find(({ name, toolset }) => (call.toolset ? toolset === call.toolset : !toolset && name === call.name));

/** `expected` are the events that the calls planned before this one will log. */
export async function prepare(
  turn: Turn,
  call: Call,
  vault = turn.deps.vault,
  expected: readonly ChatEvent[] = [],
): Promise<Step> {
  const { log, signal } = turn;
  const found = toolFor(turn, call);
  const tool = vault === turn.deps.vault ? found : found?.plannedOn?.(vault);
  if (!tool)
    throw new Error(
      `There is no tool named ${call.name}. There are: ${turn.tools.map(({ name }) => name).join(', ')}.`,
    );
  signal.throwIfAborted();
  const context = {
    chatId: log.id,
    name: call.name,
    maxCharacters: turn.maxCharacters,
    signal,
    versionSeen: (path: string) => versionSeen([...log.events, ...expected], path),
    sawWhole: (path: string) => sawWhole([...log.events, ...expected], path),
    userWrote: (url: string) => userWrote(chatEvents(turn), url),
    get webSources() {
      return webSources(chatEvents(turn));
    },
    followSeen: (path: string) =>
      vault.follow(path, log.events.findLast((event) => pathsSeen([event]).includes(path))?.at ?? Date.now()),
    get seenPaths() {
      return pathsSeen(log.events);
    },
  };
  const prepared = tool
    .prepare(call.input, context)
    .then((planned) => (planned.edits ? withUnverifiedMarks(vault, planned, context.webSources) : planned))
    .then((original) =>
      stepOf(vault, call.id, context, original, (state, planned) => withMovesMarked(state, planned, context)),
    );
  return untilAborted(prepared, signal);
}

/** Shows the call's summary and diff in its chip. */
export async function logPrepared(turn: Turn, step: Step, edits = step.prepared.edits ?? []): Promise<void> {
  const { callId, prepared } = step;
  const diffs = edits.length > 0 ? await abridged(await diffEdits(edits)) : undefined;
  turn.proposed.set(callId, edits);
  turn.log.append({ type: 'tool-prepared', callId, summary: prepared.summary, label: prepared.label, diffs });
}

export const deletes = ({ prepared }: Step): boolean => prepared.edits?.some(({ kind }) => kind === 'delete') ?? false;

/** What tells later calls which version of a file the model knows, and under which name. */
function expectedEvents({ callId, prepared: { edits = [], saw } }: Step): ChatEvent[] {
  const moved = (edit: FileEdit): Change[] =>
    edit.kind === 'move' ? [{ id: '', kind: 'moved', from: edit.from, path: edit.to, added: 0, removed: 0 }] : [];
  return [
    { type: 'files-changed', at: 0, turnId: '', changes: edits.flatMap(moved) },
    { type: 'tool-finished', at: 0, callId, outcome: { kind: 'ran' }, output: { content: [], saw } },
  ];
}

export const NOT_DELETED =
  'Not deleted: an earlier change in this reply failed, and may have been meant to keep its content. Mend that first.';

/**
 * Plans each call on the vault as the ones before it would leave it. A call that fails or is refused goes to
 * `onFailure`, as does a deletion after a failure. One that changes nothing is prepared again when its turn comes.
 */
export async function planTogether(
  turn: Turn,
  calls: readonly Call[],
  onFailure: (callId: string, error: unknown) => void,
): Promise<Step[]> {
  const steps: Step[] = [];
  const expected: ChatEvent[] = [];
  let { vault } = turn.deps;
  let hasFailed = false;
  for (const call of calls) {
    let step: Step | undefined;
    try {
      step = await prepare(turn, call, vault, [...expected]);
      unlessRefused(turn, step.prepared.effects);
      if (hasFailed && deletes(step)) throw new Error(NOT_DELETED);
      if (!step.prepared.edits?.length) continue;
      steps.push(step);
      expected.push(...expectedEvents(step));
      vault = afterEdits(vault, step.prepared.edits);
    } catch (error) {
      hasFailed ||= !(error instanceof NotAllowed);
      if (step) await logPrepared(turn, step);
      onFailure(call.id, error);
    }
  }
  return steps;
}
