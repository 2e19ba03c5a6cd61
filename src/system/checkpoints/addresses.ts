/** Which web addresses the agent wrote into notes. Only hashes are kept, as they outlive chats and checkpoints. */
import { addressesIn, isRecordedNote } from '../../core/note-addresses';
import { breathe } from '../../core/pace';
import { type Delta, type PathState, sameContent } from '../../core/system/checkpoints';
import { hashOf, readBlob } from './blobs';
import type { Log } from './log';

const keyOf = (address: string): string => hashOf(Buffer.from(address)).slice(0, 24);

/** Null when the content was not saved. */
async function addressesAt(log: Log, path: string, state: PathState): Promise<Set<string> | null> {
  if (state.kind !== 'file' || !isRecordedNote(path)) return new Set();
  const bytes = state.hash && (await readBlob(log, state.hash));
  return bytes ? addressesIn(new TextDecoder().decode(bytes)) : null;
}

async function count(
  log: Log,
  { path, from = path, before, after }: Delta,
  counts: Map<string, number>,
): Promise<void> {
  if (sameContent(before, after) && isRecordedNote(from) === isRecordedNote(path)) return;
  const [old, next] = [await addressesAt(log, from, before), await addressesAt(log, path, after)];
  if (!next) return;
  const add = (address: string, notes: number): unknown =>
    counts.set(keyOf(address), (counts.get(keyOf(address)) ?? 0) + notes);
  for (const address of next) if (!old?.has(address)) add(address, 1);
  for (const address of old ?? []) if (!next.has(address)) add(address, -1);
}

/** Adds the operations since the last time to the tally. It must come before their contents are removed. */
export async function tallyAddresses(log: Log): Promise<void> {
  const operations = await log.read(({ ledger }) => [...ledger.untallied.values()]);
  if (operations.length === 0) return;
  const counts = new Map<string, number>();
  for (const delta of operations.flatMap(({ deltas }) => deltas)) {
    await breathe();
    await count(log, delta, counts);
  }
  const ids = operations.map(({ id }) => id);
  const added = await log.use((open) => {
    const isFirst = ids.every((id) => open.ledger.untallied.has(id));
    if (isFirst) open.add({ type: 'tally', operations: ids, counts: [...counts] });
    return isFirst;
  });
  if (!added) await tallyAddresses(log);
}

export async function notesGiven(log: Log, address: string): Promise<number> {
  await tallyAddresses(log);
  return log.read(({ ledger }) => ledger.addresses.get(keyOf(address)) ?? 0);
}
