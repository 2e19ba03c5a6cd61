import { messageOf } from '../platform/errors';
import type { ChatFiles, FileStamp } from './chat-files';
import type { ChatEvent } from './events';
import type { ChatHeader } from './header';
import { parseLog, toLines, type ParsedLog } from './log-format';
import { startsWith } from './merge-logs';
import type { ChatView } from './view';

const RETRY_MS = 2000;
/** How often one save starts again because the file has changed. */
const MAX_MERGES = 5;

/** The log in memory. Its list of events only grows: any other change replaces the list or the header. */
export interface LogContents {
  header: ChatHeader;
  events: readonly ChatEvent[];
}

interface LogOwner {
  contents(): LogContents;
  /** Merges what the file holds now. `earlier` is the header that it held before. */
  merge(found: ParsedLog, earlier: ChatHeader | undefined): void;
  onProblem(): void;
}

/** Keeps a chat's file equal to its log, and never writes over anything that it has not read. */
export class LogFile {
  problem: ChatView['problem'];
  private stamp: FileStamp | null = null;
  private storedHeader: ChatHeader | undefined;
  /** The file holds the first `count` events of these contents. Null when it has to be written afresh. */
  private stored: (LogContents & { count: number; outdated?: boolean }) | null = null;
  private unreadable: string[] = [];
  private queue = Promise.resolve();
  private retry: number | undefined;
  private closed = false;

  constructor(
    private readonly files: ChatFiles,
    private readonly id: string,
    private readonly owner: LogOwner,
  ) {}

  /** Hands what the file holds to `onRead`, which must add it to the log. False when there is no file. */
  async read(onRead: (found: ParsedLog) => void | Promise<void>): Promise<boolean> {
    const file = await this.files.read(this.id);
    const found = file && (await parseLog(file.text));
    if (found?.problem) this.problem = { kind: found.problem };
    if (found?.problem === 'newer') this.closed = true;
    if (found) await onRead(found);
    [this.stamp, this.stored] = [file?.stamp ?? null, null];
    if (!found) return false;
    [this.storedHeader, this.unreadable] = [found.header ?? undefined, found.unreadable];
    const contents = this.owner.contents();
    const hasSameHeader = toLines([contents.header]) === toLines([found.header ?? '']) && !found.incomplete;
    if (hasSameHeader && startsWith(contents.events, found.events))
      this.stored = { ...contents, count: found.events.length, outdated: found.outdated };
    return true;
  }

  /** Runs after all that was asked for before. `work` must not reject. */
  enqueue(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(() => (this.closed ? undefined : work())));
  }

  save(): void {
    void this.enqueue(() => this.trySaving());
  }

  /** Merges what sync has written. */
  refresh(): Promise<void> {
    return this.enqueue(async () => {
      try {
        const stamp = this.stamp && (await this.files.stamp(this.id));
        if (stamp !== null && stamp !== this.stamp && (await this.merge())) this.save();
      } catch {
        // The next save meets the same error, and reports it.
      }
    });
  }

  /** Resolves once all that was logged so far is on disk, or has failed to get there. */
  saved(): Promise<void> {
    return this.queue;
  }

  /** Nothing is written from now on. */
  close(): Promise<void> {
    return this.enqueue(async () => {
      if (this.problem?.kind === 'unsaved') await this.trySaving();
      window.clearTimeout(this.retry);
      this.closed = true;
    });
  }

  private async merge(): Promise<boolean> {
    const exists = await this.read((found) => this.owner.merge(found, this.storedHeader));
    if (this.problem) this.owner.onProblem();
    return exists;
  }

  private async trySaving(): Promise<void> {
    window.clearTimeout(this.retry);
    try {
      for (let merges = 0; !this.closed && !(await this.write()); merges++) {
        if (merges === MAX_MERGES) throw new Error('Another program keeps changing its file.');
        await this.merge();
      }
      if (this.problem?.kind !== 'unsaved') return;
      this.problem = undefined;
    } catch (error) {
      this.problem = { kind: 'unsaved', detail: messageOf(error) };
      this.retry = window.setTimeout(() => this.save(), RETRY_MS);
    }
    this.owner.onProblem();
  }

  /** False when someone else has changed the file. */
  private async write(): Promise<boolean> {
    const { files, id, stored } = this;
    const { header, events } = this.owner.contents();
    const count = events.length;
    const added = stored?.header === header && stored.events === events ? events.slice(stored.count) : null;
    if (added?.length === 0) return true;
    // An older file keeps its format until a reply needs the new one, so that a device with the older version can go on.
    const appends = added && !(stored?.outdated && added.some(({ type }) => type === 'assistant-message'));
    const stamp = appends
      ? await files.append(id, toLines(added), this.stamp)
      : await files.replace(id, toLines([header, ...this.unreadable, ...events]), this.stamp);
    if (stamp === null) return false;
    [this.stamp, this.storedHeader] = [stamp, header];
    this.stored = { ...(appends && stored), header, events, count };
    return true;
  }
}
