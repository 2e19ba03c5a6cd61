import type { App, CachedMetadata, TFile } from 'obsidian';
import type { NoteFacts } from '../note-filter';

const WAIT_MS = 10_000;
const POLL_MS = 50;

/** Obsidian's index, with the knowledge of which entries are behind their files. */
export class Metadata {
  private readonly behind = new Set<TFile>();

  constructor(private readonly app: App) {}

  onModified(file: TFile): void {
    if (file.extension === 'md') this.behind.add(file);
  }

  /** It has been indexed, or is no longer a note. */
  onIndexed(file: TFile): void {
    this.behind.delete(file);
  }

  /** Null while the note has not been indexed as it is now. */
  of(file: TFile): CachedMetadata | null {
    return this.behind.has(file) ? null : this.app.metadataCache.getFileCache(file);
  }

  /** Waits a bounded time for these files to be indexed, and returns those that still are not. */
  async waitFor(files: TFile[], signal: AbortSignal, limitMs = WAIT_MS): Promise<TFile[]> {
    const deadline = Date.now() + limitMs;
    let waiting = files.filter((file) => file.extension === 'md');
    for (;;) {
      signal.throwIfAborted();
      waiting = waiting.filter((file) => file.parent && !this.of(file));
      if (waiting.length === 0 || Date.now() > deadline) break;
      await sleep(POLL_MS);
    }
    // A save that changed nothing may never be followed by an event, and must not hold up every later call.
    for (const file of waiting) this.behind.delete(file);
    return waiting.filter((file) => !this.of(file));
  }

  /** Waits a bounded time for the notes that have been saved since they were last indexed. */
  async caughtUp(limitMs: number, signal: AbortSignal): Promise<void> {
    await this.waitFor([...this.behind], signal, limitMs);
  }

  facts(file: TFile): Pick<NoteFacts, 'tags' | 'properties'> {
    return factsIn(this.of(file));
  }
}

export function factsIn(cache: CachedMetadata | null): Pick<NoteFacts, 'tags' | 'properties'> {
  const properties: Record<string, unknown> = cache?.frontmatter ?? {};
  // Obsidian now wants a list, but older notes say `tags: a, b` and their owners mean the same.
  const stated = Object.entries(properties)
    .flatMap(([key, value]) => (/^tags?$/i.test(key) ? [value].flat() : []))
    .flatMap((value) => (typeof value === 'string' ? value.split(/[,\s]+/).filter(Boolean) : []));
  return { properties, tags: [...stated, ...(cache?.tags ?? []).map(({ tag }) => tag)] };
}
