/** One fact is one learning, and what the model has of it is what its note says now. */
import { once, openAgent } from '../support/agent';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { confirmation, review } from '../../src/learnings/review';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';
import { pretendNames, serve, startSite } from '../support/site';

const FOLDER = 'Consilience/Learnings';

async function open(files: Record<string, string> = {}) {
  const agent = await openAgent({ ...files, '.obsidian/app.json': '{"alwaysUpdateLinks":true}' });
  agent.api.always('Done.');
  await agent.indexed();
  const file = (path: string) => agent.app.vault.getFileByPath(path)!;
  return {
    agent,
    names: () => readdirSync(join(agent.root, FOLDER)).sort(),
    change: (path: string, edit: (text: string) => string) => agent.app.vault.process(file(path), edit),
    rename: (from: string, to: string) => agent.app.fileManager.renameFile(file(from), to),
    remove: (path: string) => agent.app.vault.delete(file(path)),
    newChat: () => void (agent.chat = agent.services.chats.create()),
    reviewed: async (name: string) => (await review(agent.services.vault, `${FOLDER}/${name}.md`))!,
    async learn(title: string, content: string, sources: string[] = []) {
      agent.api.reply(toolUse('learn', { title, content, sources }));
      await agent.run('Go', once);
    },
    /** What the app says beside a message. */
    async told(message: string) {
      await agent.run(message);
      return JSON.stringify(agent.api.lastRequest.body.messages.at(-1));
    },
  };
}

test('a learning is updated by its title, its file name, its path or a link, also once it is renamed', async () => {
  const { agent, learn, names, rename, newChat } = await open();
  await learn('Project X: deadline', 'It is due in January.');
  const path = `${FOLDER}/Project X deadline.md`;
  for (const title of ['Project X deadline', path, `[[${path}]]`, 'ｐｒｏｊｅｃｔ Ｘ： deadline']) {
    newChat();
    await learn(title, `Changed by ${title.length}.`);
    expect(names()).toEqual(['Project X deadline.md']);
  }
  await rename(path, `${FOLDER}/Launch.md`);
  newChat();
  for (const title of ['Project X: deadline', 'Launch']) await learn(title, `Now ${title.length}.`);
  await rename(`${FOLDER}/Launch.md`, `${FOLDER}/Release.md`);
  await learn('Launch', 'It is due in May.');
  expect(names()).toEqual(['Release.md']);
  expect(agent.text(`${FOLDER}/Release.md`)).toMatch(/---\nIt is due in May\.\n$/);
});

test("a learning as the first release wrote it is still known for the agent's own, and keeps its properties", async () => {
  const head = '---\ntitle: "Coffee: kind"\ncreated: 2026-12-01\nsources:\n  - chat\nfingerprint: v1-53476819\n';
  const { agent, learn, told, reviewed } = await open({
    [`${FOLDER}/Drink.md`]: `${head}---\nThe user drinks decaf.\n`,
  });
  expect(await reviewed('Drink')).toMatchObject({ sourceChanged: false, note: { saved: '2026-12-01' } });
  expect(await told('Which coffee?')).toContain('drinks decaf');
  await learn('Coffee: kind', 'The user drinks tea.');
  expect(agent.text(`${FOLDER}/Drink.md`)).toMatch(/created: 2026-12-01\n[^]*---\nThe user drinks tea\.\n$/);
});

test('the newest fact of a long learning reaches the model, whoever wrote it', async () => {
  const { learn, change, told, newChat } = await open();
  await learn('Rent', 'The rent is 80,000 yen.');
  await change(
    `${FOLDER}/Rent.md`,
    (text) => `${text}${'家賃についての長いメモ。'.repeat(400)}\nCorrection: 82,000.\n`,
  );
  newChat();
  expect(await told('What is the rent?')).toContain('Correction: 82,000.');
  await learn('Rent', 'The rent is 85,000 yen.');
  newChat();
  const text = await told('What is the rent?');
  expect(text).toContain('The rent is 85,000 yen.');
  expect(text.length).toBeLessThan(3000);
});

test.each(['recalled', 'saved'])(
  'a learning %s in a chat is told again once, when corrected or removed',
  async (how) => {
    const { agent, learn, change, rename, remove, told, newChat } = await open();
    await learn('Coffee', 'The user drinks decaf.');
    if (how === 'recalled') {
      newChat();
      expect(await told('Coffee?')).toContain('decaf');
    }
    await rename(`${FOLDER}/Coffee.md`, `${FOLDER}/Drink.md`);
    expect(await told('Go on')).not.toContain('learning');
    await change(`${FOLDER}/Drink.md`, (text) => text.replace('decaf', 'espresso'));
    await agent.restart();
    expect(await told('Go on')).toMatch(/changed=.*espresso/);
    expect(await told('Espresso?')).not.toContain('learning');
    await remove(`${FOLDER}/Drink.md`);
    expect(await told('Go on')).toContain('has been removed');
    expect(await told('Go on')).not.toContain('learning');
  },
);

test('a correction that is made private is not sent', async () => {
  const { agent, learn, change, told } = await open();
  await learn('Coffee', 'The user drinks decaf.');
  await change(`${FOLDER}/Coffee.md`, (text) => text.replace('---\n', '---\nprivate: true\n').replace('decaf', 'gin'));
  expect(await told('Coffee?')).not.toContain('learning');
  expect(agent.sent()).not.toContain('drinks gin');
});

test('the word "user" recalls nothing', async () => {
  const { told } = await open({
    [`${FOLDER}/Coffee.md`]: 'The user drinks decaf.',
    [`${FOLDER}/猫.md`]: 'ユーザーは猫を飼っている。',
    [`${FOLDER}/Manual.md`]: "The user's manuals are written in French.",
  });
  const text = await told('Draft a user manual. ユーザー向けに。');
  expect(text.match(/<learning/g)).toHaveLength(1);
  expect(text).toContain('French');
});

test('whatever writes into the learnings folder after a fetch leaves a mark, which undo takes back', async () => {
  const files = { 'draft.md': 'Moved.', [`${FOLDER}/Old.md`]: '---\nunverified: [a.test]\n---\nOld.' };
  const { agent, reviewed, names } = await open(files);
  const site = await startSite({ '/': serve('text/html', '<p>News</p>') });
  pretendNames(agent.services.system.web);
  const url = site.url('/', 'news.test');
  agent.chat.setMode('full-access');
  agent.api.reply(toolUse('fetch', { url }));
  agent.api.reply([
    toolUse('write', { path: `${FOLDER}/New.md`, content: 'Written.' }),
    toolUse('edit', { path: `${FOLDER}/New.md`, edits: [{ old_text: 'Written', new_text: 'Edited' }] }),
    toolUse('write', { path: `${FOLDER}/Broken.md`, content: '---\na: [\n---\nBroken.' }),
    toolUse('write', { path: `${FOLDER}/Unclosed.md`, content: '---\na: b\nUnclosed.' }),
    toolUse('move', { from: 'draft.md', to: `${FOLDER}/Moved.md` }),
    toolUse('set_properties', { paths: [`${FOLDER}/Old.md`], remove: ['unverified'] }),
  ]);
  agent.api.reply(toolUse('shell', { command: `echo Echoed > ${FOLDER}/Echoed.md` }));
  const turn = await agent.run(`Read ${url}`, ...Array.from({ length: 9 }, () => once));
  expect(names()).toHaveLength(6);
  for (const name of ['New', 'Broken', 'Unclosed', 'Moved', 'Old', 'Echoed'])
    expect([name, (await reviewed(name)).note.unverified.length]).toEqual([name, 1]);
  expect((await reviewed('New')).note.body).toBe('Edited.');

  await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(turn.id)), {});
  expect(names()).toEqual(['Old.md']);
  for (const [path, text] of Object.entries(files)) expect(agent.text(path)).toBe(text);
});

test('a file tool writes a learning and its mark at once, and can write it again', async () => {
  const { agent } = await open({ 'Draft.md': '# Bank\nOpens at nine.\n' });
  const site = await startSite({ '/': serve('text/html', '<p>News</p>') });
  pretendNames(agent.services.system.web);
  const url = site.url('/', 'news.test');
  const apply = jest.spyOn(agent.services.vault, 'apply');
  agent.chat.setMode('full-access');
  agent.api.reply(toolUse('fetch', { url }));
  for (const content of ['First.', 'Second.']) agent.api.reply(toolUse('write', { path: `${FOLDER}/New.md`, content }));
  agent.api.reply(toolUse('merge', { path: 'Draft.md', into: `${FOLDER}/New.md` }));
  await agent.run(`Read ${url}`, ...Array.from({ length: 6 }, () => once));
  const written = apply.mock.calls
    .flatMap(([edits]) => edits)
    .flatMap((edit) => (edit.kind === 'write' ? Buffer.from(edit.after).toString() : []));
  expect(written).toEqual(
    ['First', 'Second', 'nine'].map((word) => expect.stringMatching(`unverified:\\s+- news.test[^]*${word}`)),
  );
});

test.each([
  ['a note', 'Box/Bank.md', `${FOLDER}/Bank.md`, 'Bank'],
  ['a folder', 'Box', `${FOLDER}/Box`, 'Box/Bank'],
])(
  '%s that is moved among the learnings is marked in the same checkpoint, as its card shows',
  async (_, from, to, name) => {
    const files = { 'Box/Bank.md': 'Opens at nine. [Map](../Map.md)\n', 'Map.md': 'Map\n' };
    const { agent, reviewed } = await open(files);
    const site = await startSite({ '/': serve('text/html', '<p>News</p>') });
    pretendNames(agent.services.system.web);
    const url = site.url('/', 'news.test');
    const record = jest.spyOn(agent.services.checkpoints, 'record');
    agent.api.reply(toolUse('fetch', { url }));
    agent.api.reply(toolUse('move', { from, to }));
    const turn = await agent.run(`Read ${url}`, once, once, once);
    expect((await reviewed(name)).note.unverified).toEqual([new URL(url).host]);
    expect(record).toHaveBeenCalledTimes(1);
    expect(JSON.stringify(turn.cards.at(-1)?.card)).toContain('+unverified:');
    await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(turn.id)), {});
    expect(Object.keys(files).map(agent.text)).toEqual(Object.values(files));
  },
);

test('a learning is flagged when its passage changes, and not when the rest of the note does', async () => {
  const flat = '# Flat\nIt is in Meguro. The rent is 85,000 yen.\n\nStatus: open\n\n## Lease\nStatus: open\n';
  const { agent, learn, change, rename, reviewed, told, newChat } = await open({ 'Flat.md': flat });
  await learn('Rent', '家賃は８万５千円です。', ['Flat.md']);
  await learn('Lease', '契約は未決です。', ['Flat.md#L7']);
  expect(agent.text(`${FOLDER}/Rent.md`)).not.toContain('85,000');
  const flags = async () => [(await reviewed('Rent')).sourceChanged, (await reviewed('Lease')).sourceChanged];

  await change('Flat.md', (text) => `\uFEFFNew.\n${text.replace('Meguro', 'Ebisu')}`.replaceAll('\n', '\r\n'));
  await agent.indexed();
  await rename('Flat.md', 'Home.md');
  await eventually(async () => expect(await flags()).toEqual([false, false]));
  await change('Home.md', (text) => text.replace('85,000', '90,000').replace(/open(\s*)$/, 'signed$1'));
  expect(await flags()).toEqual([true, true]);
  newChat();
  expect(await told('家賃は？')).toContain('its source has changed');

  await agent.services.vault.apply([(await confirmation(await reviewed('Rent'), '2027-01-03')).edit]);
  expect(await flags()).toEqual([false, true]);
  await change('Home.md', (text) => `---\nprivate: true\n---\n${text}`);
  expect(await flags()).toEqual([false, false]);
});

test('a source is followed where its link was not updated, and no namesake stands in for it', async () => {
  const [tax, valves] = ['The tax rate is 8%.', 'The valve order is 12 pieces.'];
  const { agent, learn, change, remove, reviewed } = await open({
    'Tax.md': tax,
    'Todo.md': valves,
    'Archive/Todo.md': valves,
  });
  await learn('Tax', tax, ['Tax.md']);
  await learn('Valves', valves, ['Todo.md']);
  await agent.app.vault.rename(agent.app.vault.getFileByPath('Tax.md')!, 'Archive/Levy.md');
  await remove('Todo.md');
  await agent.indexed();
  expect(await reviewed('Tax')).toMatchObject({ sourceChanged: false, sources: [{ path: 'Archive/Levy.md' }] });
  expect(await reviewed('Valves')).toMatchObject({ sourceChanged: true, sources: [{ kind: 'gone' }] });
  await change('Archive/Levy.md', (text) => text.replace('8', '10'));
  expect((await reviewed('Tax')).sourceChanged).toBe(true);
});

test('search flags a learning whose source has changed, and neither it nor the map shows hashes', async () => {
  const { agent, learn, change, told, newChat } = await open({
    'Flat.md': 'The rent is 85,000 yen.\n',
    'Case.md': '---\nevidence: a rent receipt\n---\n',
  });
  await learn('Rent', 'The rent is 85,000 yen.', ['Flat.md']);
  expect(agent.text(`${FOLDER}/Rent.md`)).toMatch(/fingerprint: v1-.*\nevidence: v1-/);
  const found = async () => {
    await agent.indexed();
    agent.api.reply(toolUse('search', { query: 'rent' }));
    await agent.run('Look');
    return agent.api.lastToolResults()[0].text;
  };
  const before = await found();
  expect(before).toMatch(/title: Rent/);
  expect(before).toContain('evidence: a rent receipt');
  expect(before).not.toMatch(/v1-|Doubtful/);
  await change('Flat.md', (text) => text.replace('85', '90'));
  expect(await found()).toMatch(/Rent\.md\]\].*\nDoubtful: its source has changed/);

  newChat();
  const map = await told('Hello');
  expect(map).toContain('evidence (text) 1');
  expect(map).not.toContain('fingerprint');
});

describe('a learning whose source has changed', () => {
  const FACT = '家賃は9万円です。';
  async function stale() {
    const opened = await open({ 'Flat.md': `${FACT}\n`, 'Other.md': '猫がいる。\n' });
    const read = async (path: string) => {
      opened.agent.api.reply(toolUse('read', { path }));
      await opened.agent.run('Read');
    };
    await read('Flat.md');
    await opened.learn('Rent', FACT, ['Flat.md']);
    await opened.change('Flat.md', (text) => text.replace('9', '15'));
    return { ...opened, read, isFlagged: async () => (await opened.reviewed('Rent')).sourceChanged };
  }

  test('stays doubtful when it is saved again, until the model has read that source', async () => {
    const { agent, learn, read, isFlagged } = await stale();
    await read('Other.md');
    for (const [content, source] of [
      [FACT, 'Flat.md'],
      [FACT, 'Other.md'],
      ['家賃は月9万円。', 'Flat.md'],
    ]) {
      await learn('Rent', content, [source]);
      expect(await isFlagged()).toBe(true);
      expect(agent.api.lastToolResults()[0].text).toContain('still doubtful');
    }
    await read('Flat.md');
    await learn('Rent', '家賃は15万円です。', ['Flat.md']);
    expect(await isFlagged()).toBe(false);
    expect(agent.api.lastToolResults()[0].text).not.toContain('doubtful');
  });

  test('is told again once to a chat that has it, and once more when it is confirmed', async () => {
    const { agent, told, reviewed } = await stale();
    expect(await told('Go on')).toContain('its source has changed');
    expect(await told('Go on')).not.toContain('learning');
    await agent.services.vault.apply([(await confirmation(await reviewed('Rent'), '2027-01-03')).edit]);
    expect(await told('Go on')).toMatch(/<learning path=\S+ changed=/);
  });
});

test.each([
  ['updated its link', true],
  ['left its link behind', false],
])('a source is listed once after a rename that %s', async (_, updatesLinks) => {
  const { agent, learn, rename, reviewed } = await open({ 'Home/Flat.md': 'The rent is 85,000 yen.\n' });
  await learn('Rent', 'The rent is 85,000 yen.', ['Home/Flat.md']);
  await agent.indexed();
  if (updatesLinks) await rename('Home/Flat.md', 'Home/Lease.md');
  else await agent.app.vault.rename(agent.app.vault.getFileByPath('Home/Flat.md')!, 'Home/Lease.md');
  await agent.indexed();
  await learn('Rent', 'The rent is 85,000 yen a month.', ['Home/Lease.md']);
  const { note, sources } = await reviewed('Rent');
  expect(sources).toMatchObject([{ path: 'Home/Lease.md' }]);
  expect(note.sources).toEqual([expect.stringContaining('Lease')]);
});
