import type { App, EventRef, TAbstractFile } from 'obsidian';
import { Listeners } from '../../platform/listeners';
import { createQueue } from '../../platform/queue';
import type { Vault } from '../../vault/vault';
import { showErrors } from '../base/show-errors';

export interface DatedPath {
  path: string;
  at?: number;
}

export const keyOf = ({ path, at }: DatedPath): string => `${at}:${path}`;

/** Caches `Vault.follow` for some files, because rendering and sending cannot await it. */
export class CurrentPaths {
  readonly changed = new Listeners();
  private paths = new Map<string, string | null>();
  /** Where a file has appeared since the last answers. */
  private readonly arrivals = new Set<string>();
  /** Files from before a restart have no answers yet, and may be anywhere. */
  private loading = false;
  private readonly enqueue = createQueue();
  private next: Promise<void> | null = null;
  private readonly events: EventRef[];

  constructor(
    private readonly app: App,
    private readonly vault: Vault,
    private readonly wanted: () => DatedPath[],
  ) {
    const onEvent = ({ path }: TAbstractFile): void => {
      this.arrivals.add(path);
      if (!this.next) showErrors(this.refresh());
    };
    this.events = [app.vault.on('create', onEvent), app.vault.on('rename', onEvent), app.vault.on('delete', onEvent)];
  }

  /** Null when it is gone. */
  of(file: DatedPath): string | null {
    const path = this.paths.get(keyOf(file));
    return path === undefined ? file.path : path;
  }

  /** Whether it is not yet known which file lies at `path`. */
  isPending(path: string): boolean {
    return this.loading || this.arrivals.has(path);
  }

  /** For files that have just been read from storage. Nothing waits for it, as it is slow in a large vault. */
  load(): void {
    this.loading = true;
    showErrors(this.refresh());
  }

  /** Calls that come during one round share the next. */
  refresh(): Promise<void> {
    if (this.next) return this.next;
    this.next = this.enqueue(() => this.follow());
    return this.next;
  }

  dispose(): void {
    for (const event of this.events) this.app.vault.offref(event);
  }

  private async follow(): Promise<void> {
    this.next = null;
    const followed = this.wanted().map(
      async (file) => [keyOf(file), await this.vault.follow(file.path, file.at ?? Date.now())] as const,
    );
    this.paths = new Map(await Promise.all(followed));
    if (!this.next) {
      this.arrivals.clear();
      this.loading = false;
    }
    this.changed.emit();
  }
}
