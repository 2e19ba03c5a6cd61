/** Counts the web addresses that the agent wrote into notes. Only hashes are stored, as they outlive the chats. */
import { sha256 } from '../../platform/node/file-hash';
import { yieldToUi } from '../../platform/yield-to-ui';
import { addressesIn, isRecordedNote } from '../note-addresses';
import { ABSENT, type Delta, type PathState, sameContent } from '../store';
import { readBlob } from './blobs';
import type { StoreIndex } from './store-index';
import type { StoreLog } from './log';

const keyOf = (address: string): string => sha256(Buffer.from(address)).slice(0, 24);

/** Null when the content was not saved. */
async function addressesOf(log: StoreLog, state: PathState): Promise<Set<string> | null> {
  if (state.kind !== 'file') return new Set();
  const bytes = state.hash && (await readBlob(log, state.hash));
  return bytes ? addressesIn(new TextDecoder().decode(bytes)) : null;
}

/** For each inode, the number of notes that are hard links to it. */
function namesByNode({ entries }: StoreIndex): Map<string | undefined, number> {
  const names = new Map<string | undefined, number>();
  for (const [path, entry] of entries)
    if (entry.kind === 'file' && entry.node && isRecordedNote(path))
      names.set(entry.node, (names.get(entry.node) ?? 0) + 1);
  return names;
}

/** How a delta changes each address's count. `names` is the number of notes that share its inode. */
async function countsOf(log: StoreLog, delta: Delta, names: number): Promise<(readonly [string, number])[]> {
  const { path, from = path, before, after } = delta;
  const [wasNote, isNote] = [isRecordedNote(from), isRecordedNote(path)];
  if (sameContent(before, after) && wasNote === isNote) return [];
  const notes = Math.max(Number(isNote), before.kind === 'absent' || from !== path ? 0 : names);
  const old = (await addressesOf(log, wasNote ? before : ABSENT)) ?? new Set();
  const next = await addressesOf(log, notes > 0 ? after : ABSENT);
  if (!next) return [];
  return [
    ...[...next].filter((address) => !old.has(address)).map((address) => [address, notes] as const),
    ...[...old].filter((address) => !next.has(address)).map((address) => [address, -1] as const),
  ];
}

/** Counts the operations that are not counted yet. Must run before their blobs are removed. */
export async function tallyAddresses(log: StoreLog): Promise<void> {
  const operations = await log.read(({ index }) => [...index.untallied.values()]);
  if (operations.length === 0) return;
  const [counts, names] = [new Map<string, number>(), namesByNode(log.index)];
  for (const delta of operations.flatMap(({ deltas }) => deltas)) {
    await yieldToUi();
    const node = delta.after.kind === 'file' ? delta.after.node : undefined;
    for (const [address, notes] of await countsOf(log, delta, names.get(node) ?? 0))
      counts.set(keyOf(address), (counts.get(keyOf(address)) ?? 0) + notes);
  }
  const ids = operations.map(({ id }) => id);
  const added = await log.use((open) => {
    const isFirst = ids.every((id) => open.index.untallied.has(id));
    if (isFirst) open.add({ type: 'tally', operations: ids, counts: [...counts] });
    return isFirst;
  });
  if (!added) await tallyAddresses(log);
}

/** Counts one more note for each time that an address is listed. */
export async function giveAddresses(log: StoreLog, addresses: string[]): Promise<void> {
  const counts = addresses.map((address): [string, number] => [keyOf(address), 1]);
  if (counts.length > 0) await log.use((open) => open.commit({ type: 'tally', operations: [], counts }));
}

export async function addedAddresses(log: StoreLog): Promise<string[]> {
  await tallyAddresses(log);
  return log.read(({ index }) => [...index.addresses].flatMap(([key, notes]) => (notes > 0 ? key : [])));
}

export async function countNotesWithAddress(log: StoreLog, address: string): Promise<number> {
  await tallyAddresses(log);
  return log.read(({ index }) => index.addresses.get(keyOf(address)) ?? 0);
}
