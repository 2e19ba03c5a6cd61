import { readText } from '../changes/undo-tracks';
import { breathe } from '../core/pace';
import { type CheckpointStore, sameContent } from '../core/system/checkpoints';

/** Where it cannot tell, because a content is missing, it says yes: the answer decides whether an address is trusted. */
export async function introduced(
  store: CheckpointStore,
  path: string,
  text: string | ((whole: string) => boolean),
): Promise<boolean> {
  const holds = typeof text === 'string' ? (whole: string): boolean => whole.includes(text) : text;
  const [sighting] = await store.look([path]);
  const nodes = new Set([sighting?.state.kind === 'file' && sighting.state.node].filter(Boolean));
  const paths = new Set([path]);
  for (const { work, deltas } of (await store.history()).toReversed()) {
    await breathe();
    for (const delta of deltas) {
      const { before, after } = delta;
      if (after.kind !== 'file' || !(paths.has(delta.path) || nodes.has(after.node))) continue;
      paths.add(delta.from ?? delta.path);
      if (before.kind === 'file' && before.node) nodes.add(before.node);
      // An undo brings back only what was in this file before, unless it puts it under a new name.
      if (sameContent(before, after) || (work === 'undo' && !delta.beside)) continue;
      const [old, next] = [await readText(store, before), await readText(store, after)];
      if ((next === null || holds(next)) && !holds(old ?? '')) return true;
    }
  }
  return false;
}
