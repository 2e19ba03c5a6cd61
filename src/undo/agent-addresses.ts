/** Keeps the addresses that the agent wrote into notes from counting as the user's, here and on other devices. */
import type { SettingsStore } from '../settings/settings';
import { versionOf } from '../text/file-text';
import type { Checkpoints } from './checkpoints';
import type { CheckpointStore } from './store';

/** Two addresses with one hash cost a card, and nothing else. */
const HASH_LENGTH = 8;
/** Beyond this, other devices are told to ask about every address, which keeps `data.json` small. */
const MAX_SHARED = 30_000;
const ALL = '*';
/** The same, for as long as some addresses are not counted. */
const UNCOUNTED = '?';

export type AddressSettings = Pick<SettingsStore, 'get' | 'update' | 'records'>;

export function agentAddresses(
  store: CheckpointStore,
  settings: AddressSettings | undefined,
  report: (error: unknown) => void,
): Pick<Checkpoints, 'runUnrecorded' | 'countNotesWithAddress'> & { share(): Promise<void> } {
  let running = 0;
  let isExact = false;
  const uncountedSince = (): number => settings?.get().uncountedSince ?? 0;

  /** Counts what was written with no checkpoint, if Obsidian closed or the disk was full before that was done. */
  async function catchUp(): Promise<void> {
    const since = uncountedSince();
    if (since === 0) return;
    await store.countAddressesSince(since);
    if (running === 0) await settings?.update({ uncountedSince: 0 });
  }

  /** What has been shared stays, since sync may take a note's old text anywhere for a long time yet. */
  async function share(): Promise<void> {
    if (!settings) return;
    // If this fails, so does every count, and the user is asked.
    if (running === 0) await catchUp().catch(() => {});
    const added = await store.addedAddresses().catch(() => []);
    const all = new Set([...settings.records.own('addresses'), ...added.map((hash) => hash.slice(0, HASH_LENGTH))]);
    if (uncountedSince() === 0) all.delete(UNCOUNTED);
    else all.add(UNCOUNTED);
    await settings.records.publish('addresses', all.has(ALL) || all.size > MAX_SHARED ? [ALL] : all);
  }

  return {
    share,
    async runUnrecorded(act) {
      if (running++ === 0) isExact = uncountedSince() === 0;
      try {
        if (uncountedSince() === 0) await settings?.update({ uncountedSince: Date.now() });
        await share();
        const failed = (error: unknown): void => ((isExact = false), report(error));
        const tally = await store.watchAddresses().catch(failed);
        await act().finally(() => tally?.().catch(failed));
      } finally {
        if (--running === 0 && isExact) await settings?.update({ uncountedSince: 0 });
      }
    },
    async countNotesWithAddress(address) {
      const hash = (await versionOf(new TextEncoder().encode(address))).slice(0, HASH_LENGTH);
      if ([hash, ALL, UNCOUNTED].some((each) => settings?.records.others('addresses').has(each))) return Infinity;
      await catchUp();
      return store.countNotesWithAddress(address);
    },
  };
}
