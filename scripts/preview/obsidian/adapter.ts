import type { DataWriteOptions, ListedFiles, Stat } from 'obsidian';
import type { Disk } from '../backend';
import type { Host } from './app';
import type { FileTree } from './file-tree';
import { nameOf, normalizePath } from './paths';

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
const textOf = (bytes: Uint8Array): string => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);

/** Changes run one at a time, and each has raised its vault events by the time it resolves. */
export class FileSystemAdapter {
  private readonly disk: Disk;
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly host: Host,
    private readonly tree: FileTree,
  ) {
    this.disk = host.disk;
  }

  /** Lists the folder, then follows outside changes to it until the signal aborts. */
  async load(signal: AbortSignal, onChange: (path: string) => Promise<void>): Promise<void> {
    const follow = (paths: string[]): void => {
      for (const path of paths)
        this.queue(() => this.tree.refresh(path))
          .then(() => onChange(path))
          .catch(console.error);
    };
    this.disk.watch(follow, signal).catch(console.error);
    await this.queue(() => this.tree.load());
  }

  getName(): string {
    return nameOf(normalizePath(this.host.vaultRoot));
  }
  getBasePath(): string {
    return this.host.vaultRoot;
  }
  getResourcePath(path: string): string {
    return this.host.resourceUrl(path);
  }

  /** Ignores case unless asked not to, as on macOS and Windows. */
  exists(path: string, sensitive = false): Promise<boolean> {
    return this.lastChange.then(() => this.disk.exists(path, sensitive));
  }

  stat(path: string): Promise<Stat | null> {
    return this.lastChange.then(() => this.disk.stat(path));
  }

  async list(path: string): Promise<ListedFiles> {
    const entries = await this.lastChange.then(() => this.disk.list(path));
    const ofType = (type: Stat['type']): string[] =>
      entries.filter((entry) => entry.type === type).map((entry) => entry.path);
    return { files: ofType('file'), folders: ofType('folder') };
  }

  async read(path: string): Promise<string> {
    return textOf(await this.lastChange.then(() => this.disk.read(path)));
  }

  async readBinary(path: string): Promise<ArrayBuffer> {
    return new Uint8Array(await this.lastChange.then(() => this.disk.read(path))).buffer;
  }

  write(path: string, text: string, options?: DataWriteOptions): Promise<void> {
    return this.queue(() => this.put(path, bytesOf(text), { ...options }));
  }

  writeBinary(path: string, data: ArrayBuffer, options?: DataWriteOptions): Promise<void> {
    return this.queue(() => this.put(path, new Uint8Array(data), { ...options }));
  }

  append(path: string, text: string, options?: DataWriteOptions): Promise<void> {
    return this.queue(() => this.put(path, bytesOf(text), { ...options, append: true }));
  }

  process(path: string, change: (text: string) => string, options?: DataWriteOptions): Promise<string> {
    return this.queue(async () => {
      const before = textOf(await this.disk.read(path));
      const after = change(before);
      if (typeof after !== 'string') throw new TypeError('The callback must return the new text synchronously.');
      if (after !== before) await this.put(path, bytesOf(after), { ...options });
      return after;
    });
  }

  mkdir(path: string): Promise<void> {
    return this.change(path, () => this.disk.mkdir(path));
  }
  remove(path: string): Promise<void> {
    return this.change(path, () => this.disk.remove(path));
  }
  rmdir(path: string, recursive: boolean): Promise<void> {
    return this.change(path, () => this.disk.rmdir(path, recursive));
  }
  copy(from: string, to: string): Promise<void> {
    return this.change(to, () => this.disk.copy(from, to));
  }

  rename(from: string, to: string): Promise<void> {
    return this.queue(async () => {
      if (from === to) return;
      const onlyCaseDiffers = from.toLowerCase() === to.toLowerCase();
      if (await this.disk.exists(to, onlyCaseDiffers)) throw new Error('Destination file already exists!');
      await this.disk.rename(from, to);
      await this.tree.move(from, to);
    });
  }

  trashLocal(path: string): Promise<void> {
    return this.change(path, async () => {
      await this.disk.mkdir('.trash');
      let target = `.trash/${nameOf(path)}`;
      for (let copy = 2; await this.disk.exists(target, false); copy++) {
        target = `.trash/${nameOf(path).replace(/(\.[^.]*)?$/, ` ${copy}$1`)}`;
      }
      await this.disk.rename(path, target);
    });
  }

  private async put(path: string, bytes: Uint8Array, options: Parameters<Disk['write']>[2]): Promise<void> {
    await this.disk.write(path, bytes, options);
    await this.tree.refresh(normalizePath(path), { written: true });
  }

  private change(path: string, work: () => Promise<void>): Promise<void> {
    return this.queue(() => work().then(() => this.tree.refresh(normalizePath(path))));
  }

  private queue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.lastChange.then(work);
    this.lastChange = result.catch(() => {});
    return result;
  }
}
