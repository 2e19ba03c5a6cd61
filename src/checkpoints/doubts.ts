import type { Targets } from '../core/checkpoints';
import { folderOf } from '../core/place';
import type { Delta } from '../core/system/checkpoints';

/** File times are this coarse on FAT. */
const CLOCK_SLACK_MS = 2000;

/** Undo asks before it takes back such a change. */
export const disputed = (delta: Delta): Delta => ({ ...delta, uncertain: true, mixed: true });

/** Marks what sync or another program is likely to have done while a command ran, from `began` on. */
export function withDoubts(deltas: Delta[], targets: Targets, began: number): Delta[] {
  const newFolders = new Set(
    deltas.flatMap(({ path, before, after }) => (before.kind === 'absent' && after.kind === 'folder' ? path : [])),
  );
  // Sync dates a file from its edit elsewhere. An archive's files are old too, but come in a folder of their own.
  const looksSynced = ({ path, from, before, after }: Delta): boolean =>
    from === undefined &&
    after.kind === 'file' &&
    after.mtime < began - CLOCK_SLACK_MS &&
    (before.kind === 'file' ? after.mtime > before.mtime + CLOCK_SLACK_MS : !newFolders.has(folderOf(path)));
  return deltas.map((delta) => (delta.uncertain && (targets.only || looksSynced(delta)) ? disputed(delta) : delta));
}
