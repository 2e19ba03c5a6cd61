import { openSearch } from '../support/search';

const ids = (output: any) => output.graph.nodes.map(({ id }: any) => id);

test('an entity has every kind of neighbour, with the line that makes each', async () => {
  const { call } = await openSearch({
    'Harbour Plan.md':
      '---\nowner: "[[Ines]]"\naliases: [港計画]\n---\nSee [[Tides#High]] and [[Not yet]]. #sea\n![[map.png]]',
    'Ines.md': '',
    'Tides.md': '# High',
    'map.png': 'x',
    'Diary.md': 'First line\nBack to the [plan](Harbour%20Plan.md) today.',
    'Talk.md': 'One\n明日は港計画について話す',
    'Board.canvas': JSON.stringify({ nodes: [{ type: 'file', file: 'Harbour Plan.md' }] }),
    'Scattered.md': 'A plan for the harbour.',
  });
  const output = await call('graph', { entity: '港計画' });
  const relations = output.graph!.nodes.slice(1).map(({ id, why }: any) => [id, why.relation]);
  expect(Object.fromEntries(relations)).toEqual({
    'Ines.md': 'property',
    'Tides.md': 'link',
    'Not yet': 'link',
    'map.png': 'embed',
    '#sea': 'tag',
    'Diary.md': 'backlink',
    'Board.canvas': 'backlink',
    'Talk.md': 'mention',
  });
  expect(output.text).toContain('[[Diary.md#L2]]\n2\tBack to the');
  expect(output.text).toContain('[[Talk.md#L2]]\n2\t明日は');
  expect(output.text).toContain('[[Board.canvas]] - related: holds [[Harbour Plan.md]]');
});

test('a link goes to the namesake in its own folder, and to no other', async () => {
  const { call } = await openSearch({
    'x/memo.md': 'X',
    'y/memo.md': 'Y',
    'y/index.md': 'Walrus: [[memo]], the memo.',
  });
  for (const output of [await call('graph', { entity: 'index' }), await call('search', { query: 'walrus' })]) {
    expect(output.graph!.edges).toEqual([{ from: 'y/index.md', to: 'y/memo.md', relation: 'link' }]);
  }
  await expect(call('graph', { entity: 'memo' })).rejects.toThrow(/Several files.*x\/memo\.md/);
  await expect(call('graph', { entity: 'walrus' })).rejects.toThrow(/No note.*y\/index\.md/);
});

test('tags and links without a note are entities', async () => {
  const { call, search } = await openSearch({
    'a.md': '#Trip [[Kyoto]]',
    'b.md': '#trip/2026 [[kyoto]]',
    'c.md': '#tripod',
  });
  expect(ids(await call('graph', { entity: '#trip' }))).toEqual(['#Trip', 'a.md', 'b.md']);
  expect(ids(await call('graph', { entity: '[[Kyoto]]' }))).toEqual(['Kyoto', 'a.md', 'b.md']);
  expect(await search.notesNaming('Kyoto')).toEqual(['a.md', 'b.md']);
});

test('the shortest connection follows links either way, and tags only when there are none', async () => {
  const { call } = await openSearch({
    'a.md': '[[b]] [[far]] #t',
    'b.md': '',
    'c.md': '[[b]] #t #u',
    'far.md': '[[farther]]',
    'farther.md': '[[c]]',
    'd.md': '#u',
    'alone.md': '',
  });
  expect(ids(await call('graph', { entity: 'a', to: 'c' }))).toEqual(['a.md', 'b.md', 'c.md']);
  expect(ids(await call('graph', { entity: 'c', to: 'd' }))).toEqual(['c.md', '#u', 'd.md']);
  expect((await call('graph', { entity: 'a', to: 'alone' })).text).toBe('Nothing connects the two.');
});

test('broken links and orphans are reported', async () => {
  const { call } = await openSearch({
    'a.md': '\n[[Gone]] [[b]]',
    'b.md': '',
    'f/lost.md': '[[Gone]] [[lost]]',
  });
  expect((await call('graph', { report: 'broken_links' })).text).toBe(
    'Link targets that do not exist: 1.\n- No file "Gone": linked from [[a.md#L2]], [[f/lost.md#L1]]',
  );
  expect((await call('graph', { report: 'orphans', folder: 'f' })).text).toMatch(/: 1\.\n- \[\[f\/lost\.md\]\]$/);
  await expect(call('graph', {})).rejects.toThrow('either');
});

test('a link to a heading or block that is gone is broken, unless either note is private', async () => {
  const { call } = await openSearch({
    'a.md':
      '# Top\n[[#Top]] [[b#予定]] [[b#^kept]] [x](b.md#Two%20words) [[c.pdf#page=9]] [[s#Gone]]\n[[b#Gone]]\n![[b#^lost]]\n[[#Own]]',
    'b.md': '# 予定\n## Two words\nText ^kept',
    'c.pdf': 'x',
    's.md': '---\nprivate: true\n---\n[[b#Secret]]',
  });
  expect((await call('graph', { report: 'broken_links' })).text.split('\n').slice(1).sort()).toEqual([
    '- [[a.md]] has no heading "#Own": linked from [[a.md#L5]]',
    '- [[b.md]] has no block "#^lost": linked from [[a.md#L4]]',
    '- [[b.md]] has no heading "#Gone": linked from [[a.md#L3]]',
  ]);
});

test('the neighbours of a hub come in pages that leave none out', async () => {
  const spokes = Array.from({ length: 55 }, (_, n) => `s${n}.md`);
  const { call } = await openSearch({
    'hub.md': '',
    ...Object.fromEntries(spokes.map((path) => [path, '[[hub]]'])),
  });
  const first = await call('graph', { entity: 'hub' });
  expect(first.text).toContain('15 more: ask again with offset 40');
  const second = await call('graph', { entity: 'hub', offset: 40 });
  expect([...ids(first).slice(1), ...ids(second).slice(1)].sort()).toEqual(spokes.sort());
});

test('a count of neighbours that lacks some mentions says so', async () => {
  const days = Array.from({ length: 201 }, (_, day) => [`Day ${day}.md`, 'We met at Harbour House.']);
  const { call } = await openSearch({ 'Harbour House.md': '', 'Other.md': '', ...Object.fromEntries(days) });
  expect((await call('graph', { entity: 'Harbour House' })).text).toContain('grep finds every mention');
  expect((await call('graph', { entity: 'Harbour House', to: 'Other' })).text).toContain('grep finds every mention');
  expect((await call('graph', { entity: 'Other' })).text).not.toContain('grep');
});
