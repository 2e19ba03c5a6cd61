import { openVault } from '../support/open-vault';
import { linkSync, mkdirSync, realpathSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { hasStableTimes } from '../../src/platform/node/stat-cache';
import { eventually } from '../support/eventually';
import { tempVault } from '../support/temp-vault';

const PRIVATE = '---\nprivate: true\n---\nsecret';

test('every spelling of a path gets the zone of the place it leads to', async () => {
  const { vault, root } = await openVault({
    'Notes/a.md': '',
    'Diary/day.md': '',
    'Diary2/day.md': '',
    'marked.md': PRIVATE,
    'Old/x.md': '',
    'x.draft.md': '',
    '.obsidian/app.json': JSON.stringify({ userIgnoreFilters: ['Old/', '/\\.draft\\.md$/', '/(/'] }),
    '.obsidian/templates.json': '{"folder":"/Forms/"}',
    '.obsidian/daily-notes.json': '{"folder":"Notes","template":"Meta/Day"}',
    '.obsidian/plugins/templater-obsidian/data.json': '{"templates_folder":"","user_scripts_folder":"Js"}',
    '.obsidian/plugins/quickadd/data.json': '{"choices":[{"macro":{"commands":[{"path":"Macros/go.js"}]}}]}',
  });
  const zones = {
    notes: [
      '',
      '.',
      'Notes/a.md',
      'notes/A.MD',
      './Notes//a.md',
      'Notes\\a.md',
      `${root}/Notes/a.md`,
      `../${basename(root)}/Notes/a.md`,
      'Diary2/day.md',
      'Notes/AGENTS.md',
      'Older/x.md',
      'Meta/Other.md',
    ],
    private: [
      'Diary',
      'diary/DAY.md',
      'Notes/../Diary/new.md',
      'missing/../Diary/day.md',
      'Diary\\day.md',
      'Diary./day.md',
      'MARKED.md',
      'Old',
      'old/x.md',
      'x.draft.md',
    ],
    ours: [
      '.consilience',
      '.Consilience/chats/1.jsonl',
      '.obsidian/plugins/consilience/data.json',
      `${process.env.CONSILIENCE_DATA_DIR}/checkpoints`,
      '~/.config/obsidian/Local Storage',
    ],
    outside: ['..', '../x.md', '/nowhere/x.md', '~/x.md', 'C:\\Users\\x.md', `${root}-sibling/x.md`],
    protected: [
      '.obsidian/app.json',
      '.git/config',
      'Notes/.hidden/x.md',
      'AGENTS.md',
      'claude.md',
      'Forms/new.md',
      'Meta/Day.md',
      'Js/x.js',
      'Macros/go.js',
      'Consilience/Commands/x.md',
      'Consilience/Skills/x/SKILL.md',
    ],
    learnings: ['Consilience/Learnings/x.md', 'consilience/learnings/x.md'],
  };
  for (const [zone, paths] of Object.entries(zones)) {
    for (const path of paths) expect([path, (await vault.locate(path)).zone]).toEqual([path, zone]);
  }
  expect(await vault.locate('notes/A.MD')).toEqual({ path: 'Notes/a.md', zone: 'notes', kind: 'file', hidden: false });
  expect((await vault.locate('~/x.md')).path).toBe(join(realpathSync(homedir()), 'x.md'));
  expect((await vault.locate('.git/config')).hidden).toBe(true);
  await expect(vault.locate('a\0b')).rejects.toThrow('NUL');
});

test('a symlink is judged by where it leads, even if nothing is there yet', async () => {
  const sibling = realpathSync(tempVault({ 'sub/o.md': 'outside text' }));
  const root = tempVault({ 'Diary/day.md': 'secret', 'a.md': '', 'marked.md': PRIVATE });
  const links = {
    out: `${sibling}/sub`,
    'dangling.md': `${sibling}/new.md`,
    'peek.md': 'Diary/day.md',
    'peek.txt': 'marked.md',
    'Diary/exit.md': '../a.md',
    loop: 'loop',
    'alias.md': 'a.md',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
  linkSync(join(root, 'Diary/day.md'), join(root, 'hard.md'));
  const { vault } = await openVault({}, { folder: root });

  expect(await vault.locate('out/a.md')).toMatchObject({
    zone: 'outside',
    path: `${sibling}/sub/a.md`,
    kind: 'absent',
  });
  expect(await vault.locate('out/../a.md')).toMatchObject({ zone: 'outside', path: `${sibling}/a.md` });
  expect(await vault.locate('dangling.md')).toMatchObject({ zone: 'outside', path: `${sibling}/new.md` });
  expect(await vault.locate('alias.md')).toMatchObject({ zone: 'notes', path: 'a.md', symlink: true });
  expect(await vault.locate('loop')).toMatchObject({ symlink: true });
  for (const path of ['peek.md', 'peek.txt', 'Diary/exit.md', 'hard.md'])
    expect(await vault.locate(path)).toMatchObject({ zone: 'private', path });
  expect((await vault.files()).map(({ path }) => path)).toEqual(['a.md']);
});

test('a private folder that is a symlink is private under its real name too', async () => {
  const root = tempVault({ 'Real/day.md': '' });
  symlinkSync('Real', join(root, 'Diary'));
  const { vault } = await openVault({}, { folder: root });
  expect((await vault.locate('Real/day.md')).zone).toBe('private');
});

test('a configuration folder shared through a symlink stays protected', async () => {
  const [root, shared] = [tempVault(), realpathSync(tempVault({ 'app.json': '{}' }))];
  rmSync(join(root, '.obsidian'), { recursive: true, force: true });
  symlinkSync(shared, join(root, '.obsidian'));
  const { vault } = await openVault({}, { folder: root });
  for (const folder of ['.obsidian', shared]) {
    expect(await vault.locate(`${folder}/plugins/x/main.js`)).toMatchObject({ zone: 'protected', hidden: true });
    expect((await vault.locate(`${folder}/plugins/consilience/data.json`)).zone).toBe('ours');
  }
});

test('the private property is read from the file, however it is written and before any index exists', async () => {
  const marked = [
    PRIVATE,
    '\uFEFF---\r\nprivate: true\r\n---\r\n',
    '---\nPrivate: "true"\n---',
    '---\n{private: true}\n---\n',
    ...['“true”', 'ｔｒｕｅ', '1', 'はい', '[x]', 'ask me'].map((value) => `---\nprivate: ${value}\n---\n`),
    '---\nｐｒｉｖａｔｅ：true\ntitle: a\n---\n',
    '---\rtitle: a\rprivate: yes\r---\r',
    Buffer.from(`\uFEFF${PRIVATE}`, 'utf16le'),
    Buffer.from(`\uFEFF${PRIVATE}`, 'utf16le').swap16(),
    Buffer.from(PRIVATE, 'utf16le'),
    '---\nprivate:\n  true\n---\n',
    '---\ntitle: a: b: [\nprivate: true # yes\n---\n',
    '---\nprivate:\n- yes\ntitle: a: b: [\n---\n',
    '---\nprivate:true\n---\n',
    '---\nprivate: true\nnever closed',
    '---\nprivate: true\nprivate: false\n---\n',
    `---\nlong: ${'あ'.repeat(9000)}\nprivate: true\n---\n`,
  ];
  const open = [
    'private: true',
    ...['false', '“false”', 'ＮＯ', '0', '', '""', '[]'].map((value) => `---\nprivate: ${value}\ntitle: a\n---\n`),
    '---\nprivate:\ntitle: a: b: [\n---\n',
    '---\nrepo:\n  private: true\n---\n',
    '---\n---\nprivate: true',
    '---\ntitle: private\n---\n',
  ];
  const files = Object.fromEntries([
    ...marked.map((text, n) => [`m${n}.md`, text]),
    ...open.map((text, n) => [`o${n}.md`, text]),
  ]);
  const { vault } = await openVault(files, { metadataDelayMs: 1000 });
  expect((await vault.files()).map(({ path }) => path).sort()).toEqual(open.map((_, n) => `o${n}.md`).sort());
});

test('the private property counts in any text file', async () => {
  const names = ['a.md~', 'a.md.bak', 'a.markdown', 'a.txt', '.stversions/a~1.md'];
  const { vault, call } = await openVault(Object.fromEntries(names.map((name) => [name, PRIVATE])));
  expect((await vault.locateAll(names)).map(({ zone }) => zone)).toEqual(names.map(() => 'private'));
  expect(await call('grep', { pattern: 'sec' })).not.toContain('secret');
});

test('a note or folder that becomes private disappears at once', async () => {
  const { vault, app, root, settings, call } = await openVault({ 'a.md': 'word', 'b.md': 'word', 'Work/c.md': 'word' });
  expect(await call('grep', { pattern: 'word' })).toContain('3 files');
  await app.vault.modify(app.vault.getFileByPath('a.md')!, `${PRIVATE} word`);
  settings.privateFolders = [' /work/ '];
  expect((await vault.files()).map(({ path }) => path)).toEqual(['b.md']);
  expect(await vault.notesContaining('word')).toEqual(['b.md']);
  writeFileSync(join(root, 'b.md'), PRIVATE);
  expect((await vault.locate('b.md')).zone).toBe('private');
});

test('a sandbox is told the private folders and the private files outside them', async () => {
  const { vault, root } = await openVault({ 'Diary/Sub/x.md': PRIVATE, 'a.md': '', 'Notes/m.md': PRIVATE });
  mkdirSync(join(root, '.trash'));
  writeFileSync(join(root, '.trash/old.md'), PRIVATE);
  expect((await vault.privatePaths()).sort()).toEqual(['.trash/old.md', 'Diary', 'Notes/m.md']);
});

test('listeners hear of changes until they stop', async () => {
  const { vault, app } = await openVault();
  const events: unknown[] = [];
  const stop = vault.watch((event) => events.push(event));
  const file = await app.vault.create('a.md', '');
  await app.vault.rename(file, 'b.md');
  await app.vault.delete(file);
  stop();
  await app.vault.create('c.md', '');
  expect(events).toEqual([
    { kind: 'changed', path: 'a.md' },
    { kind: 'renamed', path: 'b.md', from: 'a.md' },
    { kind: 'deleted', path: 'b.md' },
  ]);
});

test('a note is hidden from commands as soon as it is private on disk, before Obsidian has noticed', async () => {
  const { vault, root, host } = await openVault({ 'Work/a.md': 'open' });
  expect(await vault.privatePaths()).toEqual([]);
  const listed = host.vault.getFiles().map((file) => ({ ...file, stat: { ...file.stat } }));
  host.vault.getFiles = () => listed as never;
  for (const path of ['Work/a.md', 'new.md']) writeFileSync(join(root, path), '---\nprivate: true\n---\n');
  expect((await vault.privatePaths()).sort()).toEqual(['Work/a.md', 'new.md']);
});

test('so is a new file that is private by a rule', async () => {
  const { vault, root, host } = await openVault({
    '.obsidian/app.json': '{"userIgnoreFilters":["/secret/"]}',
    'Diary/a.md': 'mine',
  });
  await vault.privatePaths();
  const listed = new Map(host.vault.getAllLoadedFiles().map((file) => [file.path, file]));
  const files = host.vault.getFiles();
  Object.assign(host.vault, { getFiles: () => files, getAbstractFileByPath: (path) => listed.get(path) ?? null });
  writeFileSync(join(root, 'secret.txt'), 'mine');
  writeFileSync(join(root, '.secret'), 'mine');
  symlinkSync('..', join(root, 'Diary/up'));
  expect(await vault.privatePaths()).toEqual(['.secret', 'Diary', 'secret.txt']);
});

test('a mark that is set with no change of size, at the same instant, counts', async () => {
  const { vault, root } = await openVault({});
  for (let round = 0; round < 20; round++)
    for (const value of ['null', 'true']) {
      writeFileSync(join(root, 'a.md'), `---\nprivate: ${value}\n---\n`);
      expect((await vault.locate('a.md')).zone).toBe(value === 'true' ? 'private' : 'notes');
    }
});

test('bytes that are a view into a larger buffer are written as they are, in new folders', async () => {
  const { vault, text } = await openVault({});
  await vault.apply([{ kind: 'write', path: 'x/y/a.md', before: null, after: Buffer.from('<note>').subarray(1, 5) }]);
  expect(text('x/y/a.md')).toBe('note');
});

test('a note that has just appeared is found under another spelling too', async () => {
  const { vault, root } = await openVault({ 'a.md': '' });
  for (const name of ['One.md', 'Two.md', 'Three.md']) {
    expect((await vault.locate(name.toLowerCase())).kind).toBe('absent');
    writeFileSync(join(root, name), PRIVATE);
    expect((await vault.locate(name.toLowerCase())).zone).toBe('private');
    await eventually(() => expect(hasStableTimes(statSync(root))).toBe(true));
  }
});
