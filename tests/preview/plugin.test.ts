import { openApp } from '../support/obsidian-app';
import * as fs from 'node:fs';
import { join } from 'node:path';
import * as obsidian from 'obsidian';
import source from 'worker:./probe-worker';
import { startWorker } from '../../src/platform/worker';
import Probe from './probe-plugin';

const { MarkdownView, Modal, Plugin } = obsidian;

test('onload is awaited, and runs before the vault has files or the layout is ready', async () => {
  const seen: string[] = [];
  class Slow extends Plugin {
    async onload() {
      await sleep(0);
      seen.push(`files: ${this.app.vault.getFiles().length}`);
      this.app.vault.on('create', ({ path }) => seen.push(path));
      this.app.workspace.onLayoutReady(() => seen.push('ready'));
    }
  }
  await openApp({ files: { 'a.md': '' }, plugin: Slow });
  expect(seen).toEqual(['files: 0', 'a.md', 'ready']);
});

test('plugin data starts as null, is stored by value, and outside edits are reported', async () => {
  const { plugin, root } = await openApp({ plugin: Probe });
  expect(await plugin.loadData()).toBeNull();
  const data = { list: [1] };
  await plugin.saveData(data);
  data.list.push(2);
  expect(await plugin.loadData()).toEqual({ list: [1] });
  expect(plugin.unknownProperty).toBeUndefined();
  const reported = new Promise((resolve) => (plugin.onExternalSettingsChange = () => resolve(plugin.loadData())));
  fs.writeFileSync(join(root, '.obsidian/plugins/consilience/data.json'), '{"list":[3]}');
  expect(await reported).toEqual({ list: [3] });
});

test('secrets and local storage survive a restart, outside the vault', async () => {
  const first = await openApp({ apiKey: 'given', baseUrl: 'http://127.0.0.1:1' });
  expect(() => first.app.secretStorage.setSecret('Not_Valid', 'x')).toThrow(/lowercase/);
  first.app.secretStorage.setSecret('other', 'secret');
  first.app.saveLocalStorage('rules', [1]);
  const { app, root } = await first.restart();
  expect(['consilience-api-key', 'other', 'none'].map((id) => app.secretStorage.getSecret(id))).toEqual([
    'given',
    'secret',
    null,
  ]);
  expect(['consilience-base-url', 'rules', 'none'].map((key) => app.loadLocalStorage(key))).toEqual([
    'http://127.0.0.1:1',
    [1],
    null,
  ]);
  expect(fs.readdirSync(root)).toEqual([]);
});

test('a background tab comes back as a deferred view until it is revealed', async () => {
  const first = await openApp({ plugin: Probe });
  for (let tab = 0; tab < 2; tab++) await first.app.workspace.getRightLeaf(false)!.setViewState({ type: 'probe' });
  const { workspace } = (await first.restart()).app;
  const leaves = workspace.getLeavesOfType('probe');
  expect(leaves.map((leaf) => leaf.view instanceof obsidian.ItemView)).toEqual([true, false]);
  await workspace.revealLeaf(leaves[1]);
  expect(leaves[1].view.containerEl.querySelector('textarea')).not.toBeNull();
});

test('unloading takes back all that the plugin registered, and reloading fills its tab again', async () => {
  const { host } = await openApp({ plugin: Probe });
  await host.commands.run('consilience:open-chat');
  const parts = () => [
    document.querySelectorAll('textarea, .side-dock-ribbon-action').length,
    host.commands.listCommands().length,
  ];
  await host.plugins.disable();
  expect(parts()).toEqual([0, 0]);
  await host.plugins.reload();
  expect(parts()).toEqual([2, 1]);
});

test('typing reaches the disk only on save, and the note stays the active file behind a sidebar', async () => {
  const { app, host, root } = await openApp({ files: { 'a.md': 'one' }, plugin: Probe });
  await app.workspace.openLinkText('a', '');
  const view = app.workspace.getActiveViewOfType(MarkdownView)!;
  view.editor.replaceRange(' two', { line: 0, ch: 3 });
  expect(fs.readFileSync(join(root, 'a.md'), 'utf8')).toBe('one');
  await view.save();
  expect(fs.readFileSync(join(root, 'a.md'), 'utf8')).toBe('one two');
  await host.commands.run('consilience:open-chat');
  expect(app.workspace.getActiveViewOfType(MarkdownView)).toBeNull();
  expect(app.workspace.getActiveFile()?.path).toBe('a.md');
});

test('opening and closing a CRLF note leaves its bytes alone', async () => {
  const { app, root } = await openApp({ files: { 'a.md': '\uFEFFa\r\nb' } });
  await app.workspace.openLinkText('a', '');
  await app.workspace.getActiveViewOfType(MarkdownView)!.save();
  await app.workspace.getMostRecentLeaf()!.setViewState({ type: 'empty' });
  expect(fs.readFileSync(join(root, 'a.md'), 'utf8')).toBe('\uFEFFa\r\nb');
});

test('following a link to nothing creates a note', async () => {
  const { app, root } = await openApp();
  await app.workspace.openLinkText('New#Part', '');
  expect(fs.readdirSync(root)).toEqual(['New.md']);
});

test('a modal stays until Escape, which its scope takes from the app', async () => {
  const { app } = await openApp();
  const heard = jest.fn();
  app.scope.register(null, null, heard);
  new Modal(app).open();
  await sleep(0);
  window.dispatchEvent(new KeyboardEvent('keydown', { key: 'a' }));
  expect(document.querySelector('.modal')).not.toBeNull();
  window.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' }));
  expect(document.querySelector('.modal')).toBeNull();
  expect(heard).not.toHaveBeenCalled();
});

test('the free functions do real work, and the unsafe ones refuse', async () => {
  const { app, plugin } = await openApp({ lang: 'ja' });
  expect(obsidian.normalizePath('/a\\\\b\u00a0/../ガ/'.normalize('NFD'))).toBe('a/b /../ガ');
  expect(obsidian.getLanguage()).toBe('ja');
  expect(() => obsidian.setIcon(createDiv(), 'no-such-icon')).toThrow(/no icon/);
  expect(() => obsidian.MarkdownRenderer.render(app, '', createDiv(), '', plugin)).toThrow(/refused/);
  expect(() => obsidian.sanitizeHTMLToDom('')).toThrow(/refused/);
  expect(() => obsidian.requestUrl('')).toThrow(/refused/);
});

test('a bundled worker answers inside Jest', async () => {
  const worker = startWorker<{ double(value: number): number }>(source);
  expect(await worker.api.double(21)).toBe(42);
  worker.terminate();
});
