import isEqual from 'fast-deep-equal';
import type { Http } from '../../network/http';
import { untilAborted } from '../../platform/abort';
import { messageOf } from '../../platform/errors';
import { Listeners } from '../../platform/listeners';
import { createQueue } from '../../platform/queue';
import type { Settings, SettingsStore } from '../../settings/settings';
import type { Found, Nearest } from '../search';
import type { Notes } from './indexer';
import type { Meaning, MeaningDisk, MeaningStatus } from './meaning';
import { wordsFellShort } from './offer';
import type { Session, Source } from './session';

export interface MeaningOptions {
  settings: Pick<SettingsStore, 'get' | 'onChange' | 'problem'>;
  system: { meaning: MeaningDisk; http: Http };
  /** The most workers that may run the model at once. */
  maxThreads: number;
  isTyping(): boolean;
}

/** A search goes on with words alone rather than wait longer for a slow endpoint. */
const QUERY_WAIT_MS = 5000;

/** Vectors are comparable only while this stays the same. It is empty while search by meaning is off. */
const modelOf = ({ meaning, embeddingsUrl, embeddingsModel }: Settings): string =>
  meaning === 'endpoint' ? `${embeddingsUrl} ${embeddingsModel}` : meaning === 'device' ? meaning : '';

function sourceOf(settings: Settings): Source | undefined {
  const { meaning, modelFolder: folder, embeddingsUrl: url, embeddingsModel: model, embeddingsKey: key } = settings;
  if (meaning === 'device') return { folder };
  return meaning === 'endpoint' && url ? { url, model, key } : undefined;
}

/** Runs the session that the settings ask for. While it is off, none of its code is loaded. */
export class MeaningService implements Meaning {
  private current: MeaningStatus = { state: 'off' };
  private notes?: Notes;
  private source?: Source;
  private model = '';
  private session?: Session;
  private running = new AbortController();
  private readonly enqueue = createQueue();
  private readonly listeners = new Listeners();

  readonly subscribe = this.listeners.subscribe;

  constructor(private readonly options: MeaningOptions) {}

  /** Search calls it once it has started, and aborts the signal when it ends. */
  start(notes: Notes, disposal: AbortSignal): void {
    if (disposal.aborted) return;
    this.notes = notes;
    const stopFollowing = this.options.settings.onChange(() => this.followSettings());
    disposal.addEventListener('abort', () => {
      stopFollowing();
      this.notes = undefined;
      this.running.abort();
    });
    // The app may have ended between turning it off and deleting the vectors.
    if (this.options.settings.get().meaning === 'off') this.restart(true);
    this.followSettings();
  }

  status(): MeaningStatus {
    return this.current;
  }

  retry(): void {
    this.restart(false);
  }

  hasModel(): Promise<boolean> {
    return this.options.system.meaning.hasModel();
  }

  removeModel(): Promise<void> {
    return this.enqueue(() => this.options.system.meaning.removeModel());
  }

  readonly nearest: Nearest = async (...question) => {
    if (!this.session) return [];
    const limit = AbortSignal.any([this.running.signal, AbortSignal.timeout(QUERY_WAIT_MS)]);
    return untilAborted(this.session.nearest(...question), limit).catch(() => []);
  };

  considerOffer(query: string, found: Found): void {
    const isUndecided = this.options.settings.get().meaning === 'undecided';
    if (isUndecided && wordsFellShort(query, found)) this.report({ state: 'offered' });
  }

  /** Resolves when there is nothing more to do, which after a failure is at once. */
  async settled(): Promise<void> {
    while (this.source && this.current.state !== 'failed' && !this.session?.isDone) {
      let stop = (): void => {};
      await new Promise<void>((resolve) => (stop = this.subscribe(resolve)));
      stop();
    }
    await this.session?.save();
  }

  private readonly report = (status: MeaningStatus): void => {
    this.current = status;
    this.listeners.emit();
  };

  private followSettings(): void {
    const settings = this.options.settings.get();
    if (this.current.state === 'offered' && settings.meaning !== 'undecided') this.report({ state: 'off' });
    // Without readable settings it is not known what is private.
    const source = this.options.settings.problem ? undefined : sourceOf(settings);
    // Vectors that nothing keeps up to date could outlast a note's turning private.
    const clears = this.model !== '' && this.model !== modelOf(settings);
    this.model = modelOf(settings);
    if (!clears && isEqual(source, this.source)) return;
    this.source = source;
    this.restart(clears);
  }

  private restart(clears: boolean): void {
    const { source, notes, options } = this;
    const { meaning: disk, http } = options.system;
    if (!notes) return;
    this.running.abort();
    this.session = undefined;
    const { signal } = (this.running = new AbortController());
    const onStatus = this.report;
    onStatus({ state: source ? 'starting' : 'off' });
    this.enqueue(async () => {
      if (clears) await disk.clear();
      if (!source) return;
      const { Session } = await import('./session');
      if (!signal.aborted) this.session = new Session({ ...options, source, notes, disk, http, signal, onStatus });
    }).catch((error: unknown) => onStatus({ state: 'failed', detail: messageOf(error) }));
  }
}
