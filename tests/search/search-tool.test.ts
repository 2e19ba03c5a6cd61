import { openSearch } from '../support/search';
import { quoteLines } from '../../src/text/numbered-lines';

const filler = Object.fromEntries(
  Array.from({ length: 12 }, (_, n) => [`Other/n${n}.md`, `Unrelated text number ${n}.`]),
);

test('a direct match brings in what it links to, what links to it and what it mentions, each with its reason', async () => {
  const { call } = await openSearch({
    ...filler,
    'Apollo.md': '# Apollo\n\n## Budget\n\nThe turbine budget was approved by Mara Quill. See [[Ledger]].',
    'Ledger.md': 'Forty thousand.',
    'Mara Quill.md': 'Lives in Oslo.',
    'Monday.md': 'Talked about [[Apollo]].',
  });
  const { graph, text } = await call('search', { query: 'turbine budget' });
  expect(Object.fromEntries(graph!.nodes.map(({ id, why }) => [id, why]))).toEqual({
    'Apollo.md': { match: 'direct', terms: ['turbine', 'budget'] },
    'Ledger.md': { match: 'related', via: 'Apollo.md', relation: 'link' },
    'Mara Quill.md': { match: 'related', via: 'Apollo.md', relation: 'mention' },
    'Monday.md': { match: 'related', via: 'Apollo.md', relation: 'backlink' },
  });
  expect(graph!.nodes[0]!.at).toMatchObject({ path: 'Apollo.md', subpath: '#Budget' });
  expect(text).toContain('Lives in Oslo.');
});

test('the graph is exactly what the text gives, and each passage is the lines that it says', async () => {
  const files: Record<string, string> = {
    'a.md': '---\ntags: [garden]\n---\nFirst.\n\nTomatoes need sun. [[Greenhouse]] ^sun\n\n- tomatoes\n- beans',
    'b.md': 'Tomatoes again #garden [[Greenhouse]] [[a]]',
  };
  const { call } = await openSearch(files);
  const { graph, text, passages, saw } = await call('search', { query: 'tomato' });
  expect(graph!.nodes.map(({ id, kind }) => `${kind} ${id}`).sort()).toEqual([
    'note a.md',
    'note b.md',
    'tag #garden',
    'unresolved Greenhouse',
  ]);
  expect([...text.matchAll(/^\d+\. (?:\[\[(.*?)\]\]|(#\S+))/gm)].map((m) => m[1] ?? m[2])).toEqual(
    graph!.nodes.map(({ id }) => id),
  );
  const listed = text
    .split('numbers above:\n')[1]!
    .replace(/^- \d+/gm, '')
    .match(/\d+/g)!;
  expect(listed.length + text.match(/ - related: /g)!.length).toBe(graph!.edges.length);
  expect(saw!.map(({ path }) => path).sort()).toEqual(['a.md', 'b.md']);
  expect(passages).toContainEqual(expect.objectContaining({ path: 'a.md', subpath: '#^sun', lines: [6, 6] }));
  for (const { path, lines, span } of passages!) {
    expect(quoteLines(text.slice(...span), lines!)).toBe(
      files[path]!.split('\n')
        .slice(lines![0] - 1, lines![1])
        .join('\n'),
    );
  }
});

test('a name is found by either form of its kanji', async () => {
  const { paths } = await openSearch({ 'a.md': '髙橋さんと𠮷田さん', 'b.md': '渡辺さん', 'c.md': '高い橋と田と渡し' });
  for (const query of ['高橋', '吉田', '髙橋']) expect((await paths(query))[0]).toBe('a.md');
  expect((await paths('渡邊'))[0]).toBe('b.md');
});

test('a compound noun is found with its kana or without', async () => {
  const notes = { 'a.md': '申し込みの締め切りは金曜', 'b.md': '売上の問合せ', 'c.md': '申告を込めて締めを切る' };
  const { paths } = await openSearch(notes);
  for (const query of ['締切', '申込', '申込み']) expect(await paths(query)).toEqual(['a.md']);
  for (const query of ['売り上げ', '問い合わせ']) expect(await paths(query)).toEqual(['b.md']);
});

test('Japanese words of one and two characters are found, in either width and among Latin letters', async () => {
  const { paths, call } = await openSearch({
    'a.md': '来週の会議は雨で延期',
    'b.md': '会社のｻｰﾊﾞｰとＡＰＩ設計',
    'c.md': 'ねこが好き'.normalize('NFD'),
  });
  expect(await paths('会議')).toEqual(['a.md']);
  expect(await paths('雨')).toEqual(['a.md']);
  for (const query of ['サーバー', 'api', 'API設計']) expect(await paths(query)).toEqual(['b.md']);
  for (const query of ['ねこ', 'が好き']) expect(await paths(query)).toEqual(['c.md']);
  expect((await call('search', { query: 'サーバー' })).text).toContain('direct match: サーバー');
});

test('filters are real, and hold for related notes too', async () => {
  const { paths, call } = await openSearch({
    'w/march.md': '---\ncreated: 2026-03-31\nstatus: done\n---\nReport #team/core [[april]]',
    'h/april.md': '---\ncreated: 2026-04-01\n---\nReport',
  });
  for (const filter of [
    { date_from: '2026-03', date_to: '2026-03' },
    { folder: 'w' },
    { tag: 'team' },
    { where: { status: 'done' } },
  ]) {
    expect(await paths('report', filter)).toEqual(['w/march.md']);
  }
  expect((await call('search', { query: 'report', date_from: '2026-04-01' })).saw).toEqual([{ path: 'h/april.md' }]);
  await expect(call('search', { query: 'report', date_to: 'March' })).rejects.toThrow('YYYY-MM-DD');
});

test('quoted words must stand together', async () => {
  const { paths, call } = await openSearch({
    'a.md': 'A red\napple. To be or not to be. 定例会議の記録',
    'b.md': 'An apple, red. Not to be. 会議は定例。例会',
  });
  for (const query of ['"red apple"', '“Red Apple” pie', '"to be or not"', '「定例会議」'])
    expect(await paths(query)).toEqual(['a.md']);
  expect((await call('search', { query: '"apple or red"' })).text).toContain('without the quotation marks');
});

test('a typo is forgiven only when no note has the word, and the model is told', async () => {
  const { paths, call } = await openSearch({ 'a.md': 'Weekly meetings', 'b.md': 'A trial', 'c.md': 'A trail' });
  expect((await call('search', { query: 'meetnigs' })).text).toMatch(/No note has "meetnigs"[^]*a\.md/);
  expect(await paths('trial')).toEqual(['b.md']);
  expect(await call('search', { query: 'zzqqxxyy' })).not.toHaveProperty('graph');
});

test('a word is respelled only as a note spells it, and only where it fits the rest of the query', async () => {
  const { call } = await openSearch({
    'a.md': 'Mark runs the meeting.',
    'b.md': 'New packaging.',
    'c.md': 'Charge it.',
  });
  expect((await call('search', { query: 'market' })).text).toMatch(/^Nothing matches/);
  expect((await call('search', { query: 'mark meetinng' })).text).toContain('so "meeting" was searched for');
  const { text, saw } = await call('search', { query: 'change packaging 包装紙' });
  expect(text).toContain('No note has "change", "包装紙".');
  expect(saw).toEqual([{ path: 'b.md' }]);
});

test('a note that shares a rare name says which, and is quoted where it has it', async () => {
  const { call } = await openSearch({
    ...filler,
    'a.md': 'The turbine came from Ada McBride.',
    'b.md': 'First this.\n\nLunch with Ada McBride.',
  });
  expect((await call('search', { query: 'turbine' })).text).toContain(
    'shares the name "Ada McBride" with [[a.md]]\n[[b.md#L3]]\n3\tLunch',
  );
});

test('the results are not filled up with notes that are merely near a match', async () => {
  const spokes = Array.from({ length: 12 }, (_, n) => `s${n}`);
  const { paths } = await openSearch({
    'a.md': `The turbine. #work\n\n${spokes.slice(0, 2).map((name) => `[[${name}]]`)}`,
    ...Object.fromEntries(spokes.map((name) => [`${name}.md`, 'Other things. #work'])),
  });
  expect(await paths('turbine')).toEqual(['a.md', 's0.md', 's1.md']);
});

test('a title that matches comes with the text below it', async () => {
  const { call } = await openSearch({ 'a.md': '# ポップアップ\n\n## Decision\nIn May.' });
  expect((await call('search', { query: 'ポップアップ' })).text).toMatch(/direct match: ポップアップ\n[^]*4\tIn May\./);
});

test('a title or alias comes first, even of stop words alone', async () => {
  const { paths } = await openSearch({
    'The Who.md': 'A band.',
    'Kubernetes.md': '---\naliases: [k8s]\n---\nContainers.',
    'C++.md': 'One.',
    'C.md': 'Another.',
    'Loud.md': 'k8s k8s k8s Kubernetes Kubernetes, who is the who who',
  });
  const wanted = {
    'the who': 'The Who.md',
    k8s: 'Kubernetes.md',
    kubernetes: 'Kubernetes.md',
    'C++': 'C++.md',
    C: 'C.md',
  };
  for (const [query, path] of Object.entries(wanted)) expect((await paths(query))[0]).toBe(path);
});

test('a note gives the same passage however it was saved', async () => {
  const clean = '---\nk: v\n---\n# Café\n\nLe résumé\nest prêt 🎉';
  const { call } = await openSearch({
    'clean.md': clean,
    'crlf 100%.md': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
    ['ガイド.md'.normalize('NFD')]: clean.normalize('NFD'),
    'broken.md': clean.replace('k: v', 'k: [v'),
  });
  const { passages } = await call('search', { query: 'resume' });
  expect(passages!.map(({ lines, subpath }) => [lines, subpath!.normalize()])).toEqual(
    Array(4).fill([[6, 7], '#Café']),
  );
});

test('a word in a line of 5 MB is found, and only its surroundings are given', async () => {
  const padding = 'lorem ipsum dolor sit amet '.repeat(100_000);
  const { call } = await openSearch({
    'long.md': `${padding}narwhal ${padding}`,
    'blob.txt': 'Aж'.repeat(2_500_000),
  });
  const { text } = await call('search', { query: 'narwhal' });
  expect(text).toMatch(/\[\[long\.md#L1\]\]\n1\t….*narwhal.*…/);
  expect(text.length).toBeLessThan(2000);
});

test('PDFs are found by page, and unreadable ones are reported', async () => {
  const pages = ['Intro', '降\n水量の推移', ''].map((text, at) => ({ number: at + 1, text }));
  const { call } = await openSearch(
    { 'rain.pdf': 'good', 'locked.pdf': 'bad' },
    {
      pdfText: async (bytes) => (bytes.length === 4 ? { pageCount: 3, pages } : Promise.reject(new Error('encrypted'))),
    },
  );
  const { text, graph } = await call('search', { query: '降水量' });
  expect(graph!.nodes).toMatchObject([{ id: 'rain.pdf', kind: 'pdf', at: { subpath: '#page=2' } }]);
  expect(text).toMatch(/\[\[rain\.pdf#page=2\]\]\n\t降水量の推移[^]*could not be read.*rain\.pdf, locked\.pdf/);
});

test.each([{}, { query: ' ' }, { query: 'a'.repeat(2001) }, { query: 'a', limit: 0 }])(
  'bad input %# is refused',
  async (input) => {
    const { call } = await openSearch({});
    await expect(call('search', input)).rejects.toThrow('Invalid input');
  },
);

test('a text file that is not UTF-8 is named as not searched, also after a restart', async () => {
  const opened = await openSearch({
    'shift-jis.txt': Buffer.from([0x89, 0xef, 0x8b, 0x63]),
    'wide.txt': Buffer.from('\ufeff会議', 'utf16le'),
    'clipped.md': '会議 \ufffd',
    'empty.md': '',
  });
  const unsearched = async ({ call }) =>
    /not UTF-8\): (.*)\./
      .exec((await call('search', { query: '会議' })).text)?.[1]
      .split(', ')
      .sort();
  expect(await unsearched(opened)).toEqual(['shift-jis.txt', 'wide.txt']);
  expect(await unsearched(await opened.restart())).toEqual(['shift-jis.txt', 'wide.txt']);
});
