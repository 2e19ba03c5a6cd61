import { isWithinAny } from '../core/ancestors';
import type { CheckpointStore } from '../core/system/checkpoints';
import type { Vault } from '../core/vault';

export interface PrivacySources {
  store: Pick<CheckpointStore, 'withhold' | 'notice'>;
  vault: Pick<Vault, 'privatePaths' | 'locateAll' | 'watch'>;
  settings?: { onChange(listener: () => void): () => void };
}

/** Sync and the renaming of a folder raise events in bursts. */
const SETTLE_MS = 200;

/** Keeps the store told which notes are private, and calls `onTold` after each change. */
export function watchPrivacy(
  { store, vault, settings }: PrivacySources,
  onTold: () => void,
  onError: (error: unknown) => void,
): { refresh: () => Promise<void>; stop: () => void } {
  let known = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [changed, rulesChanged] = [new Set<string>(), false];

  async function refresh(): Promise<void> {
    const paths = await vault.privatePaths();
    known = new Set(paths);
    await store.withhold(paths);
  }

  /** Listing all private notes is too much work for each save, so the changed files are asked about first. */
  async function check(): Promise<void> {
    const [paths, always] = [[...changed], rulesChanged];
    [timer, changed, rulesChanged] = [undefined, new Set(), false];
    const places = always ? [] : await vault.locateAll(paths.map((path) => `./${path}`)).catch(() => null);
    const isAsKnown = places?.every(({ path, zone }) => (zone === 'private') === isWithinAny(path, known));
    if (always || !isAsKnown) await refresh();
    await store.notice(paths.filter((path) => isWithinAny(path, known)));
    onTold();
  }

  const schedule = (): void => void (timer ??= setTimeout(() => void check().catch(onError), SETTLE_MS));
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
      clearTimeout(timer);
      for (const unsubscribe of subscriptions) unsubscribe?.();
    },
  };
}
