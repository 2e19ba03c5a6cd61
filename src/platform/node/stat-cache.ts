import type { Stats } from 'node:fs';

type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>;

/** Timestamp resolution: two changes within it get the same time. Whole seconds suggest FAT, which has two seconds. */
const tickMs = (time: number): number => (time % 1000 === 0 ? 2000 : 50);

/** Whether the timestamps are old enough that another change would alter them. */
export const hasStableTimes = ({ mtimeMs, ctimeMs }: Stamp): boolean =>
  [mtimeMs, ctimeMs].every((time) => Math.abs(Date.now() - time) > tickMs(time));

/** Caches a value per file or folder until its inode, size or timestamps change. */
export class StatCache<Value> {
  private readonly known = new Map<string, Stamp & { value: Value }>();

  /** `stats` must be fresh. A null from `read` is not cached. */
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
