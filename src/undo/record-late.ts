import type { Change } from '../diff/changes';
import { attributeChanges } from './attribute';
import { toDeltas } from './deltas';
import { toChanges } from './describe';
import { endOperation, newId } from './recover';
import type { UndoDeps } from './restore';
import type { ChangeIntent } from './store';
import { type TimedKeystroke, withoutTyping } from './typing';

/** Records all that has changed since the store last looked, as changes that may be anyone's. Needs the lock. */
export async function recordLate(deps: UndoDeps, chatId: string, typing: TimedKeystroke[]): Promise<Change[]> {
  const intent: ChangeIntent = { work: 'change', id: newId(), chatId, scan: true, late: true, paths: [], moves: [] };
  await deps.store.begin(intent);
  const seen = attributeChanges(toDeltas(intent, await deps.store.observe()), { named: [] }, []);
  const deltas = await withoutTyping(deps, seen, typing);
  await endOperation(deps.store, intent, deltas);
  return toChanges(deps, deltas);
}
