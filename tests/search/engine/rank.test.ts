import { engineOf, type Note } from '../../../scripts/bench/engine-of';
import { foldsOf } from '../../../scripts/bench/recall-data';

const filler = Array.from({ length: 30 }, (_, n) => ({ path: `Other/n${n}.md`, text: `Unrelated text number ${n}.` }));
const linking = (...paths: string[]) => paths.map((target) => ({ target, relation: 'link' as const, line: 1 }));
const find = (notes: Note[], query: string) => engineOf([...filler, ...notes]).search(query, {});
const paths = async (notes: Note[], query: string) => (await find(notes, query)).hits.map(({ path }) => path);

const neighbours = ['Wayland', 'Compositors', 'Docks', 'Themes', 'Fonts'].map((name) => ({
  path: `${name}.md`,
  text: `${name} for the desktop.`,
}));

test.each(['window managers', 'all my notes on window managers'])(
  '"%s" gives the notes with those titles before neighbours and passing mentions',
  async (query) => {
    const titled = [
      {
        path: 'Window Managers.md',
        text: 'They place windows.',
        links: linking(...neighbours.map(({ path }) => path)),
      },
      { path: 'Configuring a Window Manager.md', text: 'Edit the file, then reload.' },
      { path: 'Window Manager Showcase.md', text: 'Some pictures.' },
      { path: 'Window managers/Tiling.md', text: 'No window overlaps another.' },
    ];
    const passing = { path: 'Monday.md', text: `Tried two window managers. ${'Then lunch and a walk. '.repeat(20)}` };
    const found = await paths([...neighbours, passing, ...titled], query);
    expect(found.slice(0, 4).sort()).toEqual(titled.map(({ path }) => path).sort());
  },
);

test('among equal matches, a subject prefers the one that shares words or a small folder with the best', async () => {
  const best = [
    { path: 'Sea/Tides.md', text: 'Tides follow the moon: spring, neap, ebb.' },
    { path: 'Sea/Tables of tides.md', text: 'Tides by the moon, with each neap and ebb.' },
    { path: 'Sea/Spring tides.md', text: 'Tides at full moon, a week after the neap.' },
  ];
  const passing = { path: 'Other/Politics.md', text: 'Tides turned against tired ministers.' };
  for (const wanted of [
    { path: 'Other/Rowing.md', text: 'Tides: watch moon, neap, ebb.' },
    { path: 'Sea/Slipway.md', text: 'Tides cover slippery concrete daily.' },
  ])
    expect((await paths([passing, ...best, wanted], 'tides')).slice(3)).toEqual([wanted.path, passing.path]);
});

test('words that only ask for notes are not searched for, unless they are a title', async () => {
  const notes = [
    { path: '発酵.md', text: '発酵の温度。' },
    { path: '日記.md', text: '旅行について書いたもの。そのメモ。' },
    { path: 'Notes on Camp.md', text: 'An essay.' },
    { path: 'Camp.md', text: 'Camp gear.' },
  ];
  for (const query of ['発酵について書いたもの', '発酵のメモ']) expect(await paths(notes, query)).toEqual(['発酵.md']);
  expect((await paths(notes, 'notes on camp'))[0]).toBe('Notes on Camp.md');
});

test("a draft's own words find the note with the same phrase before the draft's neighbours", async () => {
  const text =
    'Every morning the harbour smells of diesel and kelp, and slow work is the only work that lasts a winter.';
  const draft = { path: 'Draft.md', text, links: linking(...neighbours.map(({ path }) => path)) };
  const source = { path: 'Reading.md', text: 'She wrote that slow work is the only work that lasts.' };
  expect((await paths([draft, source, ...neighbours], text)).slice(0, 2)).toEqual(['Draft.md', 'Reading.md']);
});

test('a real word is not respelled, and a slip is', async () => {
  const notes = [
    { path: 'a.md', text: 'The middle of the mailing was even. A house, a budget, a trial, an environment.' },
  ];
  for (const word of ['riddle', 'bailing', 'seven', 'horse', 'trail', 'budge'])
    expect([word, await paths(notes, word)]).toEqual([word, []]);
  for (const slip of ['budgt', 'bugdet', 'midddle', 'enviranment']) expect(await paths(notes, slip)).toEqual(['a.md']);
});

test('single characters, or part of a katakana word, make no match', async () => {
  const notes = [
    { path: 'a.md', text: '我的猫在学校里看机器，今天下雨。' },
    { path: 'b.md', text: 'Glossary: データ' },
  ];
  for (const query of ['雨の日に猫を飼う方法', '機械学習', '学び方について', 'コンピュータ'])
    expect([query, await paths(notes, query)]).toEqual([query, []]);
  expect(await paths(notes, '猫')).toEqual(['a.md']);
  expect(await paths(notes, 'データベース')).toEqual(['b.md']);
  expect(await paths([...notes, { path: 'c.md', text: 'うちの猫は黒い' }], '猫を飼う')).toEqual(['c.md']);
});

test.each([
  ['مدرسة', 'مَدْرَسَةٌ'],
  ['مدرسة', 'مدرســـة'],
  ['احمد', 'أَحْمَد'],
  ['שלום', 'שָׁלוֹם'],
  ['молоко', 'молоко́'],
  ['λογος', 'λόγος'],
  ['जरूर', 'ज़रूर'],
  ['vilnius', 'Vil\u0303nius'],
  ['bookshelf', 'book\u00adshelf'],
])('%s and %s find each other', async (bare, marked) => {
  expect(await paths([{ path: 'a.md', text: marked }], bare)).toEqual(['a.md']);
  expect(await paths([{ path: 'a.md', text: bare }], marked)).toEqual(['a.md']);
});

test.each([
  ['かき', 'かぎ'],
  ['कम', 'काम'],
])('the mark that tells %s from %s counts', async (query, text) => {
  expect(await paths([{ path: 'a.md', text }], query)).toEqual([]);
});

test('the folds for fitting the weights share no article, even through another question', () => {
  const golds = [['A.md'], ['B.md'], ['C.md'], ['A (2).md', 'B.md'], ['D.md']];
  const folds = foldsOf(golds.map((gold, at) => ({ query: String(at), gold })));
  expect(folds.map((fold) => fold.map(({ query }) => query).join(''))).toEqual(['013', '24']);
});
