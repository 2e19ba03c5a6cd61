import { openVault, placesOf } from '../support/open-vault';
import { appendFileSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { MarkdownView } from 'obsidian';
import { StaleFileError } from '../../src/vault/vault';
import { tempVault } from '../support/temp-vault';

const edit = (path: string, old_text: string, new_text: string) => ({ path, edits: [{ old_text, new_text }] });

test('preparing changes nothing; applying creates the note and its folders where Obsidian sees them', async () => {
  const { prepare, run, exists, text, app } = await openVault();
  const prepared = await prepare('write', { path: 'New/深い/a.md', content: 'one\n' });
  expect(exists('New')).toBe(false);
  expect((await run(prepared)).text).toBe('Created New/深い/a.md (1 line).');
  expect(text('New/深い/a.md')).toBe('one\n');
  expect(app.vault.getFileByPath('New/深い/a.md')).not.toBeNull();
});

test('a write through a symlink is outside, and shows its real destination', async () => {
  const sibling = realpathSync(tempVault());
  const { prepare, run, root } = await openVault();
  symlinkSync(sibling, join(root, 'out'));
  const prepared = await prepare('write', { path: 'out/a.md', content: 'x' });
  expect(placesOf(prepared)[0]).toMatchObject({ zone: 'outside', path: `${sibling}/a.md` });
  await run(prepared);
  expect(readFileSync(`${sibling}/a.md`, 'utf8')).toBe('x');
});

test('a symlink put in the way while approval waits stops the write', async () => {
  const sibling = tempVault();
  const { prepare, run, root } = await openVault();
  const prepared = await prepare('write', { path: 'New/a.md', content: 'x' });
  symlinkSync(sibling, join(root, 'New'));
  await expect(run(prepared)).rejects.toThrow(StaleFileError);
  expect(readdirSync(sibling)).toEqual([]);
});

test('a line added while approval waits survives, and no other file of the call is touched', async () => {
  const { prepare, run, root, text } = await openVault({ 'a.md': 'a\n', 'b.md': 'b\n' });
  const prepared = await prepare('set_properties', { paths: ['a.md', 'b.md'], set: { x: 1 } });
  appendFileSync(join(root, 'b.md'), 'mine\n');
  await expect(run(prepared)).rejects.toThrow('Read it again');
  expect([text('a.md'), text('b.md')]).toEqual(['a\n', 'b\nmine\n']);
});

test('write will not erase a change that the model has not seen, even after an edit', async () => {
  const { call, root, text } = await openVault({ 'a.md': 'one\n' });
  await call('read', { path: 'a.md' });
  await call('write', { path: 'a.md', content: 'two\n' });
  await call('edit', edit('a.md', 'two', 'three'));
  await call('write', { path: 'a.md', content: 'four\n' });
  appendFileSync(join(root, 'a.md'), 'mine\n');
  await call('edit', edit('a.md', 'four', 'five'));
  await expect(call('write', { path: 'a.md', content: 'six\n' })).rejects.toThrow('Read it again');
  expect(text('a.md')).toBe('five\nmine\n');
});

test('unsaved typing survives an edit', async () => {
  const { call, app, text } = await openVault({ 'a.md': 'one\n' });
  const leaf = app.workspace.getLeaf(true);
  await leaf.openFile(app.vault.getFileByPath('a.md')!);
  const { editor } = leaf.view as MarkdownView;
  editor.replaceRange('typed\n', { line: 1, ch: 0 });
  await call('edit', edit('a.md', 'one', 'two'));
  expect(text('a.md')).toBe('two\ntyped\n');
});

test('line endings and the byte order mark stay, though the model sends neither', async () => {
  const { call, text } = await openVault({ 'a.md': '\uFEFFone\r\ntwo\r\nthree\r\n' });
  await call('edit', edit('a.md', 'one\ntwo', '1\n1.5\n2'));
  expect(text('a.md')).toBe('\uFEFF1\r\n1.5\r\n2\r\nthree\r\n');
  await call('write', { path: 'a.md', content: 'all\nnew\n' });
  expect(text('a.md')).toBe('\uFEFFall\r\nnew\r\n');
});

test('a file in a legacy encoding is refused with its bytes untouched', async () => {
  const bytes = Buffer.from([0x96, 0xbc, 0x95, 0xeb, 0x2c, 0x61]);
  const { call, root } = await openVault({ '名簿.csv': bytes });
  await expect(call('edit', edit('名簿.csv', 'a', 'b'))).rejects.toThrow('not UTF-8');
  await expect(call('write', { path: '名簿.csv', content: 'b' })).rejects.toThrow('not UTF-8');
  expect(readFileSync(join(root, '名簿.csv'))).toEqual(bytes);
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a note saved in %s and asked for in %s gets no twin', async (saved, asked) => {
  const [folder, name] = ['ブック'.normalize(saved), 'ガイド.md'.normalize(saved)];
  const { call, root, text } = await openVault({ [`${folder}/${name}`]: 'old' });
  await call('write', { path: 'ブック/ガイド.md'.normalize(asked), content: 'new' });
  await call('write', { path: 'ブック/b.md'.normalize(asked), content: '' });
  expect(readdirSync(root).filter((entry) => !entry.startsWith('.'))).toEqual([folder]);
  expect(readdirSync(join(root, folder)).sort()).toEqual(['b.md', name]);
  expect(text(`${folder}/${name}`)).toBe('new');
});

test('no write creates a hidden, illegal or nearly duplicate name by mistake', async () => {
  const { call, exists } = await openVault({ 'Daily notes/Meeting notes.md': '', '会議メモ1.md': '', '1-11.md': '' });
  const refused = {
    '.plan.md': 'hide',
    'New/.x/a.md': 'hide',
    Plan: 'Did you mean Plan.md',
    'v1.2 plan': 'Did you mean v1.2 plan.md',
    'a.csv': 'hide',
    'a.md.md': 'twice',
    'a.png': 'holds text',
    'Q: why?.md': 'cannot hold',
    'a\nb.md': 'cannot hold',
    'x /a.md': 'space',
    'con.md': 'reserved',
    'C# notes.md': 'Links',
    [`${'あ'.repeat(90)}.md`]: '255',
    'Daily-Notes/a.md': 'folder Daily notes already exists',
    'Daily notes/meeting_notes.md': 'Meeting notes.md already exists',
    '会議 メモ１.md': '会議メモ1.md already exists',
    '1-11.md/a.md': 'is a file',
    'Daily notes': 'is a folder',
  };
  for (const [path, why] of Object.entries(refused))
    await expect(call('write', { path, content: '' })).rejects.toThrow(why);
  for (const path of ['11-1.md', 'Daily notes.md', '会議メモ2.md', '🙂 100%.md', '.obsidian/snippets/a.css']) {
    await call('write', { path, content: '' });
    expect(exists(path)).toBe(true);
  }
  expect(await call('write', { path: 'a.csv', content: '', exact_name: true })).toContain('Detect all file extensions');
});

test('a canvas or base is checked before it is written', async () => {
  const { call } = await openVault();
  const node = { id: 'a', type: 'text', text: 'x', x: 0, y: 0, width: 9, height: 9 };
  const write = (path: string, content: unknown) =>
    call('write', { path, content: typeof content === 'string' ? content : JSON.stringify(content) });
  await expect(write('a.canvas', '{')).rejects.toThrow('not valid JSON');
  await expect(write('a.canvas', { nodes: [node, { ...node, x: '1' }] })).rejects.toThrow(
    /"id" of its own[^]*number "x"/,
  );
  await expect(write('a.canvas', { nodes: [node], edges: [{ id: 'e', fromNode: 'a', toNode: 'b' }] })).rejects.toThrow(
    '"toNode"',
  );
  await write('a.canvas', { nodes: [node], edges: [] });
  await expect(call('edit', edit('a.canvas', '"type":"text"', '"type":"note"'))).rejects.toThrow('"type"');
  await expect(write('a.base', 'views: [')).rejects.toThrow('not valid YAML');
  await expect(write('a.base', 'filters:\n  - a == 1\nviews:\n  - name: x')).rejects.toThrow(
    /a filter is[^]*needs a "type"/,
  );
  await write('a.base', 'filters:\n  and:\n    - a == 1\nviews:\n  - type: table\n    name: x');
  expect(await write('a.md', '---\ntitle: a: b\n---\n')).toContain('not valid YAML at line 2');
});

test('properties of many notes change together, less those left out or broken', async () => {
  const note = '---\n# draft\nstatus: old\nzip: "007"\n---\nbody';
  const { prepare, run, text } = await openVault({
    'a.md': note,
    'b.md': note,
    'done.md': note.replace('old', 'new'),
    'bad.md': '---\na: [\n---\n',
  });
  const prepared = await prepare('set_properties', {
    paths: ['a.md', 'A.md', 'b.md', 'done.md', 'bad.md', 'gone.md'],
    set: { status: 'new' },
  });
  expect((await run(prepared, ['b.md'])).text).toMatch(
    /of 1 note\.\nSet "status" in 1 note\.\n1 note needed no change\.\nCould not[^]*bad\.md: .*YAML[^]*gone\.md does not exist/,
  );
  expect([text('a.md'), text('b.md')]).toEqual([note.replace('old', 'new'), note]);
});

test('delete moves to the trash and names the links that it breaks', async () => {
  const { call, text, exists } = await openVault({
    'F/a.md': 'mine [[b]]',
    'F/b.md': '',
    'c.md': '[[a]] ![[a#x]] `[[a]]`',
    '.trash/c.md': '',
  });
  expect(await call('delete', { path: 'F' })).toBe(
    'Moved F to the trash.\nThis broke links in 1 file:\nc.md (2 links)',
  );
  expect([exists('F'), text('.trash/F/a.md')]).toEqual([false, 'mine [[b]]']);
  await expect(call('delete', { path: '.' })).rejects.toThrow('whole vault');
  await expect(call('delete', { path: '.trash/c.md' })).rejects.toThrow('already in the trash');
  await expect(call('delete', { path: '../x' })).rejects.toThrow('outside the vault');
});

test('a folder is as strict as the strictest thing in it', async () => {
  const { prepare } = await openVault({
    'A/x/m.md': '---\nprivate: true\n---\n',
    'B/.git/HEAD': '',
    'C/Commands/x.md': '',
    'D/x.md': '',
    'D/.DS_Store': '',
  });
  const zones = async (name: string, input: object) =>
    placesOf(await prepare(name, input)).map(({ path, zone }) => `${path} ${zone}`);
  expect(await zones('delete', { path: 'A' })).toEqual(['A private']);
  expect(await zones('move', { from: 'A', to: 'Z' })).toEqual(['A private', 'Z notes']);
  expect(await zones('delete', { path: 'B' })).toEqual(['B protected']);
  expect(await zones('move', { from: 'C', to: 'Consilience' })).toEqual(['C notes', 'Consilience protected']);
  expect(await zones('move', { from: 'D', to: 'Diary/D' })).toEqual(['D notes', 'Diary/D private']);
});

test('a folder that gains a private note while approval waits stays where it is', async () => {
  const { prepare, run, app, exists } = await openVault({ 'F/a.md': '' });
  const calls = [await prepare('delete', { path: 'F' }), await prepare('move', { from: 'F', to: 'G' })];
  await app.vault.create('F/m.md', '---\nprivate: true\n---\n');
  for (const prepared of calls) await expect(run(prepared)).rejects.toThrow(/^F changed/);
  expect(exists('F/m.md')).toBe(true);
});

test('a note of one 5 MB line is edited and relinked like any other', async () => {
  const filler = `${'word '.repeat(200)}\`code\` [t](x) [[other]] `.repeat(5000);
  const { call, text } = await openVault({ 'big.md': `${filler}[[a]] end`, 'a.md': '' });
  await call('edit', edit('big.md', ' end', ' finish'));
  await call('move', { from: 'a.md', to: 'b.md' });
  expect(text('big.md') === `${filler}[[b]] finish`).toBe(true);
});

test('set_properties counts the notes in which each property changed', async () => {
  const { call } = await openVault({
    'a.md': '---\nstatus: new\nold: 1\ntags: [x]\n---\n',
    'b.md': '---\ntags: [y]\ndraft: true\n---\n',
  });
  const changes = { set: { status: 'new', due: 1 }, rename: { old: 'id' }, add_items: { tags: ['x'] } };
  const result = await call('set_properties', { paths: ['a.md', 'b.md'], ...changes, remove: ['draft', 'none'] });
  expect(result.split('\n')).toEqual([
    'Changed the properties of 2 notes.',
    'Renamed "old" in 1 note.',
    'Set "due" in 2 notes.',
    'Set "status" in 1 note.',
    'Added items to "tags" in 1 note.',
    'Removed "draft" in 1 note.',
  ]);
});

test('edits build on each other, and the one that fails is named', async () => {
  const { call, text } = await openVault({ 'a.md': 'a' });
  const edits = (...pairs: string[]) => pairs.map(([old_text, new_text]) => ({ old_text, new_text }));
  await call('edit', { path: 'a.md', edits: edits('ab', 'bc') });
  await expect(call('edit', { path: 'a.md', edits: edits('cd', 'xy') })).rejects.toThrow(
    /^Edit 2 of 2: [^]*Nothing was/,
  );
  expect(text('a.md')).toBe('c');
});

test('a near miss in a dot-folder quotes nothing of the file', async () => {
  const { call } = await openVault({ '.lists/recent.txt': 'Last opened: Diary/Secret.md\n', 'Diary/Secret.md': '' });
  const edits = [{ old_text: 'last opened', new_text: 'x' }];
  const message = await call('edit', { path: '.lists/recent.txt', edits }).catch(String);
  expect(message).toContain('must match exactly');
  expect(message).not.toContain('Secret');
});
