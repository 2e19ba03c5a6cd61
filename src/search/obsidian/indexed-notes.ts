import type { Remote } from 'comlink';
import type { Engine } from '../engine/engine';
import { hasText } from '../engine/link-graph';
import type { Notes } from '../meaning/indexer';
import type { IndexSource } from './index-source';
import type { Indexer } from './indexer';

/** Search by meaning reads the vault through the index of words, so one piece of code decides what is private. */
export const indexedNotes = (
  engine: Remote<Engine>,
  indexer: Indexer,
  source: IndexSource,
  until: (isReady: () => boolean) => Promise<void>,
): Notes => ({
  indexed: () => until(() => indexer.hasNotes),
  paths: () => [...indexer.shown],
  file(path) {
    const file = indexer.shown.has(path) && hasText(path) ? source.file(path) : null;
    return file ? { path, stamp: source.stampOf(file), mtime: file.stat.mtime } : undefined;
  },
  contents: (paths) => engine.contents(paths),
  async areAllShown(paths) {
    const hidden = await source.hiddenAmong(paths);
    await indexer.hide(hidden);
    return hidden.length === 0;
  },
  privateAmongTargets: (targets) => source.privateAmongTargets(targets),
  onChange: indexer.changedTexts.subscribe,
});
