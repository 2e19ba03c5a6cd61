/** A sandbox hides the private notes that were there when it started. One that comes or is replaced later lies open. */
import type { System } from '../core/system';

export const HELD_BACK =
  '[The output is held back: a private note was added, moved or replaced during the call, so it could have been read. ' +
  'The call did run, and its changes remain. If it only read, run it again.]';

/** Call just before the process starts. The result tells which of the paths that are private by then were not hidden. */
export async function watchHidden(
  { shell }: Pick<System, 'shell'>,
  hidden: string[],
): Promise<(now: string[]) => Promise<string[]>> {
  const before = await shell.identify(hidden);
  const known = new Map(hidden.map((path, at) => [path, before[at]]));
  return async (now) => {
    const after = await shell.identify(now);
    return now.filter((path, at) => known.get(path) !== after[at]);
  };
}
