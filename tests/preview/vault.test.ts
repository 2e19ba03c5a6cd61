import { openApp } from '../support/obsidian-app';
import * as fs from 'node:fs';
import { join } from 'node:path';
import type { App, TFile } from 'obsidian';
import { tempVault } from '../support/temp-vault';

const file = (app: App, path: string) => app.vault.getFileByPath(path)!;
const paths = (app: App) =>
  app.vault
    .getAllLoadedFiles()
    .map(({ path }) => path)
    .sort();
const next = (app: App, name: string) =>
  new Promise<TFile>((resolve) => app.vault.on(name as 'create', resolve as any));

function record(app: App) {
  const events: string[] = [];
  for (const name of ['create', 'modify', 'delete', 'rename']) {
    app.vault.on(name as 'rename', ({ path }, from) => events.push([name, path, from].join(' ').trim()));
  }
  return events;
}

test('text and bytes are one file on disk, and only text reads drop the byte order mark', async () => {
  const { app, root } = await openApp({ files: { 'a.md': '\uFEFFold' } });
  const note = file(app, 'a.md');
  expect(await app.vault.read(note)).toBe('old');
  expect([...new Uint8Array(await app.vault.readBinary(note))]).toEqual([0xef, 0xbb, 0xbf, 111, 108, 100]);
  await app.vault.modifyBinary(note, new TextEncoder().encode('会議').buffer);
  expect(await app.vault.read(note)).toBe('会議');
  expect(note.stat).toMatchObject({ size: 6, mtime: Math.round(fs.statSync(join(root, 'a.md')).mtimeMs) });
});

test.each([
  ['a.md', /already exists/],
  ['A.MD', /already exists/],
  ['ガイド.md'.normalize('NFD'), /already exists/],
  ['missing/b.md', /ENOENT/],
  ['../b.md', /out of the vault/],
  ['12:30.md', /cannot contain/],
])('creating or renaming to %s is refused', async (path, error) => {
  const { app, root } = await openApp({ files: { 'a.md': 'kept', 'c.md': 'moved', 'ガイド.md': '' } });
  await expect(app.vault.create(path, 'new')).rejects.toThrow(error);
  await expect(app.vault.rename(file(app, 'c.md'), path)).rejects.toThrow(error);
  expect(fs.readFileSync(join(root, 'a.md'), 'utf8')).toBe('kept');
  expect(fs.readdirSync(root)).toHaveLength(3);
});

test('a name that the disk holds decomposed is listed composed, and written in place', async () => {
  const onDisk = 'ガイド/パン.md'.normalize('NFD');
  const { app, root } = await openApp({ files: { [onDisk]: 'old' } });
  await app.vault.modify(file(app, 'ガイド/パン.md'), 'new');
  expect(fs.readFileSync(join(root, onDisk), 'utf8')).toBe('new');
  expect(fs.readdirSync(root, { recursive: true })).toHaveLength(2);
});

test('hidden files are reached only through the adapter', async () => {
  const { app } = await openApp({ files: { '.hidden/a.md': 'a' } });
  expect(await app.vault.create('.hidden/b.md', 'b')).toBeNull();
  expect(paths(app)).toEqual(['/']);
  expect((await app.vault.adapter.list('.hidden')).files).toEqual(['.hidden/a.md', '.hidden/b.md']);
});

test('concurrent calls of process lose no update', async () => {
  const { app } = await openApp({ files: { 'a.md': '' } });
  await Promise.all([...'abc'].map((letter) => app.vault.process(file(app, 'a.md'), (text) => text + letter)));
  expect(await app.vault.read(file(app, 'a.md'))).toBe('abc');
});

test('the trash keeps namesakes apart, and a trashed folder takes its children out of the list', async () => {
  const { app, root } = await openApp({ files: { 'a.md': 'one', 'x/a.md': 'two', 'y/b.md': '' } });
  for (const path of ['a.md', 'x/a.md', 'y']) await app.vault.trash(app.vault.getAbstractFileByPath(path)!, false);
  expect(paths(app)).toEqual(['/', 'x']);
  expect(fs.readdirSync(join(root, '.trash'))).toEqual(['a 2.md', 'a.md', 'y']);
});

test('trashFile deletes for good when the user has chosen that', async () => {
  const { app, root } = await openApp({ files: { 'a.md': '', '.obsidian/app.json': '{"trashOption":"none"}' } });
  await app.fileManager.trashFile(file(app, 'a.md'));
  expect(fs.readdirSync(root)).toEqual(['.obsidian']);
});

test('adapter writes raise one vault event each, with no echo from the disk', async () => {
  const { app, root } = await openApp();
  const events = record(app);
  await app.vault.adapter.mkdir('x');
  await app.vault.adapter.write('x/a.md', 'one');
  await app.vault.adapter.write('x/a.md', 'two');
  await app.vault.adapter.rename('x', 'y');
  fs.writeFileSync(join(root, 'last.md'), '');
  await next(app, 'create');
  expect(events).toEqual([
    'create x',
    'create x/a.md',
    'modify x/a.md',
    'rename y x',
    'rename y/a.md x/a.md',
    'create last.md',
  ]);
});

test('outside changes arrive as events, also in new and renamed folders', async () => {
  const { app, root } = await openApp({ files: { 'x/a.md': '' } });
  await app.vault.rename(app.vault.getFolderByPath('x')!, 'y');
  fs.writeFileSync(join(root, 'y/a.md'), 'changed');
  expect((await next(app, 'modify')).path).toBe('y/a.md');
  fs.cpSync(tempVault({ 'deep/b.md': '' }), join(root, 'z'), { recursive: true });
  while (!paths(app).includes('z/deep/b.md')) await next(app, 'raw');
  fs.rmSync(join(root, 'z/deep/b.md'));
  expect((await next(app, 'delete')).path).toBe('z/deep/b.md');
});

test('a link to a folder outside is followed, and a loop is not', async () => {
  const folder = tempVault({ 'x/a.md': '' });
  fs.symlinkSync(tempVault({ 'b.md': '' }), join(folder, 'out'));
  fs.symlinkSync(folder, join(folder, 'x/loop'));
  const { app } = await openApp({ folder });
  expect(app.vault.getFiles().map(({ path }) => path)).toEqual(['out/b.md', 'x/a.md']);
});

test('excluded files come from app.json, and follow its changes', async () => {
  const { host, app, root } = await openApp({
    files: { '.obsidian/app.json': '{"userIgnoreFilters":["Diary/","/\\\\.tmp$/","/(/"]}' },
  });
  const ignored = () => ['Diary/a.md', 'Diary.md', 'x/a.tmp'].filter((path) => host.metadataCache.isUserIgnored(path));
  expect(ignored()).toEqual(['Diary/a.md', 'x/a.tmp']);
  fs.writeFileSync(join(root, '.obsidian/app.json'), '{}');
  await next(app, 'config-changed');
  expect(ignored()).toEqual([]);
});

test('renameFile rewrites links, and rename leaves them', async () => {
  const { app } = await openApp({
    files: { 'a.md': '', 'b.md': '[[a#Top|label]] [x](a.md)', '.obsidian/app.json': '{"alwaysUpdateLinks":true}' },
  });
  await app.fileManager.renameFile(file(app, 'a.md'), 'c d.md');
  await app.vault.rename(file(app, 'c d.md'), 'e.md');
  expect(await app.vault.read(file(app, 'b.md'))).toBe('[[c d#Top|label]] [x](c%20d.md)');
});
