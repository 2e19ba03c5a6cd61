import { closeSync, constants, fdatasync, fstatSync, ftruncateSync, openSync, statSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createQueue } from '../../platform/queue';
import { yieldToUi } from '../../platform/yield-to-ui';
import { encodeFrame, HEADER_BYTES, newHeader, readAt, readFrames, readHeader } from './frames';
import { type Extent, StoreIndex, type LogRecord } from './store-index';
import { acquireLock } from './lock';

export interface LogView {
  index: StoreIndex;
  data(extent: Extent): Buffer;
}

/** The log, while this window holds its lock. */
export interface OpenLog extends LogView {
  /** Takes effect at once. What the disk has no room for waits in memory, and makes `flush` throw. */
  add(record: LogRecord, data?: Buffer): void;
  /** Like `add` and `flush`, but has no effect if it throws. */
  commit(record: LogRecord): Promise<void>;
  /** Throws unless all that was added has been written. */
  write(): void;
  flush(): Promise<void>;
  /** Closes the file early, since Windows cannot replace an open file. */
  close(): void;
}

/** One append-only file holds the contents, the manifest and the journal, so one flush makes all three durable. */
export class StoreLog {
  readonly path: string;
  /** Up to date within `use`; otherwise as of the last one. */
  index = new StoreIndex();
  size = 0;
  private header = '';
  private readonly unsaved: { record: LogRecord; extent: Extent }[] = [];
  private readonly enqueue = createQueue();

  constructor(readonly folder: string) {
    this.path = join(folder, 'log');
  }

  /** Runs `task` alone, after reading what other windows have appended. */
  use<T>(task: (log: OpenLog) => T | Promise<T>): Promise<T> {
    return this.enqueue(async () => {
      await yieldToUi();
      const release = await acquireLock(join(this.folder, 'log-lock'));
      let fd: number | undefined;
      const close = (): void => {
        if (fd !== undefined) closeSync(fd);
        fd = undefined;
      };
      try {
        fd = openSync(this.path, constants.O_RDWR | constants.O_CREAT, 0o600);
        await this.catchUp(fd);
        return await task(this.opened(fd, close));
      } finally {
        close();
        release();
      }
    });
  }

  /** Like `use`, but skips the lock if no other window has written, since existing records never change. */
  async read<T>(task: (log: LogView) => T | Promise<T>): Promise<T> {
    const done = await this.enqueue(async () => {
      await yieldToUi();
      if (statSync(this.path, { throwIfNoEntry: false })?.size !== this.size) return null;
      const fd = openSync(this.path, 'r');
      try {
        return readHeader(fd) === this.header ? { result: await task(this.opened(fd, () => {})) } : null;
      } finally {
        closeSync(fd);
      }
    });
    return done ? done.result : this.use(task);
  }

  private async catchUp(fd: number): Promise<void> {
    let header = readHeader(fd);
    if (header.length < HEADER_BYTES) {
      writeAll(fd, newHeader(), 0);
      header = readHeader(fd);
      await flushFolder(this.folder);
    }
    const end = fstatSync(fd).size;
    const rewritten = header !== this.header || end < this.size;
    const index = rewritten ? new StoreIndex() : this.index;
    let size = rewritten ? HEADER_BYTES : this.size;
    for await (const frame of readFrames(fd, size, end)) {
      index.apply(frame.record as LogRecord, { start: frame.dataStart, length: frame.end - frame.dataStart });
      size = frame.end;
    }
    if (size < end) ftruncateSync(fd, size);
    if (rewritten) for (const { record, extent } of this.unsaved) index.apply(record, extent);
    [this.header, this.index, this.size] = [header, index, size];
  }

  private opened(fd: number, close: () => void): OpenLog {
    const write = (): void => {
      for (let next = this.unsaved[0]; next; next = this.unsaved[0]) {
        this.append(fd, next.record, next.extent);
        this.unsaved.shift();
      }
    };
    const flush = async (): Promise<void> => {
      write();
      await promisify(fdatasync)(fd);
    };
    return {
      index: this.index,
      write,
      flush,
      close,
      data: ({ start, length, unsaved }) => unsaved ?? readAt(fd, start, length),
      add: (record, data) => {
        const extent = { start: 0, length: data?.length ?? 0, unsaved: data };
        this.index.apply(record, extent);
        if (this.unsaved.push({ record, extent }) > 1) return;
        try {
          write();
        } catch {
          // It stays in `unsaved`, where the next `write` meets the same error or succeeds.
        }
      },
      commit: async (record) => {
        write();
        const [size, extent] = [this.size, { start: 0, length: 0 }];
        this.append(fd, record, extent);
        await flush().catch((error: unknown) => {
          ftruncateSync(fd, (this.size = size));
          throw error;
        });
        this.index.apply(record, extent);
      },
    };
  }

  private append(fd: number, record: LogRecord, extent: Extent): void {
    const frame = encodeFrame(record, extent.unsaved);
    writeAll(fd, frame, this.size);
    this.size += frame.length;
    extent.start = this.size - extent.length;
    delete extent.unsaved;
  }
}

export function writeAll(fd: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length;) done += writeSync(fd, bytes, done, bytes.length - done, position + done);
}

export async function flushFile(path: string, flags = 'r+'): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}

/** Makes the names in a folder durable. Windows has no such call. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform !== 'win32') await flushFile(path, 'r');
}
