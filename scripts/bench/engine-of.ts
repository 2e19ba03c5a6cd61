import { Engine } from '../../src/search/engine/engine';
import type { FileMetadata } from '../../src/search/engine/link-graph';
import type { Weights } from '../../src/search/engine/weights';

export type Note = Partial<FileMetadata> & { path: string; text: string };

export const NO_METADATA = { stamp: '1', ctime: 0, mtime: 0, tags: [], properties: {}, aliases: [], links: [] };

/** The search engine over notes in memory, with no vault or worker. */
export function engineOf(notes: readonly Note[], weights?: Weights): Engine {
  const texts = new Map(notes.map(({ path, text }) => [path, text]));
  const engine = new Engine((paths) => Promise.resolve(paths.map((path) => texts.get(path) ?? null)), weights);
  engine.putMetadata(notes.map((note) => ({ ...NO_METADATA, ...note })));
  engine.putTexts(notes.map(({ path, text }) => ({ path, stamp: '1', content: text })));
  return engine;
}
