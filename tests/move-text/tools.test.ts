import { after, callsIn, once, openAgent, without } from '../support/agent';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { localDate } from '../../src/vault/note-filter';
import { toolUse } from '../support/fake-api';
import { pretendNames, serve, startSite } from '../support/site';

async function open(files: Record<string, string>, mode: 'ask' | 'full-access' = 'full-access') {
  const agent = await openAgent(files);
  await agent.indexed();
  agent.api.always(() => 'Done.');
  agent.chat.setMode(mode);
  const calls = async (list: [string, object][], ...answers: any[]) => {
    agent.api.reply(list.map(([tool, input]) => toolUse(tool, input)));
    const turn = await agent.run('Go', ...answers);
    await agent.indexed();
    return { ...turn, results: agent.api.lastToolResults().map(({ text }) => text) };
  };
  return Object.assign(agent, {
    calls,
    call: async (tool: string, input: object) => (await calls([[tool, input]])).results[0],
    undo: async ({ changes }: { changes: { id: string }[] }) =>
      agent.chat.undo(await agent.services.checkpoints.planUndo(changes.map(({ id }) => id)), {}),
  });
}

const PLAN = [
  '# Plan',
  'See [[#Costs]] and the law[^law].',
  '',
  '## Budget',
  'As [[#Plan]] and [map](../Map.md) say[^1]. ^sum',
  '### Costs',
  'Back to [[#Budget]].',
  '',
  '[^law]: Of 1999.',
  '',
  '## Notes',
  '### Costs',
  '',
  '[^1]: Twice.',
  '',
].join('\n');
const LINKS =
  '[[Plan#Budget|b]] ![[Plan#^sum]] [c](Work/Plan.md#Plan#Costs) [[Plan#Notes#Costs]] [[Plan]] `[[Plan#Budget]]`\n';
const card = (file: string, subpath: string) => ({
  id: subpath,
  type: 'file',
  file,
  subpath,
  x: 0,
  y: 0,
  width: 9,
  height: 9,
});
const VAULT = {
  'Work/Plan.md': PLAN,
  'Map.md': LINKS,
  'Diary.md': '---\nprivate: true\n---\nsecret [[Plan#Budget]]\n',
  'Board.canvas': JSON.stringify({ nodes: [card('Work/Plan.md', '#Notes'), card('Work/Plan.md', '#Budget')] }),
};
const EXTRACT: [string, object] = ['extract', { path: 'Work/Plan.md', heading: 'Budget', to: 'A/B/Money.md' }];

test.each([
  ['plain', (text: string) => text, ''],
  ['CRLF with a byte order mark', (text: string) => text.replaceAll('\n', '\r\n'), '\uFEFF'],
])('extracts a section with its footnotes, keeps every link, and is undone: %s', async (_, ended, mark) => {
  const files = { ...VAULT, 'Work/Plan.md': mark + ended(PLAN) };
  const agent = await open(files, 'ask');
  const turn = await agent.calls([EXTRACT], once);
  expect(agent.text('A/B/Money.md')).toBe(
    ended(
      '## Budget\nAs [[Plan#Plan]] and [map](../../Map.md) say[^1]. ^sum\n### Costs\nBack to [[#Budget]].\n\n[^law]: Of 1999.\n\n[^1]: Twice.\n',
    ),
  );
  expect(agent.text('Work/Plan.md')).toBe(
    mark +
      ended(
        '# Plan\nSee [[Money#Costs]] and the law[^law].\n\n[[Money]]\n\n## Notes\n### Costs\n\n[^1]: Twice.\n\n[^law]: Of 1999.\n',
      ),
  );
  expect(agent.text('Map.md')).toBe(
    '[[Money#Budget|b]] ![[Money#^sum]] [c](A/B/Money.md#Costs) [[Plan#Notes#Costs]] [[Plan]] `[[Plan#Budget]]`\n',
  );
  expect(JSON.parse(agent.text('Board.canvas')).nodes.map(({ file }) => file)).toEqual([
    'Work/Plan.md',
    'A/B/Money.md',
  ]);
  expect(agent.text('Diary.md')).toContain('[[Money#Budget]]');
  expect(agent.sent()).not.toMatch(/Diary|secret|Of 1999/);

  await agent.undo(turn);
  for (const [path, text] of Object.entries(files)) expect(agent.text(path)).toBe(text);
  expect(agent.exists('A/B/Money.md')).toBe(false);
});

test('moves text whole or not at all, whatever is left out or typed while the card waits', async () => {
  const agent = await open(VAULT, 'ask');
  const append: [string, object] = ['append', { path: 'Map', text: 'More' }];
  await agent.calls([EXTRACT, append], without(['A/B/Money.md']));
  expect([agent.text('Work/Plan.md'), agent.text('Map.md')]).toEqual([PLAN, `${LINKS}\nMore\n`]);

  const type = after(() => writeFileSync(join(agent.root, 'Work/Plan.md'), `${PLAN}typed\n`));
  expect((await agent.calls([EXTRACT], type)).results[0]).toContain('changed after');
  expect([agent.text('Work/Plan.md'), agent.exists('A/B/Money.md')]).toEqual([`${PLAN}typed\n`, false]);

  const link = after(async () => {
    await agent.app.vault.create('New.md', '[[Plan#Budget]]');
    await agent.indexed();
  });
  await agent.calls([EXTRACT], link, once);
  expect(agent.text('New.md')).toBe('[[Money#Budget]]');
});

test.each([
  ['another change', (text: string) => text.replace('Look at', 'See'), PLAN],
  ['the extraction', () => PLAN.replace('See', 'Look at'), PLAN.replace('See', 'Look at')],
])('no text leaves a note without arriving when %s to it is rejected', async (_, choose, expected) => {
  const agent = await open(VAULT, 'ask');
  const edit: [string, object] = ['edit', { path: 'Work/Plan.md', edits: [{ old_text: 'See', new_text: 'Look at' }] }];
  const tag: [string, object] = ['set_properties', { paths: ['Work/Plan.md'], set: { done: true } }];
  await agent.calls(
    [edit, tag, EXTRACT],
    after((review) => review.accept('Work/Plan.md', choose(review.texts('Work/Plan.md')!.proposed))),
  );
  expect([agent.text('Work/Plan.md'), agent.exists('A/B/Money.md')]).toEqual([expected, false]);
});

test('extracts lines only as they were read, and lets no new name capture a link', async () => {
  const agent = await open({ 'a.md': '- a\n    - b\n        - c\n```\nx\n```\n', 'Old/b.md': '', 'c.md': '[[b]]' });
  const lines = (first: number, last: number) =>
    agent.call('extract', { path: 'a.md', lines: [first, last], to: 'b', leave: 'nothing' });
  expect(await lines(2, 3)).toContain('have not read');
  await agent.call('read', { path: 'a.md' });
  expect(await lines(2, 4)).toContain('code block');
  expect(await lines(2, 40)).toContain('lines 1 to 6');
  await lines(2, 3);
  expect(['a.md', 'b.md', 'c.md'].map(agent.text)).toEqual(['- a\n```\nx\n```\n', '- b\n    - c\n', '[[Old/b]]']);
});

test('merges notes on one card, losing no property, heading, footnote or link', async () => {
  const files = {
    'Tea.md': '---\ntags: [a]\nrating: 5\n---\n## Notes\nHot[^1], as [[Cha#Notes]] says.\n\n[^1]: One\n',
    'Cha.md': '---\ntags: [b]\nrating: 3\nfrom: 京都\n---\n## Notes\n緑茶[^1] [[Chai]]\n\n[^1]: Two\n',
    'Chai.md': 'Spiced\n',
    'Index.md': '---\nup: "[[Cha]]"\n---\n[[Cha#Notes]] [[Tea#Notes]] [[Chai|chai]]\n',
  };
  const agent = await open(files, 'ask');
  const turn = await agent.calls(
    ['Cha', 'Chai'].map((path) => ['merge', { path, into: 'Tea' }]),
    once,
  );
  expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['ran', 'ran']);
  expect(agent.text('Tea.md')).toBe(
    '---\ntags: [a, b]\nrating: 5\nfrom: 京都\n---\n## Notes\nHot[^1], as [[#Notes (Cha)]] says.\n\n[^1]: One\n\n' +
      '## Notes (Cha)\n緑茶[^1-2] [[Tea#Chai]]\n\n[^1-2]: Two\n\n```yaml\nrating: 3\n```\n\n## Chai\nSpiced\n',
  );
  expect(agent.text('Index.md')).toBe('---\nup: "[[Tea]]"\n---\n[[Tea#Notes (Cha)]] [[Tea#Notes]] [[Tea#Chai|chai]]\n');
  expect([agent.exists('Cha.md'), agent.exists('.trash/Cha.md')]).toEqual([false, true]);
  await agent.undo(turn);
  for (const [path, text] of Object.entries(files)) expect(agent.text(path)).toBe(text);
});

test.each([
  ['its own title', '\n# A stall\ntext\n## Cost\n', '# A stall\ntext\n## Cost\n', 'A stall'],
  ['no heading', '---\na: 1\n---\ntext\n', '## Old idea\ntext\n', 'Old idea'],
  ['several sections', '## A\n## B\n', '# Old idea\n## A\n## B\n', 'Old idea'],
  ['code first', '```\nx\n```\n### A\n', '## Old idea\n```\nx\n```\n### A\n', 'Old idea'],
])('links to a merged note lead to its text: %s', async (_, text, merged, heading) => {
  const links = '[[Old idea|it]] [it](Old%20idea.md) [[Plan]]';
  const agent = await open({ 'Plan.md': '![[Old idea]]\n', 'Old idea.md': text, 'Index.md': links });
  await agent.call('merge', { path: 'Old idea', into: 'Plan' });
  expect(agent.text('Plan.md')).toContain(`![[Plan#${heading}]]\n\n${merged}`);
  expect(agent.text('Index.md')).toBe(`[[Plan#${heading}|it]] [it](Plan.md#${encodeURI(heading)}) [[Plan]]`);
});

test('an embed of a merged note that no one heading can cover still shows all of it', async () => {
  const agent = await open({ 'Plan.md': 'one\n', 'Old.md': '# A\n# B\n', 'Index.md': '![[Old]]' });
  await agent.call('merge', { path: 'Old', into: 'Plan' });
  expect(['Plan.md', 'Index.md'].map(agent.text)).toEqual(['one\n\n# A\n# B\n', '![[Plan]]']);
});

test.each([
  ['gggg-[W]ww', '2027-W02', '2027-01-03 2027-01-04 01-03'],
  ['GGGG/[W]WW', '2027/W01', '2027-01-04 2027-01-04 01-10'],
])('makes a weekly note named %s, dated from the start of its week', async (format, name, text) => {
  const weekly = { enabled: true, folder: 'Weeks', format, template: 'Week' };
  const agent = await open({
    '.obsidian/community-plugins.json': '["periodic-notes"]',
    '.obsidian/plugins/periodic-notes/data.json': JSON.stringify({ weekly }),
    'Week.md': '{{date}} {{monday}} {{Sunday:MM-DD}}',
  });
  await agent.call('create', { day: '2027-01-06', weekly: true });
  expect(agent.text(`Weeks/${name}.md`).trim()).toBe(text);
  expect(await agent.call('create', { day: '2027-01-09', weekly: true })).toContain('already exists');
});

test("a title cannot spoil a template's properties, and a query shows its variables as written", async () => {
  const agent = await open({
    'Book.md': `---\r\ntitle: {{title}}\r\nby: '{{title}} et al'\r\nalso:\r\n  - {{title}}\r\nyear: {{date:YYYY}}\r\n---\r\n`,
  });
  for (const title of ["'Salem's Lot", "Ann's", '@home']) {
    await agent.call('create', { path: title, template: 'Book' });
    const properties = parse(agent.text(`${title}.md`).split('---')[1]!);
    expect(properties).toEqual({ title, by: `${title} et al`, also: [title], year: new Date().getFullYear() });
  }
  const table = await agent.call('query', { base: 'order: [title, also, year]' });
  expect(table).toContain('Book.md\t{{title}}\t{{title}}\t{{date:YYYY}}');
});

const SETTINGS = {
  '.obsidian/daily-notes.json': '{"folder":"日記","format":"YYYY/MM/DD","template":"Templates/Day"}',
  '.obsidian/templates.json': '{"folder":"Templates","dateFormat":"D.M.YYYY"}',
  '.obsidian/app.json': '{"newFileLocation":"folder","newFileFolderPath":"Inbox"}',
  'Templates/Day.md': '# {{date}} {{date:dddd}} [[{{yesterday}}]]\n## Log\n- up\n\n## Later\n',
  'Templates/Book.md': '---\nread: {{date:YYYY-MM-DD}}\n---\n# {{title}} {{other}}\n',
};

test("makes notes and appends by the vault's own settings", async () => {
  const agent = await open(SETTINGS, 'ask');
  const { results } = await agent.calls(
    [
      ['append', { day: '2026-03-01', heading: 'Log', text: '- tea' }],
      ['append', { day: '2026-03-01', text: 'Bye' }],
      ['create', { path: 'Dune', template: 'Book' }],
      ['set_properties', { paths: ['Inbox/Dune.md'], set: { rating: 9 } }],
    ],
    once,
  );
  expect(agent.text('日記/2026/03/01.md')).toBe(
    '# 1.3.2026 Sunday [[2026/02/28]]\n## Log\n- up\n- tea\n\n## Later\nBye\n',
  );
  expect(agent.text('Inbox/Dune.md')).toBe(`---\nread: ${localDate(Date.now())}\nrating: 9\n---\n# Dune {{other}}\n`);
  expect(results[2]).toContain('# Dune');
  expect(await agent.call('create', { day: '2026-03-01' })).toContain('already exists');
  expect(await agent.call('create', { day: '2026-02-30' })).toContain('not a day');
  expect(await agent.call('append', { day: '2026-03-01', heading: 'No', text: 'x' })).toContain('2\tLog');
  expect(await agent.call('append', { path: 'Inbox/Dnue', text: 'x' })).toContain('does not exist');
  await agent.calls([['create', { day: 'today' }]], once);
  expect(agent.exists(`日記/${localDate(Date.now()).replaceAll('-', '/')}.md`)).toBe(true);
});

test('copies nothing out of a private note, a private template or a dot-folder', async () => {
  const secret = '---\nprivate: true\n---\n## Pay\nsecret\n';
  const files = {
    ...SETTINGS,
    'Templates/Day.md': secret,
    'p.md': secret,
    '.trash/t.md': '## Pay\nsecret',
    'a.md': '## Pay\n',
  };
  const agent = await open(files);
  const turn = await agent.calls([
    ...['p.md', '.trash/t.md'].flatMap((path): [string, object][] => [
      ['extract', { path, heading: 'Pay', to: 'a.md' }],
      ['extract', { path: 'a.md', heading: 'Pay', to: path }],
      ['merge', { path, into: 'a.md' }],
      ['create', { path: 'n.md', template: path }],
      ['append', { path, heading: 'No', text: 'x' }],
    ]),
    ['create', { day: 'today' }],
    ['append', { day: 'today', text: 'x' }],
  ]);
  expect(turn.changes).toEqual([]);
  expect(callsIn(turn).filter(({ outcome }) => outcome?.kind === 'ran')).toEqual([]);
  expect(turn.results.join()).not.toMatch(/secret|Pay|Day/);
});

test('clips the whole of a page in the reply that fetches it, under a name that the page cannot abuse', async () => {
  const page = (title: string) =>
    serve('text/html; charset=utf-8', `<title>${title}</title><main><p>${'会議 '.repeat(20_000)}end</p></main>`);
  const site = await startSite({ '/a': page('../Q: &quot;x&quot;/y'), '/b': page('AGENTS') });
  const agent = await open(SETTINGS);
  pretendNames(agent.services.system.web);
  const [a, b] = ['/a', '/b'].map((path) => site.url(path, 'example.test')) as [string, string];
  expect(await agent.call('clip', { url: a })).toContain('Fetch it first');
  const clip = (url: string, path?: string) =>
    agent.calls([
      ['fetch', { url }],
      ['clip', { url, path }],
    ]);
  await clip(a);
  const [head, body] = agent.text('Inbox/Q x y.md').split('\n---\n');
  expect(parse(head!)).toEqual({ title: '../Q: "x"/y', source: a, created: localDate(Date.now()) });
  expect(body).toBe(`${'会議 '.repeat(20_000)}end\n`);
  expect(await agent.call('clip', { url: a })).toContain('already exists');
  await clip(b, './');
  expect([agent.exists('AGENTS.md'), agent.exists('example.test.md'), site.received]).toEqual([
    false,
    true,
    ['/a', '/b'],
  ]);
});

test('reverting or reapplying one end of a move of text does the same to the other', async () => {
  const files = { 'a.md': 'One\n\n## Part\nWords\n', 'b.md': 'Two\n' };
  const agent = await open(files);
  const { checkpoints } = agent.services;
  const texts = () => Object.keys(files).map(agent.text);
  const { changes } = await agent.calls([['extract', { path: 'a', heading: 'Part', to: 'b' }]]);
  const moved = texts();
  expect(moved).toEqual(['One\n\n[[b]]\n', 'Two\n\n## Part\nWords\n']);
  const [source, target] = Object.keys(files).map((path) => changes.find((change) => change.path === path)!);

  await agent.undo({ changes: [target!] });
  expect(texts()).toEqual(Object.values(files));
  await agent.chat.undo(await checkpoints.planUndo(await checkpoints.toRedo([source!.id])), {});
  expect(texts()).toEqual(moved);
  expect(await agent.chat.revertPassage(target!.id, 0)).toBe(true);
  expect(texts()).toEqual(Object.values(files));
});

describe.each([
  ['extract', { path: 'a', heading: 'Part', to: 'b' }],
  ['merge', { path: 'a', into: 'b' }],
])('a link that %s rewrote', (tool, input) => {
  const files = { 'a.md': 'One\n\n## Part\nWords\n', 'b.md': 'Two\n', 'c.md': 'Draft\n\nSee\n\n[[a#Part]]\n' };
  const MOVED = 'Draft\n\nSee\n\n[[b#Part]]\n';
  const idsIn = ({ changes }: { changes: { id: string; path: string }[] }) =>
    changes.filter(({ path }) => path === 'c.md').map(({ id }) => id);

  test('is not reverted without the text, and is reapplied with it', async () => {
    const agent = await open(files);
    const { checkpoints } = agent.services;
    const turn = await agent.calls([[tool, input]]);
    const plan = await checkpoints.planUndo(idsIn(turn));
    await agent.chat.undo(plan, {});
    await agent.chat.revertPassage(idsIn(turn)[0]!, 0);
    expect([agent.text('c.md'), plan.steps, plan.links?.kept]).toEqual([MOVED, [], ['c.md']]);

    await agent.undo(turn);
    expect(Object.keys(files).map(agent.text)).toEqual(Object.values(files));
    await agent.chat.undo(await checkpoints.planUndo(await checkpoints.toRedo(idsIn(turn))), {});
    expect([agent.text('c.md'), agent.text('b.md')]).toEqual([MOVED, expect.stringContaining('# Part')]);
  });

  test('stays when the other changes to its note are reverted', async () => {
    const agent = await open(files);
    const turn = await agent.calls([
      ['edit', { path: 'c.md', edits: [{ old_text: 'Draft', new_text: 'Final' }] }],
      [tool, input],
    ]);
    const plan = await agent.services.checkpoints.planUndo(idsIn(turn));
    await agent.chat.undo(plan, {});
    expect([agent.text('c.md'), plan.links?.kept]).toEqual([MOVED, []]);
  });

  test('stays when the user keeps both notes in an undo', async () => {
    const agent = await open(files);
    const { changes } = await agent.calls([[tool, input]]);
    writeFileSync(join(agent.root, 'a.md'), 'One\n\nMine\n');
    writeFileSync(join(agent.root, 'b.md'), agent.text('b.md').replace('Words', 'My words'));
    const plan = await agent.services.checkpoints.planUndo(changes.map(({ id }) => id));
    await agent.chat.undo(plan, { 'a.md': 'keep', 'b.md': 'keep' });
    expect([agent.text('c.md'), agent.text('b.md')]).toEqual([MOVED, expect.stringContaining('# Part')]);
  });
});

describe("a choice that keeps moved text from returning keeps the whole move, and undoes the turn's other changes", () => {
  const files = {
    'a.md': 'See [[#Part]]\n\nOne\n\nEnd\n\n## Part\nWords\n',
    'b.md': 'Two\n',
    'c.md': 'Draft\n\nSee\n\n[[a#Part]]\n',
  };

  test.each([
    ['both notes', 'My words'],
    ['the note that it left', 'Words'],
  ])('typed in %s', async (_, words) => {
    const agent = await open(files);
    const { changes } = await agent.calls([
      ['edit', { path: 'c.md', edits: [{ old_text: 'Draft', new_text: 'Final' }] }],
      ['extract', { path: 'a', heading: 'Part', to: 'b' }],
    ]);
    const mine = agent.text('a.md').replace('[[b]]', 'Mine');
    writeFileSync(join(agent.root, 'a.md'), mine);
    writeFileSync(join(agent.root, 'b.md'), agent.text('b.md').replace('Words', words));
    const plan = await agent.services.checkpoints.planUndo(changes.map(({ id }) => id));
    await agent.chat.undo(plan, { 'a.md': 'keep', 'b.md': 'keep' });
    expect(Object.keys(files).map(agent.text)).toEqual([
      mine,
      `Two\n\n## Part\n${words}\n`,
      'Draft\n\nSee\n\n[[b#Part]]\n',
    ]);
  });

  test('and a redo does not take it out of one note without putting it in the other', async () => {
    const agent = await open(files);
    const { checkpoints } = agent.services;
    const turn = await agent.calls([['extract', { path: 'a', heading: 'Part', to: 'New' }]]);
    await agent.undo(turn);
    await agent.app.vault.create('New.md', 'Mine\n');
    const plan = await checkpoints.planUndo(await checkpoints.toRedo(turn.changes.map(({ id }) => id)));
    await agent.chat.undo(plan, { 'New.md': 'keep' });
    expect([...Object.keys(files), 'New.md'].map(agent.text)).toEqual([...Object.values(files), 'Mine\n']);
  });
});

test('paths in HTML, bases and queries follow moved text, and those in scripts are named', async () => {
  const { call, text } = await open({
    'Work/Plan.md': '# Plan\n<img src="./stays.png">\n## Map\n<img src="./map.png"><img src="Work/map.png">\n',
    'Work/map.png': 'png',
    'Work/stays.png': 'png',
    'List.base': 'formulas:\n  a: link("Plan#Map")\n  b: link("Plan")\n  c: file.path == "Work/Plan.md"\n',
    'Query.md': '`= [[Plan#Map]]` `= [[Plan]].due`',
    'Script.md': '```dataviewjs\ndv.paragraph("![[Plan#Map]] [[Plan]]")\n```\n',
  });
  const result = await call('extract', { path: 'Work/Plan.md', heading: 'Map', to: 'Other/Map.md' });
  expect(result).toMatch(/no longer lead where they did.*\nScript\.md: Plan#Map\n/);
  expect(result).not.toContain('no need to check');
  expect(text('Other/Map.md')).toBe('## Map\n<img src="../Work/map.png"><img src="Work/map.png">\n');
  expect(await call('merge', { path: 'Work/Plan', into: 'Other/Map' })).toContain('Script.md: Plan#Map, Plan');
  expect(['List.base', 'Query.md'].map(text)).toEqual([
    'formulas:\n  a: link("Map#Map")\n  b: link("Map")\n  c: file.path == "Other/Map.md"\n',
    '`= [[Map#Map]]` `= [[Map]].due`',
  ]);
});

test('a script in extracted text whose relative link breaks is named in its new note', async () => {
  const script = '`$= dv.page("./Sibling").due`\n';
  const { calls } = await open({ 'Work/Plan.md': `${script}## Map\n${script}`, 'Work/Sibling.md': '' });
  const { results } = await calls([['extract', { path: 'Work/Plan.md', heading: 'Map', to: 'Other/Map.md' }]], once);
  expect(results[0]).toMatch(/tell the user:\nOther\/Map\.md: \.\/Sibling$/);
});
