/** No disk here has placeholders, so files of one size stand for them. */
import { openAgent } from '../support/agent';
import fs from 'node:fs';
import { basename } from 'node:path';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';
import { openVault } from '../support/open-vault';

const SIZE = 777;
jest.mock('../../src/platform/node/placeholder', () => ({
  mayHavePlaceholders: () => true,
  isPlaceholder: (stats: fs.Stats) => stats.size === 777,
}));

afterEach(() => jest.restoreAllMocks());

/** The notes that the plugin opens by these calls. The host reads them too, to index them. */
function opened(module: any, ...calls: string[]) {
  const names = new Set<string>();
  for (const call of calls) {
    const original = module[call];
    jest.spyOn(module, call).mockImplementation((path: any, ...rest) => {
      const caller = new Error().stack!.split('\n').find((line) => /[\\/](src|scripts)[\\/]/.test(line));
      if (/Vault.\w+\.md$/.test(path) && !caller?.includes('scripts')) names.add(basename(path));
      return original(path, ...rest);
    });
  }
  return names;
}

test('notes in the cloud are not downloaded before the first message, and never on the interface’s thread', async () => {
  const blocking = opened(fs, 'openSync', 'readFileSync');
  const downloaded = opened(fs.promises, 'open', 'readFile');
  const agent = await openAgent({
    'Open.md': 'Kiwi is green.'.padEnd(SIZE),
    'Diary.md': '---\nprivate: true\n---\nKiwi is a SECRET.'.padEnd(SIZE),
  });
  agent.services.preload();
  await agent.services.recovered;
  // As much work as the plugin's own start has to do before it would read.
  for (let round = 0; round < 20; round++) expect(await agent.services.system.files.hasNotesInCloud()).toBe(true);
  expect([...downloaded]).toEqual([]);

  agent.api.reply(toolUse('search', { query: 'Kiwi' }));
  agent.api.reply('Green.');
  await agent.run('What colour?');
  const [{ text }] = agent.api.lastToolResults();
  expect(text).toContain('Kiwi is green.');
  expect(text).not.toMatch(/SECRET|Diary/);
  await eventually(() => expect([...downloaded].sort()).toEqual(['Diary.md', 'Open.md']));
  expect([...blocking]).toEqual([]);
});

test('the first grep finds a note in the cloud, without opening it on the interface’s thread', async () => {
  const { call } = await openVault({ 'Open.md': 'Kiwi is green.'.padEnd(SIZE), 'Other.md': 'Lime.'.padEnd(SIZE) });
  const blocking = opened(fs, 'openSync', 'readFileSync');
  expect(await call('grep', { pattern: 'kiwi' })).toContain('Kiwi is green.');
  expect([...blocking]).toEqual([]);
});
