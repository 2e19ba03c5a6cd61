import { parentsOf } from '../changes/undo-tracks';
import type { Claim, Targets } from '../core/checkpoints';
import { folderOf } from '../core/place';
import type { Delta, PathState } from '../core/system/checkpoints';

/** File times are this coarse on FAT. */
const CLOCK_SLACK_MS = 2000;

/** Undo asks before it takes back such a change. */
export const disputed = (delta: Delta): Delta => ({ ...delta, uncertain: true, mixed: true });

const endsOf = ({ path, from }: Delta): string[] => (from === undefined ? [path] : [path, from]);

/** What hard links to one file share. Where the disk gives no node, that is their content. */
const identityOf = (state: PathState): string[] =>
  state.kind === 'file' ? [state.node ?? state.hash ?? String(state.size)] : [];

/** Leaves out what the command cannot have done. `targeted` is what lay at the paths that it names. */
function withinClaims(deltas: Delta[], claims: (path: string) => Claim, targeted: PathState[]): Delta[] {
  const claimOf = (delta: Delta): Claim =>
    (['likely', 'doubtful'] as const).find((claim) => endsOf(delta).some((path) => claims(path) === claim)) ?? 'none';
  const judged = deltas.map((delta) => ({ delta, claim: delta.uncertain ? claimOf(delta) : 'likely' }));
  const reached = judged.flatMap(({ delta, claim }) => (claim === 'none' ? [] : [delta.before, delta.after]));
  const files = new Set([...targeted, ...reached].flatMap(identityOf));
  const handlesLinks = [...targeted, ...reached].some(({ kind }) => kind === 'symlink');
  const kept = judged.flatMap(({ delta, claim }) => {
    if (claim === 'likely') return [delta];
    const isLinked = handlesLinks || identityOf(delta.before).some((file) => files.has(file));
    return claim === 'doubtful' || isLinked ? [disputed(delta)] : [];
  });
  const parents = parentsOf(kept.filter(({ hidden }) => !hidden));
  // A folder that was hidden for the sake of someone else's file may still be the command's own.
  return kept.flatMap((delta) => {
    if (!delta.hidden || parents.has(delta.path)) return [delta];
    return claims(delta.path) === 'none' ? [] : [{ ...delta, hidden: false }];
  });
}

/** Sorts out what sync or another program did, or is likely to have done, while a command ran from `began` on. */
export function withDoubts(
  seen: Delta[],
  { claims, mentions }: Targets,
  began: number,
  targeted: PathState[],
): Delta[] {
  const deltas = claims ? withinClaims(seen, claims, targeted) : seen;
  const newFolders = new Set(
    deltas.flatMap(({ path, before, after }) => (before.kind === 'absent' && after.kind === 'folder' ? path : [])),
  );
  // Sync dates a file from its edit elsewhere. An archive's files are old too, but come in a folder of their own.
  const looksSynced = ({ path, from, before, after }: Delta): boolean =>
    from === undefined &&
    after.kind === 'file' &&
    after.mtime < began - CLOCK_SLACK_MS &&
    (before.kind === 'file' ? after.mtime > before.mtime + CLOCK_SLACK_MS : !newFolders.has(folderOf(path)));
  // A script that spells out some of the files that it changed has probably spelled out all.
  const mentioned = new Set(deltas.filter((delta) => mentions && delta.uncertain && endsOf(delta).some(mentions)));
  const isOdd = (delta: Delta): boolean => mentioned.size > 0 && !mentioned.has(delta);
  return deltas.map((delta) => (delta.uncertain && (looksSynced(delta) || isOdd(delta)) ? disputed(delta) : delta));
}
