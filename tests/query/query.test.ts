import { openQuery } from './open-query';
import { unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatProblems } from '../../src/markdown/format-problems';
import { sortYielding } from '../../src/platform/yield-to-ui';
import { privacyStamp } from '../../src/privacy/stamp';
import { BASES } from '../../src/skills/querying';

const note = (properties: string, body = '') => `---\n${properties.replaceAll('; ', '\n')}\n---\n${body}`;

const BOOKS = {
  'Books/Dune.md': note(
    'tags: [book, SF]; rating: 9; pages: 412; status: done; author: "[[Herbert]]"; read: 2026-03-05',
  ),
  'Books/Emma.md': note('tags: ["#Book"]; Rating: 10; pages: 474; status: reading; read: 2025-12-31', '#classic/uk'),
  'Books/雪国.md': note('tags: book; rating: "9"; pages: 208; status: done; 著者: 川端'),
  'Books/Meh.md': note('tags: [book, sf]; rating: 3; author: "[[People/Herbert|Frank]]"'),
  'People/Herbert.md': note('born: 1920', '[[Ghost]]'),
};

const paths = (text: string) => text.match(/^[^\t\n]+\.md/gm) ?? [];

test('filters, sorts, groups and sums, and shows what it looked at', async () => {
  const { query } = await openQuery(BOOKS);
  expect(await query('filters: file.hasTag("book") && rating >= 9')).toBe(
    'path\trating\nBooks/Dune.md\t9\nBooks/Emma.md\t10\nBooks/雪国.md\t9\n[3 rows in all.]',
  );
  const base = `filters: file.inFolder("books/")
formulas: {hours: (pages / 50).round(1)}
properties: {formula.hours: {displayName: Hours}}
views:
  - order: [file.name, formula.hours]
    sort: [{property: pages, direction: desc}]
    groupBy: {property: status}
    summaries: {pages: Sum, rating: Max}`;
  expect((await query(base)).split('\n')).toEqual([
    'path\tHours',
    '== done (2)\tSum of pages: 620\tMax of rating: 9',
    'Books/Dune.md\t8.2',
    'Books/雪国.md\t4.2',
    '== reading (1)\tSum of pages: 474\tMax of rating: 10',
    'Books/Emma.md\t9.5',
    '== (none) (1)\tSum of pages: 0\tMax of rating: 3',
    'Books/Meh.md\t',
    'Sum of pages: 1094',
    'Max of rating: 10',
    '[4 rows in all.]',
    '[The summaries of rating leave out 1 value of another type, such as text.]',
  ]);
  const page = await query({ base, offset: 1, limit: 2 });
  expect(paths(page)).toEqual(['Books/雪国.md', 'Books/Emma.md']);
  expect(page).toContain('continue with offset: 3');
  expect(paths(await query({ base, limit: 0 }))).toEqual([]);
  expect(await query('sort: [{property: pages, direction: DESC}]\nlimit: 2\nsummaries: {pages: Average}')).toMatch(
    /Emma.*\n.*Dune.*\nAverage of pages: 443\n.*5 pass the filters/,
  );

  const cases: [string, string[]][] = [
    ['read >= "2026-01-01"', ['Dune']],
    ['read + "1d" == date("2026-01-01")', ['Emma']],
    ['(date("2026-03-31") - read).days == 26', ['Dune']],
    ['author == link("Herbert")', ['Dune', 'Meh']],
    ['author.asFile().properties.born < 1950', ['Dune', 'Meh']],
    ['著者 == "川端"', ['雪国']],
    ['tags.contains("#sf")', ['Dune', 'Meh']],
    ['file.hasTag("classic")', ['Emma']],
    ['file.backlinks.length == 2 && file.hasLink("Ghost")', ['Herbert']],
    ['/^d(?=u)/i.matches(file.name.replace(/e$/, "").split(/x/)[0])', ['Dune']],
    ['pages < 300', ['雪国']],
    ['[1, 2].reduce(acc + value, rating) == 6', ['Meh']],
    ['note.constructor || note["__proto__"] || file.properties.toString', []],
  ];
  for (const [filters, names] of cases)
    expect([filters, paths(await query(JSON.stringify({ filters }))).map((path) => /\/(.*)\./.exec(path)![1])]).toEqual(
      [filters, names],
    );
  expect(paths(await query('filters: {not: [rating > 5, born]}'))).toEqual(['Books/Meh.md']);
  expect(await query(BASES.slice(BASES.indexOf('filters:'), BASES.indexOf('Put an expression')))).toContain('Emma');
});

test('the most used tags take a line each, however they are spelt', async () => {
  const { query } = await openQuery(BOOKS);
  expect(await query({ count: 'file.tags' })).toBe(
    'file.tags\tcount\n#book\t4\n#SF\t2\n#classic/uk\t1\n[3 values in 5 rows in all.]',
  );
  expect(await query({ count: 'author', base: 'summaries: {rating: Sum}' })).toContain('[[Herbert]]\t2\t12');
  expect(await query('groupBy: file.tags')).toContain('give count: "file.tags"');
});

test('a mistake is an error that names the place, never an empty table', async () => {
  const { query } = await openQuery(BOOKS);
  const cases: [string | object, RegExp][] = [
    ['filters: {and: [rating > 1, status = "done"]}', /filters\.and\[1\], at character 8: status ▶= "done"\n.*==/],
    ['filters: rating > 1 AND pages > 1', /character 12.*\n.*&&/],
    ['filters: read > 2026-01-01', /date\("/],
    ['filters: contains(tags, "a")', /x\.contains/],
    ['views: [{filters: tags.includes("a")}]', /views\[0\]\.filters.*\n.*"includes"/],
    ['filters: file.hasTag()', /at least 1 argument/],
    ['filters: file.mday > today()', /file field "mday"/],
    ['formulas: {a: formula.b, b: formula.a + 1}', /formulas\.b.*\n.*depends on itself/],
    ['order: [formula.nope]', /order\[0\].*\n.*formula "nope"/],
    ['filter: rating > 1', /cannot have "filter"/],
    ['views: [{group_by: status}]', /cannot have "group_by"/],
    ['filters: {rating: 9}', /In filters: a filter is/],
    ['filters: !status && pages', /single quotes/],
    ['filters: ! status', /single quotes/],
    ['sort: [{property: rating, direction: down}]', /sort\[0\]\.direction/],
    ['summaries: {pages: Total}', /no summary "Total"/],
    ['filters: pages.lower() == "a"', /filters failed on 3 rows, first Books\/.*on type Number/],
    ['filters: file.mtime > "last week"', /between Date and String/],
    ['filters: /(/.matches(status)', /character 1.*\n.*regular expression/],
    ['filters: author == this', /Give this/],
    ['filters: task.open', /tasks: true/],
    [{ base: 'filters: task.done', tasks: true }, /task field "done"/],
    ['TABLE rating FROM #book', /YAML mapping/],
    [`filters: ${'('.repeat(500)}`, /nested more than/],
    ['filters: file.name.repeat(999999).split("").map(file.name.repeat(999999))', /too much/],
    ['filters: file.name.repeat(50000).replace("", file.name.repeat(1000))', /too much/],
    [{ path: 'Books/Dune.md' }, /must be a \.base/],
    [{ path: 'Book.base' }, /does not exist/],
    [{ base: 'views: [{name: A}]', view: 'B' }, /no view "B". There are: A/],
    [{}, /Give base/],
  ];
  for (const [input, error] of cases)
    expect([
      input,
      await query(input).then(
        () => 'ran',
        ({ message }) => message,
      ),
    ]).toEqual([input, expect.stringMatching(error)]);
  expect(await query('filters: ratng > 5')).toBe('[Nothing passes the filters.]\n[No note has the property "ratng".]');
});

test('Stop ends a regular expression that never would', async () => {
  const { output } = await openQuery({ 'a.md': note(`text: ${'a'.repeat(60)}!`) });
  const stop = new AbortController();
  const Real = globalThis.Worker;
  globalThis.Worker = class extends Real {
    override postMessage(...args: [unknown]) {
      super.postMessage(...args);
      stop.abort(new Error('Stopped'));
    }
  };
  try {
    await expect(output({ base: 'filters: /^(a+)+$/.matches(text)' }, stop.signal)).rejects.toThrow('Stopped');
  } finally {
    globalThis.Worker = Real;
  }
});

test('a query is saved as a base that gives the same rows, and read shows them', async () => {
  const { output, app, query, read } = await openQuery({ ...BOOKS, 'Bad.base': 'filters: a = 1' });
  const { table, text } = await output({ base: 'filters: [rating >= 9]\nsort: [pages]\ngroupBy: status' });
  expect(formatProblems('a.base', table!.base!)).toEqual([]);
  await app.vault.create('Best.base', table!.base!);
  expect(await query({ path: 'Best.base' })).toBe(text);
  expect((await read({ path: 'Best.base' })).text).toMatch(
    /^1\tfilters:[^]*Its results:\npath\trating\tpages\n== done/,
  );
  expect((await read({ path: 'Bad.base' })).text).toMatch(/^1\tfilters: a = 1\n\[It could not be run. In filters/);
  expect((await output({ base: 'filters: file.day' })).table!.base).toBeUndefined();
});

test('every answer is the one that a vault without the private notes gives', async () => {
  const open = {
    ...BOOKS,
    'Index.md': note('who: "[[Secret]]"; twin: "[[Herbert]]"', '[[Diary/Day]] ![[Secret]]\n- [ ] open task'),
    'All.base': 'views: [{type: table, summaries: {pages: Sum}}]',
  };
  const secret = 'tags: [book, walrus]; rating: 10; pages: 7000; walrus: 1; author: "[[Herbert]]"';
  const body = '[[Dune]] [[Index]]\n- [ ] walrus';
  const queries = [
    { base: 'summaries: {pages: Sum, rating: Average}\ngroupBy: rating' },
    { count: 'file.tags' },
    { count: 'file.folder' },
    { tasks: true },
    { path: 'All.base' },
    { base: 'filters: walrus' },
    {
      base: `formulas:
  back: file.backlinks
  targets: file.links.map(value.asFile().path)
  through: who.asFile().properties.pages
  twin: twin.asFile().path
  named: '[file("Secret").size, file("Diary/Day.md").tags, link("Secret").linksTo("Dune"), file("Herbert")]'
  same: link("Day") == link("Diary/Day")`,
    },
  ];
  const answers = async (files) => {
    const { query } = await openQuery(files);
    return Promise.all(queries.map(query));
  };
  const hidden = {
    'Secret.md': note(`private: true; ${secret}`, body),
    'Herbert.md': note(`private: true; ${secret}`, body),
    'Diary/Day.md': note(secret, body),
  };
  expect(await answers({ ...open, ...hidden })).toEqual(await answers(open));
});

test('a result is out of date once any note is private, even before Obsidian has noticed', async () => {
  const { output, vault, root } = await openQuery({
    ...BOOKS,
    'Diary/a.md': 'a',
    'Secret.md': note('private: true'),
    '.trash/Old.md': note('private: true'),
  });
  const now = async () => privacyStamp(await vault.privatePaths());
  const { privacy } = await output({ base: 'summaries: {pages: Sum}', limit: 0 });
  expect(privacy).toBe(await now());
  unlinkSync(join(root, '.trash/Old.md'));
  expect((await output({ count: 'rating' })).privacy).toBe(await now());
  const before = await now();
  writeFileSync(join(root, 'Books/Dune.md'), note('private: true; pages: 412'));
  expect(await now()).not.toBe(before);
  await expect(output({ base: 'filters: file.hasLink(this)', this: 'Secret.md' })).rejects.toThrow('Refused');
});

test('list compares, or names the way', async () => {
  const { call } = await openQuery(BOOKS);
  expect(paths(await call('list', { where: { rating: '>=9' } }))).toEqual([
    'Books/Dune.md',
    'Books/Emma.md',
    'Books/雪国.md',
  ]);
  expect(paths(await call('list', { where: { read: '< 2026' } }))).toEqual(['Books/Emma.md']);
  expect(await call('list', { where: { rating: '9..10' } })).toContain('use query');
  await expect(call('list', { where: { rating: { gte: 9 } } })).rejects.toThrow('use query');
  await expect(call('list', { sort: 'rating' })).rejects.toThrow('use query');
});

test.each([
  ['YYYY/MM/DD', '2026/03/05', '2026/04/03'],
  ['DD.MM.YYYY', '05.03.2026', '03.04.2026'],
])("daily notes named %s are dated by the vault's format", async (format, march, april) => {
  const { call, query } = await openQuery({
    '.obsidian/daily-notes.json': JSON.stringify({ folder: 'Log', format }),
    [`Log/${march}.md`]: 'rain',
    [`Log/${april}.md`]: 'rain',
  });
  const range = { date_from: '2026-03', date_to: '2026-03' };
  expect(await call('list', range)).toBe(`Log/${march}.md\t2026-03-05\n\n[1 in all.]`);
  expect(paths(await call('list', { sort: 'created' }))).toEqual([`Log/${april}.md`, `Log/${march}.md`]);
  expect(paths(await call('grep', { pattern: 'rain', ...range }))).toEqual([`Log/${march}.md`]);
  expect(paths(await query('filters: file.day.month == 3'))).toEqual([`Log/${march}.md`]);
});

test.each(['["#inbox", a]', '"#Inbox, a"', '\n  - "#INBOX"\n  - a', '[inbox, "#inbox", a]', 'inbox、a'])(
  'tags: %s is found and removed as inbox',
  async (tags) => {
    const { call, query, text } = await openQuery({ 'a.md': `---\ntags: ${tags}\n---\n` });
    expect(paths(await call('list', { tag: 'inbox' }))).toEqual(['a.md']);
    expect(await query({ count: 'tags' })).toMatch(/#inbox\t1\n\[2 values/i);
    await call('set_properties', { paths: ['a.md'], remove_items: { tags: ['inbox'] } });
    expect(text('a.md')).not.toMatch(/inbox/i);
  },
);

test('sorting with pauses is stable, and agrees with the built-in sort', async () => {
  const items = Array.from({ length: 4321 }, (_, index) => ({ index, key: (index * 7919) % 101 }));
  const compare = (a, b) => a.key - b.key;
  expect(await sortYielding(items, compare)).toEqual(items.toSorted(compare));
});

test('the table counts the rows on which a filter failed', async () => {
  const { output } = await openQuery({ 'a.md': note('評価: 9'), 'b.md': note('評価: 九'), 'c.md': note('評価: 3') });
  expect((await output({ base: 'filters: 評価 >= 8' })).table).toMatchObject({ total: 1, undecided: 1 });
});
