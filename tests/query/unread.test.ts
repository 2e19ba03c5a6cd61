import { openQuery } from './open-query';
import { tasksIn } from '../../src/markdown/tasks';
import { moveTextTools } from '../../src/move-text/tools';
import { searchTool } from '../../src/search/tools/search';
import { setDone } from '../../src/tasks/tick';

const context = { signal: new AbortController().signal } as never;
const note = (properties: string, text = '') => `---\n${properties}\n---\n${text}`;
const block = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\`\n`;
const withPrivateCopies = (files: Record<string, string>, text: string) => ({
  ...files,
  'Diary/Secret.md': text,
  'Secret.md': text.startsWith('---') ? text.replace('\n', '\nprivate: true\n') : note('private: true', text),
});

test('notes whose date could be either of two days are named, unless private', async () => {
  const unsure = note('due: 01/02/2026\ncreated: 01/02/2026');
  const files = { 'a.md': unsure, 'Work/b.md': note('due: 2026-02-01\ncreated: 2026-02-01\ndate: 01/02/2026') };
  const { call, query } = await openQuery(withPrivateCopies(files, unsure));
  const range = { date_from: '2026-02', date_to: '2026-02' };
  for (const filter of [range, { ...range, date_field: 'due' }, { where: { due: '>=2026-02' } }]) {
    expect(await call('list', filter)).toContain('day or month first, like 01/02/2026, in 1 note (a.md).');
    expect(await call('grep', { ...filter, pattern: 'due' })).toContain('in 1 note (a.md).');
    expect(await call('list', { ...filter, folder: 'Work' })).not.toContain('May be');
  }
  expect(await call('list', { sort: 'created' })).toContain('day or month first, like 01/02/2026, in 1 note (a.md).');
  expect(await call('list', { sort: 'created', folder: 'Work' })).not.toContain('May be');
  expect(await query('filters: due > date("2026-01-01")')).toContain('not as a date, in 1 note (a.md).');
});

test('notes that hold a property as a Dataview field are named, unless private', async () => {
  const files = {
    'a.md': note('rating: 9'),
    'b.md': '\uFEFFRating:: 9\r\n',
    'c.md': 'Good [rating:: 9]',
    'd.md': '- **rating**:: 9',
    'e.md': 'my rating:: 9\noperating:: 9',
  };
  const { call, query, vault, run } = await openQuery(withPrivateCopies(files, 'rating:: 9'));
  const remark = 'not read as a property, in 3 notes (b.md, c.md, d.md).';
  expect(await call('list', { where: { rating: 9 } })).toContain(remark);
  expect(await query('filters: rating == 9')).toContain(remark);
  const search = searchTool({ find: async () => ({ hits: [], graph: { nodes: [], edges: [] } }) } as never, vault);
  expect((await run(await search.prepare({ query: 'good', where: { rating: 9 } }, context))).text).toContain(remark);
  expect(await call('list', { where: { 'other (': 9 } })).not.toContain('Dataview');
});

describe('queries in code blocks', () => {
  const files = withPrivateCopies(
    {
      'Work/Plan.md': 'plan',
      'Work/Other.md': 'other',
      'Homework.md': '',
      'from.md': block('dataview', 'LIST\r\nFROM #a or -"Work"\r\nWHERE x'),
      'link.md': block('dataview', 'LIST FROM [[Plan]]'),
      'script.md': block('dataviewjs', `dv.list(dv.pages('"Work/Plan"'))`),
      'tasks.md': block('tasks', '(path includes Home) OR (folder includes Work/)'),
      'whole.md': block('dataview', 'LIST FROM "Home" WHERE area = "Work"') + block('sql', 'FROM "Work"'),
    },
    block('dataview', 'LIST FROM "Work" or [[Plan]]'),
  );
  const named = (result: string) => result.match(/^\S+\.md: .*/gm)?.sort();

  test.each([
    ['Work', 'Job', ['script.md: Work/Plan', 'tasks.md: Work'], '-"Job"', '[[Plan]]'],
    ['Work', 'Old/Work', ['script.md: Work/Plan'], '-"Old/Work"', '[[Plan]]'],
    ['Work/Plan.md', 'Idea.md', ['script.md: Work/Plan'], '-"Work"', '[[Idea]]'],
    ['Work/Other.md', 'Other.md', undefined, '-"Work"', '[[Plan]]'],
  ])("moving %s to %s rewrites Dataview's, and names the others that break", async (from, to, broken, folder, link) => {
    const { call, text } = await openQuery(files);
    expect(named(await call('move', { from, to }))).toEqual(broken);
    expect(text('from.md')).toContain(folder);
    expect(text('link.md')).toContain(link);
    expect(text('whole.md')).toBe(files['whole.md']);
  });

  test('so does a merge', async () => {
    const { vault, run, text: textOf } = await openQuery(files);
    const merge = moveTextTools(vault, undefined as never).find(({ name }) => name === 'merge')!;
    const { text } = await run(await merge.prepare({ path: 'Work/Plan.md', into: 'Work/Other.md' }, context));
    expect(named(text)).toEqual(['script.md: Work/Plan']);
    expect(textOf('link.md')).toContain('[[Other');
  });
});

test("the Tasks plugin's own statuses decide what is open", async () => {
  const types = { d: 'DONE', '~': 'CANCELLED', i: 'NON_TASK', '>': 'IN_PROGRESS', h: 'ON_HOLD' };
  const customStatuses = Object.entries(types).map(([symbol, type]) => ({ symbol, type }));
  const { output, complete, vault, text } = await openQuery({
    'a.md': customStatuses.map(({ symbol, type }) => `- [${symbol}] ${type}\n`).join(''),
    '.obsidian/community-plugins.json': '["obsidian-tasks-plugin"]',
    '.obsidian/plugins/obsidian-tasks-plugin/data.json': JSON.stringify({ statusSettings: { customStatuses } }),
  });
  const { table } = await output({ tasks: true, base: 'filters: task.open' });
  expect(table!.groups[0].rows.map(({ task }) => task)).toEqual(['- [>] IN_PROGRESS', '- [h] ON_HOLD']);
  await expect(complete({ path: 'a.md', text: 'CANCELLED' })).rejects.toThrow('already cancelled');
  await setDone(vault, 'a.md', tasksIn(text('a.md'))[0], false);
  expect(text('a.md')).toMatch(/^- \[ \] DONE/);
});
