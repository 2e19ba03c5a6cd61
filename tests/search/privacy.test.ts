import { openSearch } from '../support/search';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SECRET = 'The lighthouse xylophon. [[Open]] [[Other]] [[Hushed name]] #hushtag';
const FILES = { 'Open.md': 'The lighthouse.\n\n[[Tuesday]]', 'Other.md': 'Elsewhere.', 'Diary/Tuesday.md': SECRET };
const MARKED = `---\nprivate: true\n---\n${SECRET}`;

type Opened = Awaited<ReturnType<typeof openSearch>>;

async function everythingSaid({ call, search }: Opened) {
  const calls: [string, object][] = [
    ['search', { query: 'lighthouse' }],
    ['search', { query: 'xylophone' }],
    ['search', { query: 'elsewhere', also: ['xylophon'] }],
    ['search', { like: 'Open.md' }],
    ['graph', { report: 'duplicates' }],
    ['graph', { report: 'missing_links' }],
    ['graph', { entity: 'Open' }],
    ['graph', { entity: 'Other' }],
    ['graph', { entity: 'Open', to: 'Other' }],
    ['graph', { entity: 'lighthouse' }],
    ['graph', { report: 'broken_links' }],
    ['graph', { report: 'orphans' }],
  ];
  const said: unknown[] = [];
  for (const [name, input] of calls) said.push(await call(name, input).catch(String));
  return JSON.stringify([said, await search.notesNaming('#hushtag')]);
}

const cached = async ({ readCache }: Opened) => (await readCache()).toString();
const TRACES = /Tuesday|Diary|xylophon|Hushed|hushtag/;

test.each<[string, (opened: Opened) => unknown]>([
  ['its folder is added in settings', (opened) => opened.setPrivateFolders(['Diary'])],
  ['it is marked in Obsidian', ({ app }) => app.vault.modify(app.vault.getFileByPath('Diary/Tuesday.md')!, MARKED)],
  ['it is marked behind the back of Obsidian', ({ root }) => writeFileSync(join(root, 'Diary/Tuesday.md'), MARKED)],
  [
    'it joins the excluded files',
    async ({ app }) => {
      await app.vault.adapter.mkdir('.obsidian');
      await app.vault.adapter.write('.obsidian/app.json', '{"userIgnoreFilters":["Diary/"]}');
    },
  ],
])('a note vanishes from every answer and from the cache when %s', async (_, hide) => {
  const opened = await openSearch(FILES);
  expect(await everythingSaid(opened)).toMatch(/xylophon.*Hushed/);
  expect(await cached(opened)).toContain('xylophon');
  await hide(opened);
  expect(await everythingSaid(opened)).not.toMatch(TRACES);
  await opened.settled();
  expect(await cached(opened)).not.toMatch(TRACES);
});

test('a note that turned private while the plugin was off leaves the cache, and comes back when it is public again', async () => {
  const first = await openSearch(FILES);
  const second = await first.restart(() => first.setPrivateFolders(['Diary']));
  expect((await cached(second)) + (await everythingSaid(second))).not.toMatch(TRACES);
  second.setPrivateFolders([]);
  expect((await second.paths('xylophon'))[0]).toBe('Diary/Tuesday.md');
});

test('a broken link into a private folder is not named', async () => {
  const opened = await openSearch({ 'a.md': '[[Diary/Tomorrow]] [[Plans/Tomorrow]]', 'Diary/x.md': '' });
  opened.setPrivateFolders(['Diary']);
  expect((await opened.call('graph', { report: 'broken_links' })).text).toMatch(
    /: 1\.\n- No file "Plans\/Tomorrow"[^\n]*$/,
  );
  opened.setPrivateFolders([]);
  expect((await opened.call('graph', { report: 'broken_links' })).text).toContain('Diary/Tomorrow');
});
