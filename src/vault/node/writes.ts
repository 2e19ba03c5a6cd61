/**
 * Files are written in place, since renaming a new one over a note would cost it its creation time and its hard links.
 * That is not atomic, so both versions are first copied to a journal, from which an interrupted write is rolled back.
 * Against a power cut the journal is flushed first, unless a checkpoint has done that for a whole batch at once.
 */
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { tryOr } from '../../platform/errors';
import { appDataDir } from '../../platform/node/app-data';
import { sha256 } from '../../platform/node/file-hash';
import { tryFlushSync } from '../../platform/node/flush';
import { namesIn } from '../../platform/node/real-path';
import { sameBytes } from '../../text/file-text';
import { isTorn, type Writes } from '../writes';

interface JournalEntry {
  location: string;
  before: Uint8Array | null;
  after: Uint8Array;
}

/** For what is typed, and what else is written, between the check for room and the write. */
const SPARE_BYTES = 2 ** 14;

const unlessMissing = (error: unknown): null => {
  if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  return null;
};

function read(location: string): Uint8Array | null {
  try {
    return fs.readFileSync(location);
  } catch (error) {
    return unlessMissing(error);
  }
}

/** Grows the file first, so that a disk without room fails before any of the present bytes is touched. */
function overwrite(location: string, now: Uint8Array | null, next: Uint8Array | null): void {
  if (!next) return fs.rmSync(location, { force: true });
  if (!now) fs.mkdirSync(dirname(location), { recursive: true });
  const file = fs.openSync(location, now ? 'r+' : 'wx');
  const put = (start: number, end: number): void => {
    for (let at = start; at < end;) at += fs.writeSync(file, next, at, end - at, at);
  };
  try {
    const shared = Math.min(now?.length ?? 0, next.length);
    // Only what differs, as a copy-on-write disk needs new room for each block that is written.
    let [start, end] = [0, shared];
    while (start < end && now?.[start] === next[start]) start++;
    while (start < end && now?.[end - 1] === next[end - 1]) end--;
    put(shared, next.length);
    put(start, end);
    fs.ftruncateSync(file, next.length);
  } finally {
    fs.closeSync(file);
  }
}

function encode({ location, before, after }: JournalEntry): Buffer {
  const body = Buffer.concat([before ?? new Uint8Array(), after]);
  const header = JSON.stringify([location, before?.length ?? null, after.length, sha256(body)]);
  return Buffer.concat([Buffer.from(`${header}\n`), body]);
}

type Header = [location: string, before: number | null, after: number, checksum?: string];

/** Null for an entry that is not whole. Its write never began, or a checkpoint covers it. */
function decode(bytes: Buffer): JournalEntry | null {
  const start = bytes.indexOf('\n') + 1;
  const header = tryOr(null, () => JSON.parse(bytes.toString('utf8', 0, start)) as Header);
  if (!header) return null;
  const [location, old, next, checksum] = header;
  const middle = start + (old ?? 0);
  if (bytes.length !== middle + next || (checksum && checksum !== sha256(bytes.subarray(start)))) return null;
  return { location, before: old === null ? null : bytes.subarray(start, middle), after: bytes.subarray(middle) };
}

/** Saves the entry in the first of the folders that takes it. */
function journal(folders: string[], entry: JournalEntry): string {
  let problem: unknown;
  for (const folder of folders) {
    const file = join(folder, randomUUID());
    try {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      fs.writeFileSync(file, encode(entry), { mode: 0o600, flag: 'wx' });
      return file;
    } catch (error) {
      problem ??= error;
      if (fs.existsSync(file)) fs.rmSync(file);
    }
  }
  throw problem;
}

/** Puts the old bytes back, unless someone has written the file since. If that fails, the entry stays for another try. */
function rollBack(file: string, hasJustFailed: boolean): void {
  try {
    // Anyone can write to the temporary folder.
    if (process.getuid && fs.lstatSync(file).uid !== process.getuid()) return;
    const entry = decode(fs.readFileSync(file));
    const now = entry && read(entry.location);
    const isBroken = entry && now && ((hasJustFailed && entry.before) || isTorn(entry.before, entry.after, now));
    if (isBroken && !sameBytes(now, entry.before)) {
      // First frees the space that the write took.
      if (entry.before && now.length > entry.before.length) fs.truncateSync(entry.location, entry.before.length);
      overwrite(entry.location, now, entry.before);
      tryFlushSync([entry.location]);
    }
    fs.rmSync(file);
  } catch {
    // The write's own error is the one to report.
  }
}

/** An editor whose text cannot be saved would go on trying, so it is not changed in the first place. */
function requireWritable(location: string, size: number): void {
  fs.accessSync(location, fs.constants.W_OK);
  const { blocks, bavail, bsize } = fs.statfsSync(location);
  // Some network disks report no size at all.
  if (blocks > 0 && bavail * bsize < size + SPARE_BYTES) throw new Error('ENOSPC: no space left on device');
}

/** Rolls back at once what an earlier process left half written, before anything reads it. */
export function createWrites(root: string, isCheckpointed: (path: string) => boolean = () => false): Writes {
  const key = sha256(root).slice(0, 16);
  const folders = [join(appDataDir(), 'writes', key), join(tmpdir(), `consilience-writes-${key}`)];
  /** The entries in use, each with what must be flushed before it goes. */
  const open = new Map<string, string[]>();
  const recover = (): void => {
    for (const file of folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))))
      if (!open.has(file)) rollBack(file, false);
  };
  recover();

  function begin(path: string, before: Uint8Array | null, after: Uint8Array): string | null {
    const location = resolve(root, path);
    recover();
    if (!sameBytes(read(location), before)) return null;
    const file = journal(folders, { location, before, after });
    const flushes = !isCheckpointed(path);
    if (flushes) tryFlushSync([file, dirname(file), dirname(dirname(file))]);
    open.set(file, flushes ? [location, dirname(location)] : []);
    return file;
  }

  function end(file: string, failed: boolean): void {
    tryFlushSync(open.get(file) ?? []);
    if (!open.delete(file)) return;
    if (failed) rollBack(file, true);
    else fs.rmSync(file, { force: true });
  }

  // Each is synchronous, so that nothing of ours comes between the comparison and the write.
  const promised = <T>(work: () => T): Promise<T> => new Promise((done) => done(work()));
  return {
    replace: (path, before, after) =>
      promised(() => {
        const file = begin(path, before, after);
        if (file === null) return false;
        try {
          overwrite(resolve(root, path), before, after);
        } catch (error) {
          end(file, true);
          throw error;
        }
        end(file, false);
        return true;
      }),
    beginWrite: (path, before, after) =>
      promised(() => {
        if (before) requireWritable(resolve(root, path), after.length);
        return begin(path, before, after);
      }),
    endWrite: (id, failed) => promised(() => end(id, failed)),
  };
}
