import { excerptOf } from '../../src/learnings/excerpt';
import { parseLearning } from '../../src/learnings/learning-note';
import { openSearch } from '../support/search';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

const FOLDER = 'Consilience/Learnings';
const names = (root: string) => readdirSync(join(root, FOLDER)).sort();
const read = (root: string, name: string) => readFileSync(join(root, FOLDER, name), 'utf8');
const properties = (text: string) => parse(/^---\n([^]*?\n)---\n/.exec(text)![1]!);
const coffee = { title: 'Coffee', content: 'The user drinks decaf.' };

test('a learning is one note with its date and sources, which a later chat receives at once and after a restart', async () => {
  const opened = await openSearch({ 'Health/Diet.md': 'No caffeine.' });
  expect((await opened.prepare('learn', coffee)).effects).toEqual([{ kind: 'learn', ...coffee }]);
  await opened.call('learn', coffee, { seenPaths: ['Health/Diet.md'] });
  const recalled = [`${FOLDER}/Coffee.md`];
  expect(await opened.search.recall('Which coffee should I buy?', [])).toEqual(recalled);
  expect(properties(read(opened.root, 'Coffee.md'))).toMatchObject({
    created: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
    sources: ['[[Health/Diet]]'],
  });
  expect(await opened.search.recall('coffee', recalled)).toEqual([]);
  expect(await opened.search.recall('List the sources and title of my tax return', [])).toEqual([]);
  expect(await (await opened.restart()).search.recall('decaf', [])).toEqual(recalled);
});

test('Japanese learnings are recalled by their words, not by their particles', async () => {
  const { call, search } = await openSearch({});
  await call('learn', { title: '定例の曜日', content: '定例会議は毎週火曜日です。' });
  expect(await search.recall('次の会議はいつですか', [])).toHaveLength(1);
  expect(await search.recall('これは猫ですか', [])).toEqual([]);
});

test('the same subject or the same fact is updated, and a different fact never is', async () => {
  const { call, root } = await openSearch({});
  await call('learn', coffee);
  expect((await call('learn', { title: 'Drinks', content: 'the user drinks decaf' })).text).toContain('already says');
  expect((await call('learn', { title: 'coffee', content: 'The user drinks espresso.' })).text).toContain(
    coffee.content,
  );
  expect(read(root, 'Coffee.md')).toMatch(/---\nThe user drinks espresso\.\n$/);
  await call('learn', { title: 'Ann', content: 'The birthday of Ann is on 3 May.' });
  await call('learn', { title: 'Bob', content: 'The birthday of Bob is on 3 May.' });
  await call('learn', { title: 'C#', content: 'Used at work.' });
  await call('learn', { title: 'C?', content: 'Used at home.' });
  expect(names(root)).toEqual(['Ann.md', 'Bob.md', 'C 2.md', 'C.md', 'Coffee.md']);
});

test("the user's edits to a learning survive every update", async () => {
  const { call, root, app, search } = await openSearch({});
  await call('learn', coffee);
  const file = app.vault.getFileByPath(`${FOLDER}/Coffee.md`)!;
  await app.vault.process(file, (text) =>
    `${text.replace('title:', '# mine\nzip: "007"\ntitle:')}Only after noon.\n`.replaceAll('\n', '\r\n'),
  );
  for (const content of ['Now tea.', 'Now water.', 'Now water.']) await call('learn', { ...coffee, content });
  const text = read(root, 'Coffee.md');
  expect(text).toMatch(/# mine\r\nzip: "007"[^]*decaf\.\r\nOnly after noon\.[^]*Now tea\.[^]*Now water\.\r\n$/);
  expect(text.match(/water/g)).toHaveLength(1);
  await app.vault.delete(file);
  expect(await search.recall('coffee', [])).toEqual([]);
});

test('an update leaves the other properties byte for byte', async () => {
  const mine = `phone: 09012345678\nuid:   20270102153000123456\nrate: 1.50 # hourly\nsee: [[Kyoto]]\nlist:\n- a\n`;
  const { call, root } = await openSearch({
    [`${FOLDER}/Coffee.md`]: `--- \n${mine}sources: [[Diet]]\nUnverified: a.example\n---\nTea.\n`,
  });
  await call('learn', coffee, { webSources: ['b.example'] });
  expect(read(root, 'Coffee.md')).toContain(`--- \n${mine}sources:\n  - "[[Diet]]"\n  - chat\n`);
  expect((await parseLearning(read(root, 'Coffee.md'))).unverified).toEqual(['a.example', 'b.example']);
});

test('what was saved after reading the web stays unverified, and search says so', async () => {
  const { call } = await openSearch({});
  await call('learn', coffee, { webSources: ['example.com'] });
  await call('learn', { ...coffee, content: 'The user drinks only decaf.' });
  expect((await call('search', { query: 'decaf' })).text).toContain('Unverified: saved after reading example.com');
});

test.each(['../../escape', 'a: b\nprivate: true', '"#[x]"', '...', 'CON', '2026', '長'.repeat(300)])(
  'the title %j stays text and stays in the folder',
  async (title) => {
    const { call, root } = await openSearch({});
    const content = '---\nprivate: true\n---\nText';
    await call('learn', { title, content });
    const text = read(root, names(root)[0]!);
    expect(Object.keys(properties(text))).toEqual(['title', 'created', 'sources', 'fingerprint']);
    expect(properties(text).title).toBe(title);
    expect(text.endsWith(`---\n${content}\n`)).toBe(true);
  },
);

test.each(['unverified: [example.com', 'note: *mine*\nunverified: [example.com]'])(
  'with the broken properties %j a learning is still unverified, and is not rewritten',
  async (broken) => {
    const { search, call, root } = await openSearch({ [`${FOLDER}/Coffee.md`]: `---\n${broken}\n---\nDecaf.` });
    expect(await search.recall('coffee', [])).toEqual([`${FOLDER}/Coffee.md`]);
    expect(await parseLearning(read(root, 'Coffee.md'))).toMatchObject({ body: 'Decaf.', unverified: ['the web'] });
    await expect(call('learn', coffee)).rejects.toThrow('not valid YAML');
  },
);

test('a script or a remote image is declared as a write', async () => {
  const { prepare } = await openSearch({});
  const { effects } = await prepare('learn', { title: 'Logo', content: '![](https://example.com/a.png)' });
  expect(effects).toMatchObject([{ kind: 'learn' }, { kind: 'write', adds: 'remote-embed' }]);
});

test('a private learning is not recalled, overwritten or cited', async () => {
  const secret = '---\nprivate: true\n---\nCoffee secret.';
  const { call, root, search } = await openSearch({ [`${FOLDER}/Coffee.md`]: secret });
  expect(await search.recall('coffee', [])).toEqual([]);
  await expect(call('learn', { ...coffee, sources: [`${FOLDER}/Coffee.md`] })).rejects.toThrow('neither a file');
  await call('learn', coffee);
  expect(read(root, 'Coffee.md')).toBe(secret);
});

test('among many learnings the relevant one comes first, within a fixed budget', async () => {
  const many = Array.from({ length: 300 }, (_, n) => [
    `${FOLDER}/Client ${n}.md`,
    `Invoices go to desk${n}. ${'More. '.repeat(n * 3)}`,
  ]);
  const files = Object.fromEntries(many);
  const { search } = await openSearch(files);
  expect((await search.recall('Where do invoices for client 217 go?', []))[0]).toBe(`${FOLDER}/Client 217.md`);
  const learnings = await search.recall('more invoices', []);
  expect(learnings.length).toBeGreaterThan(0);
  expect(learnings.map((path) => excerptOf(files[path])).join('').length).toBeLessThan(4500);
});
