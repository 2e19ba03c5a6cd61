/** The index and the graph on awkward shapes. Each baseline is ten times the time for a tenth of the input. */
import type { Engine } from '../../src/search/engine/engine';
import type { FileMetadata } from '../../src/search/engine/link-graph';
import { growthSuite, times, typicalMs } from './benchmark';
import { engineOf } from './engine-of';
import { largeVault } from './large-vault';

/** Every note has the tag `#all` and one of many others. Two maps link to a quarter of them, and to as many gaps. */
function hubs(size: number): Engine {
  const links = times(size / 4, (n): FileMetadata['links'] => [
    { target: `Item ${n}.md`, relation: 'link', line: n + 2 },
    { target: `Gap ${n}`, relation: 'link', line: n + 2, unresolved: true },
  ]).flat();
  const text = `Atlas\n${times(size / 4, (n) => `- [[Item ${n}]] and [[Gap ${n}]]`).join('\n')}`;
  return engineOf([
    ...times(size, (n) => ({ path: `Item ${n}.md`, text: `Thing w${n}`, tags: ['#all', `#t${n >> 3}`] })),
    ...['Map.md', 'Chart.md'].map((path) => ({ path, text, links })),
    { path: 'Alone.md', text: 'Nothing' },
  ]);
}

export default growthSuite({
  'growth-graph-neighbours'(scale) {
    const engine = hubs(2000 * scale);
    return typicalMs(() =>
      Promise.all(['#all', 'Map'].map((entity) => engine.explore({ kind: 'neighbours', entity, offset: 0 }))),
    );
  },
  'growth-graph-connection'(scale) {
    const engine = hubs(2000 * scale);
    return typicalMs(() => engine.explore({ kind: 'connection', entity: 'Map', to: 'Alone' }));
  },
  'growth-search-hub'(scale) {
    const engine = hubs(2000 * scale);
    return typicalMs(() => engine.search('atlas', {}));
  },
  'growth-search-line'(scale) {
    const prose = [...largeVault(4000)].map(({ text }) => text.replaceAll('\n', ' ')).join(' ');
    const text = `${prose.slice(0, 500_000 * scale)} narwhal`;
    return typicalMs(() => engineOf([{ path: 'Line.md', text }]).search('narwhal', {}));
  },
  'growth-index-namesakes'(scale) {
    const notes = times(2000 * scale, (n) => ({ path: `${n}/index.md`, text: '' }));
    return typicalMs(() => engineOf(notes).remove(notes.map(({ path }) => path)));
  },
});
