import { openSearch } from '../support/search';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const filler = Object.fromEntries(
  Array.from({ length: 12 }, (_, n) => [`Other/n${n}.md`, `Unrelated text number ${n}.`]),
);

const BREAD = 'Feed the sourdough starter with rye flour, then proof the dough overnight in a banneton.';
const NOTES = {
  ...filler,
  'Bread.md': `${BREAD}\n\nAfterwards, mend the bicycle chain.`,
  'Baking/Loaves.md': 'My sourdough starter likes rye. The dough sticks to the banneton without flour.',
  'Cycling.md': 'A bicycle chain wants oil.',
  'パン.md': '天然酵母の生地を低温で発酵させる。',
  '酵母.md': '天然酵母は発酵が遅いので、生地を一晩置く。',
  'Templates/Recipe.md': BREAD,
};

const ids = (output: any): string[] => output.graph?.nodes.map(({ id }: any) => id) ?? [];
const lines = ({ text }: { text: string }) => text.split('\n').slice(1);

test('other phrasings are fused into one list, and files can be left out by path, name or link', async () => {
  const { call } = await openSearch(NOTES);
  expect(ids(await call('search', { query: 'yeast' }))).toEqual([]);
  const both = await call('search', { query: 'yeast', also: ['天然酵母', 'oil'] });
  expect(ids(both)).toEqual(expect.arrayContaining(['酵母.md', 'パン.md', 'Cycling.md']));
  for (const name of ['Bread.md', 'bread', '[[Bread]]']) {
    const found = ids(await call('search', { query: BREAD, exclude: [name, 'Recipe', 'No such note'] }));
    expect([name, found]).toEqual([name, ['Baking/Loaves.md']]);
  }
});

test('`like` gives the notes that share rare words, says which, and puts those like the query first', async () => {
  const { call } = await openSearch(NOTES);
  const like = await call('search', { like: 'Bread' });
  expect(ids(like)).toEqual(['Baking/Loaves.md', 'Cycling.md']);
  expect(like.text).toMatch(/Loaves\.md\]\] - direct match: .*sourdough/);
  expect(ids(await call('search', { like: 'Bread', query: 'bicycle' }))).toEqual(['Cycling.md', 'Baking/Loaves.md']);
  expect(ids(await call('search', { like: 'Bread', folder: 'Baking' }))).toEqual(['Baking/Loaves.md']);
  expect((await call('search', { like: 'パン.md' })).text).toMatch(/1\. \[\[酵母\.md\]\] - direct match: .*天然酵母/);
});

test('`like` needs one note that may be seen, and answers alike for a private one and a missing one', async () => {
  const { call, root } = await openSearch({ ...NOTES, 'Lone.md': 'Zebras.', 'a/Twin.md': '', 'b/Twin.md': '' });
  expect((await call('search', { like: 'Lone' })).text).toBe('No note is like it.');
  await expect(call('search', {})).rejects.toThrow('give "query" or "like"');
  await expect(call('search', { like: 'Twin' })).rejects.toThrow('Several files');
  await expect(call('search', { like: 'Gone' })).rejects.toThrow('No note that you may see is called "Gone".');
  writeFileSync(join(root, 'Bread.md'), `---\nprivate: true\n---\n${BREAD}`);
  await expect(call('search', { like: 'Bread' })).rejects.toThrow('No note that you may see is called "Bread".');
});

test('near-duplicates are paired whatever their properties and line ends, and notes on one subject are not', async () => {
  const text = `${BREAD}\nBake it in a covered pot for twenty minutes, and as long again without the lid.\n`;
  const japanese = '週末に天然酵母でパンを焼いた。生地は冷蔵庫で一晩寝かせ、翌朝に鋳物の鍋で四十分焼く。';
  const { call } = await openSearch({
    ...filler,
    'a.md': text,
    'Copies/a 1.md': `\ufeff---\ntags: [food]\n---\n${text}`.replaceAll('\n', '\r\n'),
    'Loaves.md': NOTES['Baking/Loaves.md'],
    'Copies/パン.md': japanese,
    'Copies/パン 2.md': `${japanese}成功。`,
    'Templates/a.md': text,
    'Empty.md': '',
    'Empty 2.md': '',
  });
  const japanesePair = expect.stringMatching(/パン 2\.md.*パン\.md\]\] share [89]\d% of their text$/);
  expect(lines(await call('graph', { report: 'duplicates' }))).toEqual([
    '- [[Copies/a 1.md]] and [[a.md]] share 100% of their text',
    japanesePair,
  ]);
  expect(lines(await call('graph', { report: 'duplicates', folder: 'Copies' }))).toEqual([japanesePair]);
});

test('notes ought to be linked if one names the other or both share a subject, until either links', async () => {
  const { call, app, settled } = await openSearch({
    ...filler,
    'Bread.md': BREAD,
    'Loaves.md': NOTES['Baking/Loaves.md'],
    'Mara Quill.md': 'Lives in Oslo.',
    'Monday.md': 'Rain.\nLunch with Mara Quill.',
    'Tuesday.md': 'Rang [[Mara Quill]]. Mara Quill was out.',
    'Script.md': '```\nprint(Mara Quill)\n```',
  });
  const report = async () => lines(await call('graph', { report: 'missing_links' })).sort();
  const mention = '- [[Monday.md#L2]] names [[Mara Quill.md]]';
  expect(await report()).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/(Bread|Loaves)\.md.*(Bread|Loaves)\.md\]\] share .*sourdough/),
      mention,
    ]),
  );
  expect(await report()).toHaveLength(2);
  await app.vault.modify(app.vault.getFileByPath('Loaves.md')!, `${NOTES['Baking/Loaves.md']} [[Bread]]`);
  await settled();
  expect(await report()).toEqual([mention]);
});

test('a long note that holds the words in passing, or shares only markup, is no note to link', async () => {
  const subjects = Array.from({ length: 25 }, (_, n) => `topic${String.fromCharCode(97 + n)}x`).join(' ');
  const markup = (word: string) => `<div class="card wide"><span style="color: red">${word}</span></div>`;
  const { call } = await openSearch({
    ...filler,
    'Tart.md': 'Bake, remove, cool, slice.',
    'Advice.md': `${`${subjects}. `.repeat(4)}Remove a slice of your day to bake. Keep cool.`,
    'Index.md': `${subjects} [[Advice]]`,
    'One.md': markup('Lions'),
    'Two.md': markup('Pianos'),
  });
  expect(lines(await call('graph', { report: 'missing_links' }))).toEqual([]);
});
