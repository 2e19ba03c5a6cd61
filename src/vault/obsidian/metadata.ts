import type { App, CachedMetadata, TFile } from 'obsidian';
import { isTagsProperty, tagsInProperty } from '../../markdown/tags';
import { isRecord } from '../../platform/is-record';
import type { NoteFacts } from '../note-filter';
import type { Note } from '../vault';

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

  isBehind(file: TFile): boolean {
    return file.extension === 'md' && !this.of(file);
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

  note(file: TFile): Note {
    const { size, ctime, mtime } = file.stat;
    const { tags, properties } = factsIn(this.of(file));
    return { path: file.path, size, ctime, mtime, tags, properties };
  }
}

/** YAML takes a template's `{{date}}` for a mapping whose one name is `{ date }`. This gives back what was written. */
function asWritten(value: unknown): unknown {
  if (Array.isArray(value)) return value.some((item) => asWritten(item) !== item) ? value.map(asWritten) : value;
  const [entry, other] = isRecord(value) ? Object.entries(value) : [];
  const variable = entry?.[1] === null && !other && /^\{ (.+) \}$/.exec(entry[0])?.[1];
  return variable ? `{{${variable}}}` : value;
}

export function factsIn(cache: CachedMetadata | null): Pick<NoteFacts, 'tags' | 'properties'> {
  let properties: Record<string, unknown> = cache?.frontmatter ?? {};
  const tags: string[] = [];
  for (const [key, parsed] of Object.entries(properties)) {
    if (isTagsProperty(key)) tags.push(...tagsInProperty(parsed));
    const value = asWritten(parsed);
    if (!Object.is(value, parsed)) properties = { ...properties, [key]: value };
  }
  for (const { tag } of cache?.tags ?? []) tags.push(tag);
  return { properties, tags };
}
