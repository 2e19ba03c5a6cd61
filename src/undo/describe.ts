import type { Change, FileDiff, FileVersions } from '../diff/changes';
import { diffTexts } from '../diff/diff';
import { lenientFrontMatterOf } from '../markdown/front-matter';
import { undoParts } from '../merge/merge';
import { mapYielding } from '../platform/yield-to-ui';
import { hasPrivateMark } from '../privacy/private-mark';
import { isSealed } from '../vault/place';
import { allUndone, clashesIn } from './plan/clashes';
import { isFolderDelta } from './plan/lineage';
import { readText } from './plan/tracks';
import type { UndoDeps } from './restore';
import { type CheckpointStore, type Delta, type PathState, sameContent } from './store';
import type { Restored } from './undo-state';

/** The deltas of one file, oldest first. */
type Chain = [Delta, ...Delta[]];

const lastOf = (chain: Chain): Delta => chain.at(-1) ?? chain[0];

const textAt = async (store: CheckpointStore, state: PathState): Promise<string | null> =>
  state.kind === 'absent' ? '' : readText(store, state);

/** Whether a file is private, judging by all its paths and versions. */
export type IsPrivate = (paths: string[], texts: (string | null)[]) => Promise<boolean>;

/** Also checks stored texts, because the vault knows nothing of deleted notes or earlier versions. */
export async function privacyTestFor({ store, vault }: UndoDeps, candidates: string[]): Promise<IsPrivate> {
  const places = candidates.length > 0 ? await vault.locateAll(candidates).catch(() => []) : [];
  const open = new Set(candidates.filter((_, at) => places[at] && !isSealed(places[at])));
  return async (paths, texts) => {
    for (const text of texts) if (text && lenientFrontMatterOf(text) && (await hasPrivateMark(text))) return true;
    return !paths.every((path) => open.has(path));
  };
}

const pathsOf = (chain: Chain): [from: string, path: string] => [chain[0].from ?? chain[0].path, lastOf(chain).path];

/** The user's edits between two changes are applied to both sides, so that the diff shows only the agent's work. */
async function versionsOf(store: CheckpointStore, chain: Chain): Promise<[string | null, string | null]> {
  let before = await textAt(store, chain[0].before);
  let previous = chain[0];
  for (const delta of chain.slice(1)) {
    if (before !== null && !sameContent(previous.after, delta.before)) {
      const [left, found] = [await readText(store, previous.after), await readText(store, delta.before)];
      const parts = left !== null && found !== null ? await undoParts(delta.path, before, left, found) : null;
      if (parts && clashesIn(parts).length === 0) before = allUndone(parts);
    }
    previous = delta;
  }
  const untouched = chain.length === 1 && sameContent(chain[0].before, chain[0].after);
  return [before, untouched ? before : await textAt(store, previous.after)];
}

async function diffChain(store: CheckpointStore, isPrivate: IsPrivate, chain: Chain): Promise<FileDiff> {
  const [{ before }, { after }] = [chain[0], lastOf(chain)];
  const [from, path] = pathsOf(chain);
  const moved = from !== path && before.kind !== 'absent' && after.kind !== 'absent';
  const kind =
    after.kind === 'absent' ? 'deleted' : before.kind === 'absent' ? 'created' : moved ? 'moved' : 'modified';
  const diff: FileDiff = { path, ...(moved && { from }), kind, added: 0, removed: 0, hunks: [] };
  const [old, next] = await versionsOf(store, chain);
  if (await isPrivate([path, from], [old, next])) return { ...diff, opaque: 'private' };
  if (old !== null && next !== null) return { ...diff, ...(await diffTexts(old, next)) };
  const opaque = (['folder', 'symlink'] as const).find((each) => before.kind === each || after.kind === each);
  // A folder that is not scanned inside, such as `.git`, is recorded as one file with no mode.
  const unscanned = before.kind === 'file' && before.mode === 0 && before.hash === null;
  return { ...diff, opaque: unscanned ? 'folder' : (opaque ?? 'binary') };
}

/** Whether undoing it would need a content that was never saved. */
export const isUncaptured = ({ before, after }: Delta): boolean =>
  before.kind === 'file' && before.hash === null && !sameContent(before, after);

export async function toChanges(deps: UndoDeps, deltas: Delta[]): Promise<(Change & Partial<Restored>)[]> {
  const shown = deltas.filter(({ hidden }) => !hidden);
  const isPrivate = await privacyTestFor(
    deps,
    shown.flatMap((delta) => pathsOf([delta])),
  );
  return mapYielding(shown, async (delta) => {
    const { path, from, kind, added, removed, opaque } = await diffChain(deps.store, isPrivate, [delta]);
    const { id, uncertain, undoes, partly, beside } = delta;
    return {
      ...{ id, path, kind, added, removed },
      ...(from !== undefined && { from }),
      ...(opaque && { opaque }),
      ...(isUncaptured(delta) && { uncaptured: true }),
      ...(uncertain && { uncertain }),
      ...(undoes && { undoes }),
      ...(partly && { partly }),
      ...(beside && { beside }),
    };
  });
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
export async function netDiffs(deps: UndoDeps, changeIds: string[]): Promise<FileDiff[]> {
  const chains = (await chainsOf(deps.store, changeIds)).filter(
    (chain) => chain[0].before.kind !== 'absent' || lastOf(chain).after.kind !== 'absent',
  );
  const isPrivate = await privacyTestFor(deps, chains.flatMap(pathsOf));
  return mapYielding(chains, (chain) => diffChain(deps.store, isPrivate, chain));
}

export async function netVersions(deps: UndoDeps, changeIds: string[], path: string): Promise<FileVersions | null> {
  const chains = await chainsOf(deps.store, changeIds);
  const chain =
    chains.findLast((each) => lastOf(each).path === path) ?? chains.find((each) => each.some((d) => d.path === path));
  if (!chain) return null;
  const [before, after] = await versionsOf(deps.store, chain);
  const isPrivate = await privacyTestFor(deps, pathsOf(chain));
  return before === null || after === null || (await isPrivate(pathsOf(chain), [before, after]))
    ? null
    : { before, after };
}
