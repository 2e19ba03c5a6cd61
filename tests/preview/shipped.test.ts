import { openApp } from '../support/obsidian-app';
import { buildPlugin, projectRoot } from '../../scripts/build';
import { buildPreviewPlugin } from '../../scripts/preview/server/server';

test('the shipped main.js loads in Node with a DOM and opens its pane', async () => {
  const { host } = await openApp({ plugin: 'shipped' });
  await host.commands.run('consilience:open-chat');
  while (!document.querySelector('[data-type=consilience-chat] textarea')) await sleep(20);
  expect(document.querySelectorAll('textarea')).toHaveLength(1);
});

test('main.js is under 3 MB, holds nothing of the preview, leaves no import to the browser, and compiles no text', async () => {
  const [shipped, preview] = await Promise.all([buildPlugin(), buildPreviewPlugin()]);
  expect(Buffer.byteLength(shipped['main.js'])).toBeLessThan(3_000_000);
  expect([shipped, preview].map((files) => files['main.js'].includes('The preview server'))).toEqual([false, true]);
  expect(shipped['main.js'].match(/\bimport\("node:\w+/g)).toBeNull();
  // What Obsidian's review looks for in a release, and a path that would keep it from building the same file.
  const suspect = /\b(?:eval|Function)\(|createElement\(\W*script/g;
  expect(shipped['main.js'].match(suspect)).toBeNull();
  expect(shipped['main.js'].includes(projectRoot)).toBe(false);
});
