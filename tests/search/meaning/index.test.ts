import { openMeaning, type WithMeaning } from '../../support/meaning';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_PART_BYTES } from '../../../src/search/cache';
import { foundOutput } from '../../../src/search/tools/found-text';
import { eventually } from '../../support/eventually';
import { startFakeEmbeddings, type FakeEmbeddings } from '../../support/fake-embeddings';
import { withoutProxy } from '../../support/site';

const FILLER = 'Nothing much happened on that day, and the weather stayed the same. '.repeat(5);
const FILES = {
  'Chain.md': `${FILLER}\n\n## Repairs\n\nThe bicycle wants oil.\n`,
  'Kitchen/Starter.md': 'Feed the sourdough with rye.',
  'Garden.md': 'Stake each tomato in May.',
};
const PASSAGES = 4;

let api: FakeEmbeddings;
beforeEach(async () => {
  withoutProxy();
  api = await startFakeEmbeddings();
});
afterEach(() => api.close());

const atEndpoint = () => ({ meaning: 'endpoint', embeddingsUrl: api.url, embeddingsModel: 'small' }) as const;

async function open(files: Record<string, string> = FILES, settings = {}) {
  const vault = await openMeaning(files, { ...settings, ...atEndpoint() });
  await vault.settled();
  return vault;
}

const textsSent = (pattern: RegExp) => api.texts().filter((text) => pattern.test(text));
const NOTE_TEXT = /weather|oil|rye|May/;

test('a note found by meaning says so, with its passage, and filters and quotes still hold', async () => {
  const { find, paths, meaning } = await open(FILES, { embeddingsKey: 'key-1' });
  expect(meaning.status()).toEqual({ state: 'ready', indexed: PASSAGES, total: PASSAGES });
  expect(api.requests[0]).toMatchObject({ model: 'small', authorization: 'Bearer key-1' });

  const found = await find('自転車');
  expect(found.hits).toMatchObject([{ path: 'Chain.md', passages: [{ lines: [3, 5] }] }]);
  expect(found.graph.nodes).toMatchObject([{ id: 'Chain.md', why: { meaning: true }, at: { lines: [3, 5] } }]);
  expect(JSON.stringify(foundOutput(found, []).content)).toMatch(/by meaning.*The bicycle wants oil/);

  expect((await find('sourdough')).graph.nodes[0]?.why).toEqual({ match: 'direct', terms: ['sourdough'] });
  expect(await paths('quantum chromodynamics')).toEqual([]);
  expect(await paths('"loaf"')).toEqual([]);
  expect(await paths('パンと野菜', { filter: { folder: 'Kitchen' } })).toEqual(['Kitchen/Starter.md']);
  expect(await paths('パンと野菜', { exclude: ['Starter'] })).toEqual(['Garden.md']);
});

test('one stray word of a question does not outrank the note in the other language that answers it', async () => {
  const { paths } = await open({ ...FILES, 'Payday.md': '給料は25日に振り込まれる。' });
  expect((await paths('which day are wages transferred'))[0]).toBe('Payday.md');
});

test('an edit, a move and a restart embed only the passages that are new', async () => {
  let vault: WithMeaning = await open();
  const { app } = vault;
  api.requests.length = 0;
  await app.vault.rename(app.vault.getFileByPath('Chain.md')!, 'Kitchen/Chain.md');
  await app.vault.rename(app.vault.getFolderByPath('Kitchen')!, 'Home');
  await vault.settled();
  expect(await vault.paths('two-wheeler')).toEqual(['Home/Chain.md']);
  expect(textsSent(NOTE_TEXT)).toEqual([]);

  await app.vault.process(app.vault.getFileByPath('Home/Chain.md')!, (text) => text.replace('bicycle', 'salary'));
  await vault.settled();
  expect(textsSent(NOTE_TEXT)).toEqual(['Repairs The salary wants oil.']);
  expect([await vault.paths('two-wheeler'), await vault.paths('wages')]).toEqual([[], ['Home/Chain.md']]);

  api.requests.length = 0;
  vault = await vault.restart(() => writeFileSync(join(vault.root, 'Garden.md'), 'A bicycle in May.'));
  await vault.settled();
  expect(textsSent(NOTE_TEXT)).toEqual(['Garden\nA bicycle in May.']);
  expect([await vault.paths('野菜'), await vault.paths('loaf')]).toEqual([[], ['Home/Starter.md']]);
  expect(vault.storedKeys()).toHaveLength(PASSAGES);
});

test('a restart keeps vectors that are read in several parts', async () => {
  const book = (name: string) => Array.from({ length: 2000 }, (_, n) => `${name} ${n}. ${FILLER}`).join('\n\n');
  const before = await open({ 'A.md': book('A'), 'B.md': book('B') });
  expect(readFileSync(before.vectorsFile).length).toBeGreaterThan(CACHE_PART_BYTES);
  api.requests.length = 0;
  await (await before.restart()).settled();
  expect(textsSent(NOTE_TEXT).length).toBe(0);
});

test('a note saved with a byte order mark, CRLF and decomposed letters needs no vector of its own', async () => {
  const text = '---\ntags: [a]\n---\n# Café\n\nパンを焼く。\nThen rest it.\n';
  await open({ 'A/Note.md': text, 'B/Note.md': `\ufeff${text.normalize('NFD').replaceAll('\n', '\r\n')}` });
  expect(textsSent(/rest it/)).toEqual(['Note\nCafé パンを焼く。 Then rest it.']);
});

test('damaged files cost only the vectors that were lost', async () => {
  let vault: WithMeaning = await open();
  api.requests.length = 0;
  vault = await vault.restart(() => {
    truncateSync(vault.vectorsFile, readFileSync(vault.vectorsFile).length - 100);
    writeFileSync(vault.passagesFile, '{"version":');
  });
  await vault.settled();
  expect(textsSent(NOTE_TEXT)).toHaveLength(1);
  expect(await vault.paths('自転車とパンと野菜')).toHaveLength(3);
});

test('a private note is never sent, and one that turns private is erased from the disk', async () => {
  const files = { ...FILES, 'Diary/Pay.md': 'My salary rose.', 'Raise.md': '---\nprivate: true\n---\nMy salary rose.' };
  const { app, settings, paths, storedKeys, passagesFile, vectorsFile } = await open(files, {
    privateFolders: ['Diary'],
  });
  expect(textsSent(/salary|Pay|Raise/)).toEqual([]);
  expect(await paths('wages')).toEqual([]);

  // A silent endpoint must not hold up the erasing.
  api.intercept = () => new Promise(() => {});
  await app.vault.create('New.md', 'A further loaf.');
  await eventually(() => expect(textsSent(/further/)).toHaveLength(1));
  await app.vault.process(app.vault.getFileByPath('Chain.md')!, (text) => `---\nprivate: true\n---\n${text}`);
  await settings.update({ privateFolders: ['Diary', 'Kitchen'] });
  await eventually(() => {
    expect(storedKeys()).toHaveLength(1);
    expect(readFileSync(passagesFile, 'utf8')).not.toMatch(/Chain|Starter|Pay|Raise/);
  });
  expect(readFileSync(vectorsFile, 'latin1')).not.toMatch(/tomato|Garden/);
});

test('links to private notes are left out of the passages and queries that go to an endpoint', async () => {
  const links = [
    '[[Divorce]] [[divorce#Court|the lawsuit]] [the lawsuit](Diary/Divorce.md) [[Biopsy]] [[Diary/Unwritten]]',
    '[[Garden]] [[Someday]] [a site](https://example.com)',
  ].join(' ');
  const { find, search } = await open(
    {
      ...FILES,
      'Diary/Divorce.md': 'Notes.',
      'Biopsy.md': '---\nprivate: true\n---\nNotes.',
      'Consilience/Learnings/Commute.md': 'By bicycle.',
      'Index.md': `---\nsee: "A long value that ends with a link to [[Biopsy]]"\n---\nListed: ${links}\n\n[ref]: Diary/Divorce.md\n`,
      'Board.canvas': JSON.stringify({ nodes: [{ id: 'a', type: 'text', text: `Card: ${links}` }], edges: [] }),
    },
    { privateFolders: ['Diary'] },
  );
  await find(`Query: ${links}`);
  await find(`Paragraph: ${links}`, { like: 'Index.md' });
  await find(`${'x '.repeat(296)}[[Divorce]]`);
  await search.recall(`Message: ${links}`, []);
  for (const start of ['Listed', 'Card', 'Query', 'Paragraph', 'Message'])
    expect(textsSent(new RegExp(`${start}: [… ]+Garden Someday a site`))).not.toEqual([]);
  expect(textsSent(/divor|lawsuit|Biopsy|Diary|Unwritten/i)).toEqual([]);
});

test('a picked private name does not go to the endpoint with a message', async () => {
  const { chats } = await open({ ...FILES, 'Diary/Divorce.md': 'Notes.' }, { privateFolders: ['Diary'] });
  const mentions = [{ text: '[[Divorce]]', path: 'Diary/Divorce.md', at: Date.now() }];
  chats.create().send({ text: 'Is [[Divorce]] about a loaf?', attachments: [], mentions });
  await eventually(() => expect(textsSent(/about a loaf/)).toEqual(['Is (name withheld) about a loaf?']));
});

test('words keep working when the endpoint fails, and indexing goes on when it is back', async () => {
  api.intercept = () => [429, 'Slow down'];
  const { meaning, paths, settled } = await open();
  expect(meaning.status()).toEqual({ state: 'failed', detail: expect.stringMatching(/answered 429: Slow down/) });
  expect(await paths('sourdough')).toEqual(['Kitchen/Starter.md']);

  api.intercept = () => [200, '<html>Sign in</html>'];
  meaning.retry();
  await settled();
  expect(meaning.status()).toMatchObject({ detail: expect.stringMatching(/did not answer with a vector/) });

  api.intercept = undefined;
  await eventually(async () => expect(await paths('loaf')).toEqual(['Kitchen/Starter.md']));
  await eventually(() => expect(meaning.status().state).toBe('ready'));
});

test('every note gets one vector before any gets a second, and none while the user types', async () => {
  const vault = await openMeaning(FILES);
  const type = () => document.dispatchEvent(new window.Event('input'));
  const typing = setInterval(type, 100);
  try {
    type();
    await vault.settings.update(atEndpoint());
    await eventually(() => expect(vault.meaning.status()).toMatchObject({ state: 'indexing', indexed: 0 }));
    expect(await vault.paths('sourdough')).toEqual(['Kitchen/Starter.md']);
    expect(textsSent(NOTE_TEXT)).toEqual([]);
  } finally {
    clearInterval(typing);
  }
  await vault.settled();
  expect(textsSent(NOTE_TEXT).findIndex((text) => text.includes('oil'))).toBe(PASSAGES - 1);
});

test('another model starts afresh, and turning it off deletes the index', async () => {
  const { settings, settled, paths, storedKeys, storedFolders } = await open();
  const before = storedKeys();
  await settings.update({ embeddingsModel: 'large' });
  await settled();
  expect(storedKeys().filter((key) => !before.includes(key))).toHaveLength(PASSAGES);
  expect(storedKeys()).toHaveLength(PASSAGES);

  api.requests.length = 0;
  await settings.update({ meaning: 'off' });
  await eventually(() => expect(storedFolders()).toEqual([]));
  expect(await paths('loaf')).toEqual([]);
  expect(api.requests).toEqual([]);
});

test('learnings are recalled by meaning, and by their words while the endpoint is silent', async () => {
  const { search } = await open({
    ...FILES,
    'Consilience/Learnings/Commute.md': 'The user goes to work by bicycle.',
    'Consilience/Learnings/Payday.md': 'The salary comes on the 25th.',
  });
  const recalled = (message: string) => search.recall(message, []);
  expect(await recalled('自転車のことを教えて')).toEqual(['Consilience/Learnings/Commute.md']);
  expect(await recalled('Hello')).toEqual([]);
  api.intercept = () => new Promise(() => {});
  expect(await recalled('When is my salary paid?')).toEqual(['Consilience/Learnings/Payday.md']);
});

test('it is offered only after words fell short, and never again once declined', async () => {
  const { find, meaning, settings, settled } = await openMeaning(FILES);
  await settled();
  await find('sourdough rye');
  expect(meaning.status().state).toBe('off');
  await find('自転車の手入れ');
  expect(meaning.status().state).toBe('offered');
  await settings.update({ meaning: 'off' });
  await find('自転車の手入れ');
  expect(meaning.status().state).toBe('off');
});
