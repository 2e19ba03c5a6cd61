import { folderOf } from '../../paths';
import { isWithinAny } from '../../paths/ancestors';
import { type Intent, isOutside, type Operation } from '../store';
import type { Entry, FileEntry } from './entry';

/** Small files are deflated together, which packs notes far tighter than one by one. */
export type BlockRecord = { type: 'block'; blobs: [hash: string, size: number][] };

export type LogRecord =
  | BlockRecord
  /** A large content, in a file of its own. */
  | { type: 'loose'; hash: string; size: number }
  | { type: 'damaged'; hashes: string[] }
  | { type: 'seen'; entries: [path: string, entry: Entry | null][] }
  /** `trash` lists the names in the trash folder, if it exists. */
  | { type: 'begin'; intent: Intent; trash: string[] | null }
  | { type: 'end'; operation: Operation; chats: string[]; reported: boolean; tallied?: boolean }
  | { type: 'reported' }
  /** What these operations add to `StoreIndex.addresses`. */
  | { type: 'tally'; operations: string[]; counts: [key: string, notes: number][] }
  | { type: 'withhold'; paths: string[] }
  /** The log may hold copies of private notes that nothing needs. */
  | { type: 'purge' }
  | { type: 'share'; operations: string[]; chatId: string }
  | { type: 'forget'; chatId: string };

/** Where a block's deflated bytes are: in the log, or in memory while the disk has no room for them. */
export interface Extent {
  start: number;
  length: number;
  unsaved?: Buffer;
}

export interface Block extends BlockRecord {
  extent: Extent;
  /** When inflated. */
  size: number;
}

export interface Blob {
  size: number;
  /** Absent for a loose file. */
  block?: Block;
  offset: number;
}

export interface StoredOperation {
  operation: Operation;
  /** The chats that refer to it. */
  chats: Set<string>;
  reported: boolean;
}

export interface PendingOperation {
  intent: Intent;
  trash: string[] | null;
  /** For each path whose entry has changed since the operation began, the entry it had then. */
  earlier: Map<string, Entry | undefined>;
}

/** The store's current state, built by replaying the log. */
export class StoreIndex {
  readonly blobs = new Map<string, Blob>();
  readonly entries = new Map<string, Entry>();
  /** The known paths directly under each folder. */
  readonly children = new Map<string, Set<string>>();
  readonly operations = new Map<string, StoredOperation>();
  pending: PendingOperation | null = null;
  /** The private files and folders. Null until they have been set. */
  privatePaths: Set<string> | null = null;
  /**
   * The log holds copies of a private note or from a deleted chat, so it must be rewritten even if that saves little.
   */
  mustPurge = false;
  /** For each address hash, the number of notes that operations added it to. Kept after the operations expire. */
  readonly addresses = new Map<string, number>();
  /** The operations, forgotten ones too, that `addresses` does not include yet. */
  readonly untallied = new Map<string, Operation>();
  /** The hashes in `entries` that have no blob. Checking this small set keeps scans fast. */
  private readonly missing = new Set<string>();

  apply(record: LogRecord, extent: Extent): void {
    switch (record.type) {
      case 'block':
        return this.addBlock({ ...record, extent, size: 0 });
      case 'loose':
        return this.addBlob(record.hash, { size: record.size, offset: 0 });
      case 'damaged':
        return record.hashes.forEach((hash) => this.blobs.delete(hash) && this.missing.add(hash));
      case 'seen':
        return record.entries.forEach(([path, entry]) => this.setEntry(path, entry));
      case 'begin':
        this.pending = { intent: record.intent, trash: record.trash, earlier: new Map() };
        return;
      case 'end': {
        const { operation, chats, reported } = record;
        if (this.pending?.intent.id === operation.id) this.pending = null;
        if (operation.deltas.length === 0 && reported) return;
        if (!record.tallied) this.untallied.set(operation.id, operation);
        return void this.operations.set(operation.id, { operation, chats: new Set(chats), reported });
      }
      case 'reported':
        return this.operations.forEach((kept) => (kept.reported = true));
      case 'share':
        return record.operations.forEach((id) => this.operations.get(id)?.chats.add(record.chatId));
      case 'forget':
        return this.forget(record.chatId);
      case 'tally':
        for (const [key, notes] of record.counts) this.addresses.set(key, (this.addresses.get(key) ?? 0) + notes);
        return record.operations.forEach((id) => this.untallied.delete(id));
      case 'withhold':
        this.privatePaths = new Set(record.paths);
        return;
      case 'purge':
        this.mustPurge = true;
    }
  }

  /** Whether the content of one of `entries` has been saved. */
  holds({ hash }: FileEntry): boolean {
    return hash !== null && (this.missing.size === 0 || !this.missing.has(hash));
  }

  isPrivate(path: string): boolean {
    return !!this.privatePaths?.size && isWithinAny(path, this.privatePaths);
  }

  /** The known paths at any depth under `folder`. */
  *under(folder: string): Generator<string> {
    for (const path of this.children.get(folder) ?? []) {
      yield path;
      yield* this.under(path);
    }
  }

  /** An undo stays as long as a change that it took back, whichever chat made it. */
  private forget(chatId: string): void {
    const staying = new Set<string>();
    for (const [id, { operation, chats }] of this.operations) {
      chats.delete(chatId);
      if (chats.size > 0 || operation.deltas.some(({ undoes }) => undoes?.some((each) => staying.has(each)))) {
        for (const delta of operation.deltas) staying.add(delta.id);
      } else this.mustPurge = this.operations.delete(id);
    }
  }

  private addBlob(hash: string, blob: Blob): void {
    this.blobs.set(hash, blob);
    this.missing.delete(hash);
  }

  private addBlock(block: Block): void {
    for (const [hash, size] of block.blobs) {
      this.addBlob(hash, { size, block, offset: block.size });
      block.size += size;
    }
  }

  private setEntry(path: string, entry: Entry | null): void {
    const earlier = this.pending?.earlier;
    if (earlier && !earlier.has(path)) earlier.set(path, this.entries.get(path));
    if (entry) {
      if (entry.kind === 'file' && entry.hash && !this.blobs.has(entry.hash)) this.missing.add(entry.hash);
      // It may have been moved from a non-private path, where a copy was saved.
      if (entry.kind === 'file' && !this.entries.has(path) && this.isPrivate(path)) this.mustPurge = true;
      this.entries.set(path, entry);
      return this.link(path);
    }
    this.entries.delete(path);
    if (this.children.get(path)?.size) return;
    this.children.delete(path);
    this.children.get(folderOf(path))?.delete(path);
  }

  private link(path: string): void {
    const folder = folderOf(path);
    if (path === '' || (isOutside(path) && !isOutside(folder))) return;
    const siblings = this.children.get(folder) ?? new Set();
    if (siblings.has(path)) return;
    this.children.set(folder, siblings.add(path));
    this.link(folder);
  }
}
