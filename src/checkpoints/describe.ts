import { diffTexts } from '../changes/diff';

import { mergeUndo } from '../changes/merge';
import { isFolderDelta } from '../changes/undo-lineage';
import { readText } from '../changes/undo-tracks';
import type { Change, FileDiff, FileVersions, Restored } from '../core/changes';
import { breathe } from '../core/pace';
import { isSealed } from '../core/place';
import { type CheckpointStore, type Delta, type PathState, sameContent } from '../core/system/checkpoints';
import type { Disk } from './restore';

/** The deltas of one file, oldest first. */
type Chain = [Delta, ...Delta[]];

const lastOf = (chain: Chain): Delta => chain.at(-1) ?? chain[0];

const textAt = async (store: CheckpointStore, state: PathState): Promise<string | null> =>
  state.kind === 'absent' ? '' : readText(store, state);

/** The vault judges a note by what it is now, which says nothing of a deleted note or of an earlier version. */
export async function isPrivate({ store, vault }: Disk, paths: string[], texts: (string | null)[]): Promise<boolean> {
  for (const text of texts) if (text && (await store.isMarkedPrivate(text))) return true;
  const places = await Promise.all([...new Set(paths)].map((path) => vault.locate(path).catch(() => null)));
  return places.some((place) => !place || isSealed(place));
}

/** What the user wrote between two changes is put on both sides, so that only the AI's work differs. */
async function versionsOf(store: CheckpointStore, chain: Chain): Promise<[string | null, string | null]> {
  let before = await textAt(store, chain[0].before);
  let previous = chain[0];
  for (const delta of chain.slice(1)) {
    if (before !== null && !sameContent(previous.after, delta.before)) {
      const [left, found] = [await readText(store, previous.after), await readText(store, delta.before)];
      const merged = left !== null && found !== null ? mergeUndo(before, left, found) : null;
      if (merged?.clean) before = merged.text;
    }
    previous = delta;
  }
  return [before, await textAt(store, previous.after)];
}

async function diffChain(disk: Disk, chain: Chain): Promise<{ diff: FileDiff; versions: FileVersions | null }> {
  await breathe();
  const [{ before }, { path, after }] = [chain[0], lastOf(chain)];
  const from = chain[0].from ?? chain[0].path;
  const moved = from !== path && before.kind !== 'absent' && after.kind !== 'absent';
  const kind =
    after.kind === 'absent' ? 'deleted' : before.kind === 'absent' ? 'created' : moved ? 'moved' : 'modified';
  const diff: FileDiff = { path, ...(moved && { from }), kind, added: 0, removed: 0, hunks: [] };
  const [old, next] = await versionsOf(disk.store, chain);
  if (await isPrivate(disk, [path, from], [old, next])) return { diff: { ...diff, opaque: 'private' }, versions: null };
  if (old !== null && next !== null) {
    return { diff: { ...diff, ...(await diffTexts(old, next)) }, versions: { before: old, after: next } };
  }
  const opaque = (['folder', 'symlink'] as const).find((each) => before.kind === each || after.kind === each);
  return { diff: { ...diff, opaque: opaque ?? 'binary' }, versions: null };
}

/** Whether undoing it would need a content that was never saved. */
export const isUncaptured = ({ before, after }: Delta): boolean =>
  before.kind === 'file' && before.hash === null && !sameContent(before, after);

export async function toChanges(disk: Disk, deltas: Delta[]): Promise<(Change & Partial<Restored>)[]> {
  const changes = [];
  for (const delta of deltas.filter(({ hidden }) => !hidden)) {
    const { path, from, kind, added, removed, opaque } = (await diffChain(disk, [delta])).diff;
    const { id, uncertain, undoes } = delta;
    changes.push({
      ...{ id, path, kind, added, removed },
      ...(from !== undefined && { from }),
      ...(opaque && { opaque }),
      ...(isUncaptured(delta) && { uncaptured: true }),
      ...(uncertain && { uncertain }),
      ...(undoes && { undoes }),
    });
  }
  return changes;
}

async function chainsOf(store: CheckpointStore, changeIds: string[]): Promise<Chain[]> {
  const wanted = new Set(changeIds);
  const chains: Chain[] = [];
  const ends = new Map<string, Chain>();
  const key = (delta: Delta, path: string): string => (isFolderDelta(delta) ? `${path}/` : path);
  for (const { deltas } of await store.history(changeIds)) {
    const steps = deltas.filter(({ id }) => wanted.has(id)).sort((a, b) => Number(!a.from) - Number(!b.from));
    const continued = steps.map((delta) => {
      const source = key(delta, delta.from ?? delta.path);
      const chain = ends.get(source);
      ends.delete(source);
      return chain;
    });
    steps.forEach((delta, at) => {
      const chain = continued[at] ?? [delta];
      if (continued[at]) chain.push(delta);
      else chains.push(chain);
      if (!ends.has(key(delta, delta.path))) ends.set(key(delta, delta.path), chain);
    });
  }
  return chains;
}

/** A file that was made and then deleted again has no net effect, and is left out. */
export async function netDiffs(disk: Disk, changeIds: string[]): Promise<FileDiff[]> {
  const diffs: FileDiff[] = [];
  for (const chain of await chainsOf(disk.store, changeIds)) {
    if (chain[0].before.kind === 'absent' && lastOf(chain).after.kind === 'absent') continue;
    diffs.push((await diffChain(disk, chain)).diff);
  }
  return diffs;
}

export async function netVersions(disk: Disk, changeIds: string[], path: string): Promise<FileVersions | null> {
  const chains = await chainsOf(disk.store, changeIds);
  const chain =
    chains.findLast((each) => lastOf(each).path === path) ?? chains.find((each) => each.some((d) => d.path === path));
  return chain ? (await diffChain(disk, chain)).versions : null;
}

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
