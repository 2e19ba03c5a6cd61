import { isWithinAny } from '../paths/ancestors';
import type { Vault } from '../vault/vault';
import type { CheckpointStore } from './store';

export interface PrivacySources {
  store: Pick<CheckpointStore, 'setPrivatePaths' | 'recordMetadata'>;
  vault: Pick<Vault, 'privateOnDisk' | 'watch'>;
  settings?: { onChange(listener: () => void): () => void };
}

/** Keeps the store's list of private notes up to date, and calls `onTold` after each check. */
export function watchPrivacy(
  { store, vault, settings }: PrivacySources,
  onTold: () => void,
  onError: (error: unknown) => void,
): { refresh: () => Promise<void>; stop: () => void } {
  let known = new Set<string>();
  let [checks, isQueued, isStopped] = [Promise.resolve(), false, false];
  let [changed, rulesChanged] = [new Set<string>(), false];

  async function refresh(): Promise<void> {
    const paths = await vault.privateOnDisk();
    known = new Set(paths);
    await store.setPrivatePaths(paths);
  }

  /** Listing all private notes on every save is too slow, so the changed files are checked first. */
  async function check(): Promise<void> {
    if (isStopped) return;
    const [paths, always] = [[...changed], rulesChanged];
    [isQueued, changed, rulesChanged] = [false, new Set(), false];
    const found = always
      ? null
      : await vault.privateOnDisk(paths).then(
          (each) => new Set(each),
          () => null,
        );
    if (!found || paths.some((path) => found.has(path) !== isWithinAny(path, known))) await refresh();
    await store.recordMetadata(paths.filter((path) => isWithinAny(path, known)));
    onTold();
  }

  /** Events come in bursts. Those that come during one check share the next. */
  function schedule(): void {
    if (!isQueued) checks = checks.then(check).catch((error: unknown) => (isStopped ? undefined : onError(error)));
    isQueued = true;
  }

  const subscriptions = [
    vault.watch(({ path }) => {
      changed.add(path);
      schedule();
    }),
    settings?.onChange(() => {
      rulesChanged = true;
      schedule();
    }),
  ];
  return {
    refresh,
    stop() {
      isStopped = true;
      for (const unsubscribe of subscriptions) unsubscribe?.();
    },
  };
}
