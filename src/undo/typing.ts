import { asInEditor } from '../diff/passages';
import { asObsidianSpells } from '../paths';
import { yieldToUi } from '../platform/yield-to-ui';
import { withoutBom } from '../text/bom';
import type { Vault } from '../vault/vault';
import type { Keystroke } from './checkpoints';
import { readText } from './plan/tracks';
import type { CheckpointStore, Delta, PathState } from './store';

/** Returns the function that stops listening. */
export type WatchTyping = (listener: (keystroke: Keystroke) => void) => () => void;

export interface TimedKeystroke extends Keystroke {
  at: number;
}

/** Leaves out the files that only the user changed while a command ran, and marks those that both did. */
export async function withoutTyping(
  { store, vault }: { store: CheckpointStore; vault: Pick<Vault, 'follow'> },
  deltas: Delta[],
  typing: TimedKeystroke[],
): Promise<Delta[]> {
  // A note that was renamed twice meanwhile was typed in under a name that no delta has.
  const pathsNow = new Map<string, string>();
  for (const { path, at } of typing)
    if (!pathsNow.has(path)) pathsNow.set(path, asObsidianSpells((await vault.follow(path, at)) ?? path));
  const kept: Delta[] = [];
  for (const delta of deltas) {
    const [from, to] = [delta.from ?? delta.path, delta.path].map(asObsidianSpells);
    const typed = delta.hidden
      ? []
      : typing.filter(({ path }) => path === from || path === to || pathsNow.get(path) === to);
    if (typed.length === 0) kept.push(delta);
    else if (!(await isOnlyTyping(store, typed, delta))) kept.push({ ...delta, mixed: true });
    else if (delta.from !== undefined) kept.push({ ...delta, after: delta.before });
  }
  return kept;
}

/** Whether typing alone explains the change: the editor held both states, with no reload from disk between. */
async function isOnlyTyping(store: CheckpointStore, typed: Keystroke[], { before, after }: Delta): Promise<boolean> {
  const textAt = async (state: PathState): Promise<string | null> => {
    const text = state.kind === 'absent' ? '' : await readText(store, state);
    return text && asInEditor(text);
  };
  if (after.kind === 'absent') return false;
  const unmet = new Set([await textAt(before), await textAt(after)]);
  let last: string | undefined;
  for (const keystroke of typed) {
    await yieldToUi();
    const from = keystroke.before();
    if (last !== undefined && from !== last) return false;
    last = keystroke.after();
    for (const text of [from, last]) unmet.delete(withoutBom(text));
  }
  return unmet.size === 0;
}
