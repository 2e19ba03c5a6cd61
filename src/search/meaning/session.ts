import type { Remote } from 'comlink';
import type { Http } from '../../network/http';
import { messageOf } from '../../platform/errors';
import { IndexStore } from '../index-store';
import { Debouncer } from '../scheduling';
import type { NearPassage, Nearest } from '../search';
import { endpointEmbedder, type Endpoint } from './endpoint';
import { MeaningIndexer, type Notes } from './indexer';
import type { Embedder, MeaningDisk, MeaningStatus } from './meaning';
import { MODEL_BYTES, MODEL_REVISION } from './model/files';
import { OnDevice } from './on-device';
import type { PassageIndex } from './passage-index';
import { plainText } from './passages';
import { withoutPrivateLinks } from './private-links';
import { kernels, startMeaningWorker } from './start-worker';
import { cosine } from './vectors';

/** Where the vectors come from. */
export type Source = { folder: string } | Endpoint;

export interface SessionOptions {
  source: Source;
  notes: Notes;
  disk: MeaningDisk;
  http: Http;
  maxThreads: number;
  isTyping(): boolean;
  signal: AbortSignal;
  onStatus(status: MeaningStatus): void;
}

/** A long query takes long, and its vector says little. */
const MAX_QUERY_LENGTH = 600;
const MAX_JUDGED_LENGTH = 10 * MAX_QUERY_LENGTH;
/** An endpoint may be busy, over its rate limit or not yet started. */
const RETRY_MS = 60_000;
/** Their mean cosine is what a model gives to texts with nothing in common. */
const UNRELATED = ['The train to the airport leaves at six.', 'How to prune an apple tree', '来月の予算案を見直す'];

class WrongFile extends Error {
  constructor(readonly path: string) {
    super(`${path} is not the model's file.`);
  }
}

/** Search by meaning with one source of vectors, until the signal aborts. */
export class Session {
  private index?: Remote<PassageIndex>;
  private indexer?: MeaningIndexer;
  private store?: IndexStore;
  private embedder?: Embedder;
  private unrelated?: number;
  private hasFailed = false;
  private readonly retry = new Debouncer(RETRY_MS, () => this.resume());

  constructor(private readonly options: SessionOptions) {
    this.start().catch(this.fail);
  }

  get isDone(): boolean {
    return this.indexer?.isDone ?? false;
  }

  readonly nearest: Nearest = async (to, count, among): Promise<NearPassage[]> => {
    const { index, embedder } = this;
    if (!index || !embedder) return [];
    // Cut only after its links have been judged, since half a link is not recognised.
    const [whole = ''] = await this.redact('text' in to ? [to.text.slice(0, MAX_JUDGED_LENGTH)] : []);
    const text = plainText(whole.slice(0, MAX_QUERY_LENGTH));
    if ('text' in to && !text) return [];
    try {
      const [query, unrelated] = await Promise.all([
        'path' in to ? to.path : embedder.query(text),
        this.unrelated ?? this.measureUnrelated(embedder),
      ]);
      const near = await index.nearest(query, unrelated, count, among);
      // The endpoint answers again.
      if (this.hasFailed && 'text' in to) this.resume();
      return near;
    } catch (error) {
      this.fail(error);
      return [];
    }
  };

  async save(): Promise<void> {
    await this.store?.save();
  }

  /** A link names its note, and the name of a private note does not leave the device. */
  private readonly redact = (texts: string[]): Promise<string[]> => {
    const { source, notes } = this.options;
    return 'url' in source
      ? withoutPrivateLinks(texts, (targets) => notes.privateAmongTargets(targets))
      : Promise.resolve(texts);
  };

  private readonly fail = (error: unknown): void => {
    this.report({
      state: 'failed',
      detail: messageOf(error),
      ...(error instanceof WrongFile && { wrongFile: error.path }),
    });
    this.hasFailed = true;
    if (this.embedder instanceof OnDevice) this.embedder = undefined;
    if (this.embedder && !this.options.signal.aborted) this.retry.start();
  };

  private resume(): void {
    this.hasFailed = false;
    this.indexer?.wake();
  }

  private report(status: MeaningStatus): void {
    if (!this.hasFailed && !this.options.signal.aborted) this.options.onStatus(status);
  }

  /** The index follows the notes even if the model never comes, so that it never keeps a private one. */
  private async start(): Promise<void> {
    const { source, disk, signal } = this.options;
    const model = 'url' in source ? `${source.url} ${source.model}` : MODEL_REVISION;
    const index = await startMeaningWorker(signal, this.fail).openIndex(kernels, model);
    const store = (this.store = new IndexStore(index, {
      read: (onPart) => disk.readNotes(onPart),
      // The files may have been deleted since the session ended, and must not come back.
      write: (part) => (signal.aborted ? Promise.resolve() : disk.writeNotes(part)),
    }));
    signal.addEventListener('abort', () => store.stop());
    await disk.readVectors((part) => void index.loadVectors(part));
    await store.restore();
    this.index = index;
    this.indexer = new MeaningIndexer({
      ...this.options,
      index,
      store,
      redact: this.redact,
      write: (patches) => (signal.aborted ? Promise.resolve() : disk.writeVectors(patches)),
      embedder: () => (this.hasFailed ? undefined : this.embedder),
      onProgress: (progress) =>
        this.report({ state: progress.indexed < progress.total ? 'indexing' : 'ready', ...progress }),
      onFailure: this.fail,
    });
    this.indexer.start().catch(this.fail);
    this.embedder =
      'url' in source ? endpointEmbedder(source, this.options.http, signal) : await this.load(source.folder);
    this.indexer.wake();
  }

  private async load(folder: string): Promise<Embedder> {
    const { disk, maxThreads, signal } = this.options;
    const onProgress = (bytes: number): void =>
      this.report({ state: 'downloading', indexed: bytes, total: MODEL_BYTES });
    const wrongFile = await disk.prepareModel(folder, onProgress, signal);
    if (wrongFile) throw new WrongFile(wrongFile);
    this.report({ state: 'starting' });
    const read = (name: string, ranges: [number, number][]): Promise<Uint8Array> =>
      disk.readModel(folder, name, ranges);
    const embedder = new OnDevice({ read, maxThreads, signal, onFailure: this.fail });
    await this.measureUnrelated(embedder);
    return embedder;
  }

  private async measureUnrelated(embedder: Embedder): Promise<number> {
    const vectors = await embedder.passages(UNRELATED);
    const cosines = vectors.map((vector, at) => cosine(vector, vectors.at(at - 1) ?? vector));
    return (this.unrelated = cosines.reduce((sum, value) => sum + value) / cosines.length);
  }
}
