import type { Change } from '../diff/changes';
import { messageOf } from '../platform/errors';
import { type AddressSettings, agentAddresses } from './agent-addresses';
import type { Checkpoints, Recovery } from './checkpoints';
import { isUncaptured, netDiffs, netVersions, toChanges } from './describe';
import { journalQueries } from './journal';
import { watchPrivacy, type PrivacySources } from './privacy';
import { asCaptureError, record } from './record';
import { recordLate } from './record-late';
import type { UndoDeps } from './restore';
import { recoverInterrupted } from './recover';
import { revertPassage } from './revert-passage';
import { type CheckpointStore, sameContent } from './store';
import { withTied } from './tied';
import type { TimedKeystroke, WatchTyping } from './typing';
import { planUndoWithLinks, undo } from './undo';

export interface CheckpointOptions {
  system: { checkpoints: CheckpointStore };
  vault: UndoDeps['vault'] & PrivacySources['vault'];
  settings?: PrivacySources['settings'] & AddressSettings;
  /** Without it, what the user types while a command runs is recorded as an uncertain change of that command. */
  watchTyping?: WatchTyping;
  /** The baseline, which reads every note, waits for this. */
  mayReadAhead?: Promise<void>;
  /** Told of failures in the background, such as a baseline that did not fit on the disk. */
  onError?: (error: unknown) => void;
}

/** At start-up, a lock held for this long belongs to a window that is alive and will finish its own work. */
const START_LOCK_TIMEOUT_MS = 2000;
/** A command in another chat may hold the lock for minutes, and has then scanned the vault itself. */
const LATE_LOCK_TIMEOUT_MS = 10_000;
/** Retention is applied at start-up, and after this many tool calls in a window that stays open. */
const CALLS_PER_TIDY = 200;

export function createCheckpoints(options: CheckpointOptions): Checkpoints & {
  recordLate(chatId: string, typing: TimedKeystroke[]): Promise<Change[]>;
  dispose(): Promise<void>;
} {
  const { system, vault, settings, watchTyping, onError = () => {} } = options;
  const store = system.checkpoints;
  const deps = { store, vault };
  const journal = journalQueries(deps);
  const reported = new Set<string>();
  let calls = 0;
  let tidyIsWaiting = false;

  const locked = <T>(task: () => Promise<T>, signal?: AbortSignal): Promise<T> =>
    withLock(store, signal, async () => {
      await recoverInterrupted(deps);
      return task();
    }).finally(shareAddresses);
  const report = (error: unknown): void => {
    // An abort means that the plugin was unloaded. Each error is reported once, since it can recur with every save.
    if ((error as Error).name === 'AbortError' || reported.has(messageOf(error))) return;
    reported.add(messageOf(error));
    onError(error);
  };
  const tidy = (): Promise<void> => {
    tidyIsWaiting = true;
    return locked(() => {
      tidyIsWaiting = false;
      return store.tidy();
    }).catch((error: unknown) => {
      tidyIsWaiting = false;
      report(error);
    });
  };
  const tidyIfNeeded = (): void =>
    void store.needsTidy().then((needed) => (needed && !tidyIsWaiting ? tidy() : undefined), report);
  const privacy = watchPrivacy({ store, vault, settings }, tidyIfNeeded, report);
  const addresses = agentAddresses(store, settings, report);
  let [sharing, isDisposed] = [Promise.resolve(), false];
  /** In the background, as it reads all that has changed. After a failure, the next call tries again. */
  const shareAddresses = (): void => {
    if (!isDisposed) sharing = sharing.then(() => addresses.share()).catch(() => {});
  };

  return {
    async start() {
      const timeout = AbortSignal.timeout(START_LOCK_TIMEOUT_MS);
      if (await store.pending()) {
        await locked(async () => {}, timeout).catch((error: unknown) => (timeout.aborted ? undefined : onError(error)));
      }
      const recoveries = await takeRecoveries(deps);
      void Promise.resolve(options.mayReadAhead)
        .then(() => privacy.refresh())
        .then(() => store.buildBaseline())
        .catch(report)
        .then(tidy);
      return recoveries;
    },
    async record(chatId, scope, act, signal) {
      const result = await locked(() => record(deps, { chatId, scope, act, signal }, watchTyping), signal)
        .catch((error: unknown) => Promise.reject(asCaptureError(error)))
        .finally(tidyIfNeeded);
      if (++calls % CALLS_PER_TIDY === 0) void tidy();
      return result;
    },
    recordLate: (chatId, typing) =>
      locked(() => recordLate(deps, chatId, typing), AbortSignal.timeout(LATE_LOCK_TIMEOUT_MS)).finally(tidyIfNeeded),
    runUnrecorded: (act) => addresses.runUnrecorded(act).finally(shareAddresses),
    notSavedAhead: () => store.notSavedAhead(),
    ...journal,
    toRedo: async (changeIds) => journal.toRedo(await withTied(store, changeIds, 'redo')),
    available: (changeIds) => available(store, changeIds),
    diff: (changeIds) => netDiffs(deps, changeIds),
    versions: (changeIds, path) => netVersions(deps, changeIds, path),
    async planUndo(changeIds) {
      // Planning holds no lock, and a tidy meanwhile drops the merged texts that it has saved.
      for (;;) {
        const version = await store.logVersion();
        const plan = await planUndoWithLinks(deps, await withTied(store, changeIds, 'undo'));
        if ((await store.logVersion()) === version) return plan;
      }
    },
    async busyChat() {
      const intent = await store.pending();
      return intent?.work === 'change' && intent.scan ? intent.chatId : null;
    },
    undo: (chatId, plan, choices, signal) =>
      locked(() => undo(deps, chatId, plan, choices), signal)
        .finally(tidyIfNeeded)
        .catch((error: unknown) => ({
          kind: 'done',
          restored: [],
          failed: messageOf(error),
        })),
    revertPassage: (chatId, changeId, index) =>
      locked(() => revertPassage(deps, chatId, changeId, index)).finally(tidyIfNeeded),
    countNotesWithAddress: (address) => addresses.countNotesWithAddress(address),
    share: (changeIds, chatId) => store.share(changeIds, chatId),
    async forget(chatId) {
      await store.forget(chatId);
      // A command in another chat may hold the lock for minutes, and deleting a chat should not wait for it.
      if (await store.pending()) void tidy();
      else await tidy();
    },
    sizeInBytes: () => store.sizeInBytes(),
    dispose() {
      isDisposed = true;
      privacy.stop();
      return sharing;
    },
  };
}

/** `signal` ends only the wait: a lock that is held is kept until `task` has ended. */
async function withLock<T>(
  store: CheckpointStore,
  signal: AbortSignal | undefined,
  task: () => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const release = new AbortController();
  const giveUp = (): void => release.abort(signal?.reason);
  signal?.addEventListener('abort', giveUp);
  let holding: Promise<void> | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      holding = store
        .holdLock(resolve, release.signal)
        .then(() => reject(new Error('The wait for the vault was stopped.')), reject);
    }).finally(() => signal?.removeEventListener('abort', giveUp));
    release.signal.throwIfAborted();
    return await task();
  } finally {
    release.abort();
    await holding;
  }
}

async function takeRecoveries(deps: UndoDeps): Promise<Recovery[]> {
  const recoveries: Recovery[] = [];
  for (const { chatId, work, outcome = 'finished', deltas } of await deps.store.takeRecovered()) {
    recoveries.push({ chatId, work, outcome, changes: await toChanges(deps, deltas) });
  }
  return recoveries;
}

async function available(store: CheckpointStore, changeIds: string[]): Promise<string[]> {
  const known = new Map(
    (await store.history(changeIds)).flatMap(({ deltas }) => deltas.map((delta) => [delta.id, delta])),
  );
  const deltas = changeIds.flatMap((id) => known.get(id) ?? []).filter((delta) => !isUncaptured(delta));
  const needs = deltas.map(
    ({ before, after }) => (before.kind === 'file' && !sameContent(before, after) && before.hash) || '',
  );
  const held = await store.hasBlobs(needs);
  return deltas.filter((_, at) => needs[at] === '' || held[at]).map(({ id }) => id);
}
