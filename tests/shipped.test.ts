import { openApp } from './support/obsidian-app';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildPlugin, projectRoot } from '../scripts/build';
import { buildPreviewPlugin } from '../scripts/preview/server/server';
import { eventually } from './support/eventually';
import { startFakeApi, toolUse } from './support/fake-api';

test('the shipped main.js runs a turn through its pane', async () => {
  const api = await startFakeApi();
  api.reply(
    toolUse('search', { query: '会議' }),
    toolUse('edit', { path: '予定.md', edits: [{ old_text: '雨', new_text: '雪' }] }),
  );
  api.reply('Changed **it**.');
  const { host, root } = await openApp({
    plugin: 'shipped',
    files: { '予定.md': '会議は雨で延期\n' },
    apiKey: api.key,
    baseUrl: api.url,
  });
  await host.commands.run('consilience:open-chat');
  await eventually(() => expect(document.querySelector('textarea')).not.toBeNull());
  const box = document.querySelector('textarea')!;
  box.value = 'It was snow';
  box.dispatchEvent(new window.Event('input', { bubbles: true }));
  await eventually(() => {
    box.dispatchEvent(new window.KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    expect(box.value).toBe('');
  });
  await eventually(() => {
    [...document.querySelectorAll('button')].find((button) => button.textContent === 'Allow once')?.click();
    expect(document.querySelector('[role=log] strong')?.textContent).toBe('it');
  });
  expect(api.lastToolResults()[0].text).toContain('会議は雨で延期');
  expect(readFileSync(join(root, '予定.md'), 'utf8')).toBe('会議は雪で延期\n');
  await api.close();
});

test('main.js is small enough to sync, and holds nothing of the preview, the fake API or CodeMirror', async () => {
  const [{ 'main.js': main }, preview] = await Promise.all([buildPlugin(), buildPreviewPlugin()]);
  expect(Buffer.byteLength(main)).toBeLessThan(4_000_000);
  expect([main, preview['main.js']].map((code) => code.includes('The preview server'))).toEqual([false, true]);
  expect(main.match(/unscripted|cm-announced/g)).toBeNull();
});

test('main.js leaves no import to the browser, compiles no text, and is the same wherever it is built', async () => {
  const main = (await buildPlugin())['main.js'];
  expect(main.match(/\bimport\("node:\w+/g)).toBeNull();
  // What Obsidian's review looks for in a release.
  expect(main.match(/\b(?:eval|Function)\(|createElement\(\W*script/g)).toBeNull();
  expect(main.includes(projectRoot)).toBe(false);
});

test('main.js ends in the notices of what is bundled, in it or in a worker, and of nothing else', async () => {
  const notices = (await buildPlugin())['main.js'].split('/*! Third-party notices')[1];
  const named = [...notices.matchAll(/^== (.+) ==$/gm)].flatMap(([, list]) => list.split(', '));
  const names = named.map((entry) => entry.split(' ')[0]);
  const onlyInWorkers = ['linkedom', 'turndown', 'html-encoding-sniffer', '@exodus/bytes', 'read-excel-file'];
  expect(names).toEqual(expect.arrayContaining(['preact', 'three', '@anthropic-ai/sdk', 'yaml', ...onlyInWorkers]));
  expect(names.filter((name) => ['obsidian', 'esbuild', '@codemirror/view'].includes(name))).toEqual([]);
  expect(notices).toContain(readFileSync(join(projectRoot, 'node_modules/preact/LICENSE'), 'utf8').trim());
});
