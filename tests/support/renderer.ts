/** What Obsidian's page gives a plugin in place of Node's globals. The test and the fake API keep Node's. */
import type { PluginFiles } from '../../scripts/build';

const FROM_DOM =
  'setTimeout, clearTimeout, setInterval, clearInterval, AbortController, AbortSignal, URL, URLSearchParams';

/** The oldest installer joins Node 18 to Chromium 114, which has these. Plain Node 18 has an older V8. */
export const FROM_CHROMIUM_114 = String.raw`{
  globalThis.crypto ??= require('node:crypto').webcrypto;
  const add = ({ prototype }, name, value) => name in prototype || Object.defineProperty(prototype, name, { value });
  const onCopy = (change) => function (...args) { const copy = [...this]; change.apply(copy, args); return copy; };
  add(Array, 'toSorted', onCopy([].sort));
  add(Array, 'toReversed', onCopy([].reverse));
  add(Array, 'toSpliced', onCopy([].splice));
  add(Array, 'with', onCopy(function (at, value) { this.splice(at, 1, value); }));
  add(String, 'toWellFormed', function () { return this.replace(/\p{Surrogate}/gu, '\uFFFD'); });
  add(String, 'isWellFormed', function () { return !/\p{Surrogate}/u.test(this); });
}`;

export function inRenderer(files: PluginFiles): PluginFiles {
  // jsdom has no addresses for blobs, which workers are started from.
  const prelude = `${FROM_CHROMIUM_114}
    const { ${FROM_DOM} } = window;
    for (const name of ['createObjectURL', 'revokeObjectURL']) URL[name] = globalThis.URL[name];`;
  return { ...files, 'main.js': `${prelude}\n(() => {${files['main.js']}\n})();` };
}
