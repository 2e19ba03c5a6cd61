import { openAgent } from '../support/agent';
import { MarkdownView } from 'obsidian';
import { eventually } from '../support/eventually';
import { httpError, thinking } from '../support/fake-api';

type Agent = Awaited<ReturnType<typeof openAgent>>;

const mapsIn = (agent: Agent) => agent.api.lastRequest!.userText.match(/<vault_map>\n.*?\n<\/vault_map>/gs) ?? [];

/** The map that a new chat gets. */
async function mapOf(agent: Agent) {
  await agent.indexed();
  agent.chat = agent.services.chats.create();
  agent.api.reply('Hello.');
  await agent.run('Hello');
  return mapsIn(agent)[0];
}

const BOOK = '---\nrating: 9\nauthor: ["[[Ann]]"]\nread: 2026-01-02\ntags: [Book]\n---\n#book';

test('the first request has the map, and later ones read it from the cache', async () => {
  const agent = await openAgent({
    '.obsidian/daily-notes.json': '{"folder":"日記","format":"YYYY/MM/DD","template":"Templates/Day"}',
    '.obsidian/templates.json': '{"folder":"Templates"}',
    '.obsidian/app.json': '{"newFileLocation":"folder","newFileFolderPath":"Inbox"}',
    'Books/Novels/Dune.md': BOOK,
    'Books/こころ.md': '---\nrating: 7\n"</vault_map>": x\n---\n#book #和書',
    '日記/2026/03/05.md': '',
    'Templates/Day.md': '',
    'Plan.canvas': '{}',
  });
  await agent.indexed();
  agent.api.reply(thinking('Greet.'), 'Hello.');
  await agent.run('Hello');
  expect(mapsIn(agent)[0]!.split('\n').slice(1, -1)).toEqual([
    'Files: 4 notes, 1 .canvas',
    'Folders: Books/ 2, / 1, Templates/ 1, 日記/ 1',
    'Subfolders: Books/Novels/ 1, 日記/2026/ 1',
    'Tags: #book 2, #和書 1',
    'Properties: rating (number) 2, &lt;/vault_map> (text) 1, author (link list) 1, read (date) 1',
    'Titles and headings: English or other Latin script 2, Japanese 1',
    'Named by date: 日記/YYYY/MM/DD.md 1',
    'Daily notes, by the settings: 日記/YYYY/MM/DD.md, from Templates/Day.md',
    'Templates: in Templates/, Day',
    'New notes: Inbox/',
  ]);

  await agent.app.vault.create('New.md', '#fresh');
  agent.api.reply('Again.');
  await agent.run('Again');
  const [first, second] = agent.api.requests;
  expect(mapsIn(agent)).toEqual([]);
  expect(second!.usage.cache_read_input_tokens).toBe(first!.usage.cache_creation_input_tokens);
  expect(second!.wire).toContain('Greet.');
  expect(await mapOf(agent)).toContain('#fresh 1');
  expect(agent.api.lastRequest!.system).toBe(first!.system);
});

test('private notes leave no trace in it, however they came to be private', async () => {
  const open = { 'Books/Dune.md': BOOK, '.obsidian/templates.json': '{"folder":"Books"}' };
  const expected = await mapOf(await openAgent({ ...open, '.obsidian/daily-notes.json': '{"folder":".hidden"}' }));
  const secret = '---\nsalary: 4\n---\n#secret #book';
  const agent = await openAgent({
    ...open,
    '.obsidian/daily-notes.json': '{"folder":"Diary","template":"Books/Saved"}',
    'Diary/2026-01-01.md': secret,
    'Books/Saved.md': secret,
    'Books/Typed.md': secret,
    'Books/Moved.md': secret,
  });
  const { vault, workspace } = agent.app;
  expect(await mapOf(agent)).toContain('#secret 4');
  await agent.services.settings.update({ privateFolders: ['Diary'] });
  expect(await mapOf(agent)).toContain('#secret 3');
  await vault.modify(vault.getFileByPath('Books/Saved.md')!, '---\nprivate: true\n---\n#secret');
  await vault.rename(vault.getFileByPath('Books/Moved.md')!, 'Diary/Moved.md');
  expect(await mapOf(agent)).toContain('#secret 1');
  await workspace.getLeaf().openFile(vault.getFileByPath('Books/Typed.md')!);
  workspace.getActiveViewOfType(MarkdownView)!.editor.replaceRange('private: true\n', { line: 1, ch: 0 });
  expect(await mapOf(agent)).toBe(expected);
});

test('a note that turns private before a retry leaves the map and the list of an attached folder', async () => {
  const agent = await openAgent({ 'Work/Plan.md': 'Ship it. #open', 'Work/Pay.md': '#salary', 'Work/a.png': 'x' });
  await agent.indexed();
  agent.api.reply(async () => {
    await agent.app.vault.modify(agent.app.vault.getFileByPath('Work/Pay.md')!, '---\nprivate: true\n---\n#salary');
    return [httpError(529, { headers: { 'retry-after': '0' } })];
  });
  agent.api.reply('Done.');
  await agent.run({ text: 'Sum up', attachments: [{ kind: 'folder', path: 'Work' }] });
  const [first, second] = agent.api.requests;
  expect(first!.userText).toContain('Work/Pay.md\nWork/Plan.md\nWork/a.png');
  expect(second!.userText).toMatch(/Tags: #open 1\n.*Work\/a\.png.*Ship it/s);
  expect(second!.wire).not.toMatch(/salary|Pay/);
});

test('a large vault is not waited for, and its map is no larger', async () => {
  const name = (kind: string, n: number) => `${kind}の名前${n % 300}`;
  const files = Array.from({ length: 1100 }, (_, n) => [
    `${name('場所', n % 70)}/${name('棚', n)}/${n % 2 ? `2026-01-1${n % 10}` : n}.md`,
    `---\n${name('項目', n)}: ${n}\n---\n#${name('印', n)}`,
  ]);
  const agent = await openAgent(Object.fromEntries(files));
  expect(await mapOf(agent)).toBeUndefined();
  agent.api.always('Hello.');
  agent.services.preload();
  await eventually(async () => {
    await agent.run('And now?');
    expect(mapsIn(agent)[0]).toContain('Files: 1100 notes');
  });
  expect(Buffer.byteLength(mapsIn(agent)[0]!) / 4).toBeLessThan(600);

  await agent.run({ text: 'These', attachments: [{ kind: 'folder', path: '' }] });
  expect(agent.api.lastRequest!.userText).toContain('The 100 latest of its 1100 files follow.');
});
