import type { Turn } from './turn';

/** Call before a checkpoint, which would take what a palette command wrote late for the earlier state, and at the end. */
export async function logLateChanges({ id, log, deps }: Turn): Promise<void> {
  const changes = (await deps.lateWrites?.record(log.id)) ?? [];
  if (changes.length > 0) log.append({ type: 'files-changed', turnId: id, changes });
}
