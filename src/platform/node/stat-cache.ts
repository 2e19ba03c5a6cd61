import type { Stats } from 'node:fs';

type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

/** A second change within one tick of the disk's clock leaves the times as they were. Some tick every two seconds. */
const tickMs = (time: number): number => (time % 1000 === 0 ? 2000 : 50);

/** Whether a further change would show in the times. */
export const hasStableTimes = ({ mtimeMs, ctimeMs }: Stamp): boolean =>
  [mtimeMs, ctimeMs].every((time) => Math.abs(Date.now() - time) > tickMs(time));

/** What was learnt by reading files or folders, for as long as their size and times stay the same. */
export class StatCache<Value> {
  private readonly known = new Map<string, Stamp & { value: Value }>();

  /** `stats` must have been taken just now. A null from `read` is not kept. */
  get<Read extends Value | null>(location: string, stats: Stamp, read: () => Read): Value | Read {
    const { ino, size, mtimeMs, ctimeMs } = stats;
    const known = this.known.get(location);
    if (known?.ino === ino && known.size === size && known.mtimeMs === mtimeMs && known.ctimeMs === ctimeMs)
      return known.value;
    const settled = hasStableTimes(stats);
    const value = read();
    if (value !== null && settled) this.known.set(location, { ino, size, mtimeMs, ctimeMs, value });
    return value;
  }
}

export const fileIdOf = ({ ino, birthtimeMs }: Stats): string | undefined =>
  ino && birthtimeMs ? `${ino}@${birthtimeMs}` : undefined;
