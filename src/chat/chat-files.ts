import type { ChatSummary } from './chats';
import type { ChatEvent } from './events';

/** Differs whenever the file has been written, by anyone. */
export type FileStamp = string;

/**
 * One JSON Lines file per chat, in the vault's `.consilience` folder. Sync may write there too, so a write names the
 * stamp that it expects. It resolves once the lines are on disk, with the new stamp, or with null when the file was
 * not as expected. A write that fails leaves the file as it was.
 */
export interface ChatFiles {
  /** Newest first. With a query, only the chats whose title or messages hold all of its words. */
  list(query?: string): Promise<ChatSummary[]>;
  /** For each chat, the events that record its changes and undos. None for one that cannot be read. */
  fileEvents(ids: string[]): Promise<ChatEvent[][]>;
  /** Null when there is no such chat. */
  read(id: string): Promise<{ text: string; stamp: FileStamp } | null>;
  stamp(id: string): Promise<FileStamp | null>;
  append(id: string, lines: string, expected: FileStamp | null): Promise<FileStamp | null>;
  replace(id: string, lines: string, expected: FileStamp | null): Promise<FileStamp | null>;
  remove(id: string): Promise<void>;

  /** A second file holds the reply that is still arriving. Empty when there is none. */
  readPartial(id: string): Promise<string>;
  appendPartial(id: string, lines: string): Promise<void>;
  removePartial(id: string): Promise<void>;
}
