import { always, callsIn, deny, finish, noticesIn, once, openAgent, until, without } from '../support/agent';
import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CaptureError } from '../../src/undo/checkpoints';
import { toolUse, webSearch } from '../support/fake-api';
import { tempVault } from '../support/temp-vault';

const NOTES = { 'a.md': 'one\n', 'Work/b.md': 'two\n', 'Work/c.md': 'three [[b]]\n' };
const edit = (path: string, old_text: string, new_text: string) =>
  toolUse('edit', { path, edits: [{ old_text, new_text }] });
const write = (path: string, content = 'new\n') => toolUse('write', { path, content });

async function scripted(files = NOTES as Record<string, string>) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  await agent.indexed();
  return agent;
}

test('the diff shows before the answer, and the disk changes only after approval', async () => {
  const agent = await scripted();
  agent.api.reply(edit('a.md', 'one', 'uno'));
  agent.send('Translate');
  const { question, turns } = await until(agent.chat, (view) => view.question);
  expect(question!.card).toMatchObject({
    kind: 'files',
    scopes: ['a.md'],
    files: [{ hunks: [{ lines: ['-one', '+uno'] }] }],
  });
  expect(await agent.chat.versions(callsIn(turns[0])[0].id, 'a.md')).toEqual({ before: 'one\n', after: 'uno\n' });
  expect(agent.text('a.md')).toBe('one\n');
  const turn = await finish(agent.chat, once);
  expect(agent.text('a.md')).toBe('uno\n');
  expect(turn).toMatchObject({
    changes: [{ path: 'a.md', added: 1, removed: 1 }],
    items: [{ call: { allowedBy: { by: 'user' } } }, {}],
  });
});

test('a denial leaves nothing, and its note reaches the model', async () => {
  const agent = await scripted();
  agent.api.reply(write('New/note.md'));
  await agent.run('Create', { choice: 'deny', note: 'Put it in Work' });
  expect(agent.exists('New')).toBe(false);
  expect(agent.api.lastToolResults()).toMatchObject([
    { isError: true, text: expect.stringContaining('Put it in Work') },
  ]);
});

test('neither a mode nor a grant comes back from a stored chat', async () => {
  const agent = await scripted();
  agent.api.reply(toolUse('delete', { path: 'a.md' }));
  await agent.run('Delete', always);
  agent.chat.setMode('full-access');
  await agent.run('Hello');
  await agent.restart();
  expect([agent.chat.view().mode, agent.services.chats.create().view().mode]).toEqual(['ask', 'ask']);
  agent.api.reply(toolUse('delete', { path: 'Work/c.md' }));
  expect((await agent.run('Again', deny)).cards).toHaveLength(1);
});

test('a line added while the card waits survives beside the edit, and the model is told', async () => {
  const agent = await scripted();
  agent.api.reply(edit('a.md', 'one', 'uno'));
  agent.send('Translate');
  await until(agent.chat, (view) => view.question);
  appendFileSync(join(agent.root, 'a.md'), 'mine\n');
  await finish(agent.chat, once);
  expect(agent.text('a.md')).toBe('uno\nmine\n');
  expect(agent.api.lastToolResults()).toMatchObject([
    { isError: false, text: expect.stringContaining('Read them again') },
  ]);
});

test('a saved rule covers its folder in later chats, stays off the vault, and covers nothing else', async () => {
  const agent = await scripted();
  agent.api.reply(edit('Work/b.md', 'two', 'dos'));
  await agent.run('Edit', always);
  await agent.restart();
  agent.chat = agent.services.chats.create();
  agent.api.reply(write('Work/Deep/d.md'));
  agent.api.reply(write('Workshop/e.md'));
  agent.api.reply(toolUse('delete', { path: 'Work/b.md' }));
  agent.api.reply(write('Work/f.md', '![](https://example.com/x.png)'));
  const turn = await agent.run('More', deny, deny, deny);
  expect(callsIn(turn)[0].allowedBy).toEqual({ by: 'rule', scope: 'Work' });
  expect(turn.cards.map(({ reasons, always }) => [reasons, always])).toEqual([
    [['mode'], 'saved'],
    [['mode'], 'turn'],
    [['remote-embed'], undefined],
  ]);
  expect(agent.exists('.obsidian/plugins/consilience/data.json')).toBe(false);
});

test('writes in one reply share a card on which a file can be left out', async () => {
  const agent = await scripted();
  agent.api.reply(
    edit('a.md', 'one', 'uno'),
    edit('Work/b.md', 'two', 'dos'),
    toolUse('set_properties', { paths: ['Work/c.md'], set: { done: true } }),
  );
  const turn = await agent.run('Edit', without(['Work/b.md']));
  expect(turn.cards).toMatchObject([{ card: { files: [{}, {}, {}] } }]);
  expect(['a.md', 'Work/b.md', 'Work/c.md'].map(agent.text)).toEqual([
    'uno\n',
    'two\n',
    '---\ndone: true\n---\nthree [[b]]\n',
  ]);
  expect(agent.api.lastToolResults().map(({ isError }) => isError)).toEqual([false, true, false]);
});

test('a call that builds on an earlier one in the same reply sees its result', async () => {
  const agent = await scripted();
  agent.chat.setMode('auto-edit');
  agent.api.reply(
    write('n.md', 'first\n'),
    edit('n.md', 'first', 'second'),
    edit('n.md', 'second', 'third'),
    toolUse('read', { path: 'n.md' }),
  );
  await agent.run('Build');
  expect(agent.api.lastToolResults().at(-1)!.text).toContain('third');
});

test('a move rewrites a link that an earlier call on its card adds', async () => {
  const agent = await scripted();
  agent.api.reply(edit('a.md', 'one', 'see [[b]]'), toolUse('move', { from: 'Work/b.md', to: 'Work/bee.md' }));
  const turn = await agent.run('Both', once);
  expect(turn.cards.map(({ card }: any) => card.files.length)).toEqual([3]);
  expect([agent.text('a.md'), agent.text('Work/c.md')]).toEqual(['see [[bee]]\n', 'three [[bee]]\n']);
});

test('a move is asked about again when the user adds a link while its card waits', async () => {
  const agent = await scripted();
  agent.api.reply(toolUse('move', { from: 'Work/b.md', to: 'Work/bee.md' }));
  agent.send('Rename');
  await until(agent.chat, (view) => view.question);
  await agent.app.vault.append(agent.app.vault.getFileByPath('a.md')!, 'see [[b]]\n');
  const turn = await finish(agent.chat, once, once);
  expect(turn.cards.map(({ card }: any) => card.files.length)).toEqual([2, 3]);
  expect(agent.text('a.md')).toBe('one\nsee [[bee]]\n');
});

test('when a locked file stops a move halfway, the model learns what was done, but no private name', async () => {
  const agent = await scripted({ ...NOTES, 'Secret.md': '---\nprivate: true\n---\n[[b]]\n' });
  const { files } = agent.services.system;
  const replace = files.replace.bind(files);
  jest
    .spyOn(files, 'replace')
    .mockImplementation((path, ...bytes) =>
      path === 'Secret.md' ? Promise.reject(new Error(`EPERM: open '${path}'`)) : replace(path, ...bytes),
    );
  agent.api.reply(toolUse('move', { from: 'Work/b.md', to: 'Work/bee.md' }));
  await agent.run('Rename', once);
  expect(agent.exists('Work/bee.md')).toBe(true);
  expect(agent.sent()).not.toContain('Secret');
  expect(agent.api.lastToolResults()).toMatchObject([{ isError: true, text: expect.stringContaining('Work/bee.md') }]);
});

test.each([
  ['fails', edit('.obsidian/a.css', 'absent', 'new')],
  ['changes nothing', write('.obsidian/a.css', 'a {}\n')],
])('a change to a hidden file that %s is asked about as the read that it is', async (_, call) => {
  const agent = await scripted({ '.obsidian/a.css': 'a {}\n' });
  agent.api.reply(call);
  expect((await agent.run('Style', once)).cards).toMatchObject([
    { card: { kind: 'read', paths: ['.obsidian/a.css'] } },
  ]);
  for (const [mode, outcome] of [
    ['full-access', expect.stringMatching(/ran|failed/)],
    ['plan', 'refused'],
  ] as const) {
    agent.chat.setMode(mode);
    agent.api.reply(call);
    expect(callsIn(await agent.run('Again'))).toMatchObject([{ outcome: { kind: outcome } }]);
  }
});

test('in a merge, the duplicate is deleted only if its content was saved, and mended links are not called broken', async () => {
  const agent = await scripted();
  agent.chat.setMode('full-access');
  const remove = toolUse('delete', { path: 'Work/b.md' });
  agent.api.reply(edit('a.md', 'not there', 'one two'), remove);
  await agent.run('Merge');
  expect([agent.api.lastToolResults()[1].text, agent.exists('Work/b.md')]).toEqual([
    expect.stringContaining('Not deleted'),
    true,
  ]);
  agent.api.reply(edit('a.md', 'one', 'one two'), edit('Work/c.md', '[[b]]', '[[a]]'), remove);
  await agent.run('Again');
  expect(agent.api.lastToolResults()[2].text).toBe('Moved Work/b.md to the trash.');
});

test('a match on single characters of longer words is not passed off as a finding', async () => {
  const agent = await scripted({ '工事.md': '見積もりを頼む' });
  agent.api.reply(
    toolUse('search', { query: '包装 見直し' }),
    toolUse('search', { query: '見積もり' }),
    toolUse('search', { query: '工事' }),
  );
  await agent.run('Search');
  expect(agent.api.lastToolResults().map(({ text }) => text.startsWith('Nothing matches'))).toEqual([
    true,
    false,
    false,
  ]);
});

test('a symlink out of the vault is asked about in Auto-edit, with its real destination', async () => {
  const agent = await scripted();
  const outside = tempVault();
  symlinkSync(outside, join(agent.root, 'out'));
  agent.chat.setMode('auto-edit');
  agent.api.reply(write('out/a.md'));
  const { cards } = await agent.run('Write', deny);
  expect(cards).toMatchObject([{ reasons: ['outside'], card: { files: [{ path: join(outside, 'a.md') }] } }]);
  expect(existsSync(join(outside, 'a.md'))).toBe(false);
});

test('a leading slash never puts a note at the root of the disk', async () => {
  const agent = await scripted();
  agent.chat.setMode('full-access');
  agent.services.vault.apply = () => Promise.reject(new Error('It would have been written.'));
  agent.api.reply(write('/No such folder/n.md'), toolUse('move', { from: 'a.md', to: '/No such note.md' }));
  await agent.run('Write');
  const error = (text: string) => ({ isError: true, text: expect.stringContaining(text) });
  expect(agent.api.lastToolResults()).toMatchObject([error('leading slash'), error('outside the vault')]);
});

test('private notes reach the model by no tool and no attachment, even in Full access', async () => {
  const agent = await scripted({
    'Diary/Tuesday.md': 'walrus secret [[open]]',
    'Marked.md': '---\nprivate: true\n---\nwalrus again',
    'open.md': 'A public walk.',
  });
  await agent.services.settings.update({ privateFolders: ['Diary'] });
  agent.chat.setMode('full-access');
  agent.api.reply(
    toolUse('list'),
    toolUse('grep', { pattern: 'wal' }),
    toolUse('search', { query: 'secret again walk' }),
    toolUse('graph', { entity: 'open' }),
  );
  agent.api.reply(toolUse('move', { from: 'open.md', to: 'public.md' }));
  const attachments = [
    { kind: 'note', path: 'Diary/Tuesday.md', active: true },
    { kind: 'selection', path: 'Marked.md', text: 'walrus again', lines: [4, 4] },
  ] as any;
  const turn = await agent.run({ text: 'Look', attachments });
  expect(agent.text('Diary/Tuesday.md')).toContain('[[public]]');
  await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(turn.id)), {});
  await agent.run('And now?');
  expect(agent.sent()).toContain('public walk');
  expect(agent.sent()).not.toMatch(/walrus|Tuesday|Diary|Marked/);
  expect(noticesIn(turn)).toMatchObject([{ kind: 'withheld' }]);

  agent.api.reply(toolUse('read', { path: 'Marked.md' }), toolUse('read', { path: agent.logFile() }));
  expect(callsIn(await agent.run('Read')).map(({ outcome }) => outcome)).toEqual([
    { kind: 'refused', reason: 'private' },
    { kind: 'refused', reason: 'ours' },
  ]);
  expect(agent.sent()).not.toContain('walrus');
});

test('the key is nowhere in the vault', async () => {
  const agent = await scripted();
  agent.services.settings.connections.update('first', { apiKey: agent.api.key, baseUrl: agent.api.url });
  await agent.services.settings.update({ effort: 'high' });
  await agent.run('Hello');
  await agent.restart();
  const files = readdirSync(agent.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toEqual(expect.arrayContaining(['data.json', `${agent.chat.id}.jsonl`]));
  const all = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join();
  expect(all).not.toContain(agent.api.key);
  expect(all).not.toContain(agent.api.url);
});

test('when the earlier state cannot be saved, the change waits for the user', async () => {
  const agent = await scripted();
  agent.chat.setMode('full-access');
  agent.services.checkpoints.record = () => Promise.reject(new CaptureError('The disk is full.'));
  agent.api.reply(edit('a.md', 'one', 'uno'));
  agent.api.reply(edit('Work/b.md', 'two', 'dos'));
  const turn = await agent.run('Edit', deny, once);
  expect(turn.cards[0].card).toEqual({ kind: 'no-checkpoint', problem: 'The disk is full.' });
  expect([agent.text('a.md'), agent.text('Work/b.md')]).toEqual(['one\n', 'dos\n']);
  expect(turn.changes).toMatchObject([{ path: 'Work/b.md', uncaptured: true }]);
});

describe('plans', () => {
  test('after "keep planning" code still refuses to write; approval returns to the earlier mode in the same turn', async () => {
    const agent = await scripted();
    agent.chat.setMode('auto-edit');
    agent.chat.setMode('plan');
    agent.api.reply(toolUse('propose_plan', { plan: 'Change a' }));
    agent.api.reply(edit('a.md', 'one', 'early'));
    agent.api.reply(toolUse('propose_plan', { plan: 'Change a, gently' }));
    agent.api.reply(
      toolUse('update_checklist', { items: [{ text: 'a', status: 'in_progress' }] }),
      edit('a.md', 'one', 'uno'),
    );
    agent.api.reply(toolUse('update_checklist', { items: [{ text: 'a', status: 'done' }] }));
    const turn = await agent.run('Plan it', { choice: 'deny', note: 'Be gentle' }, once);

    expect(agent.api.requests[1].toolResults[0].text).toContain('Be gentle');
    expect(callsIn(turn)[1].outcome).toEqual({ kind: 'refused', reason: 'plan-mode' });
    expect(agent.api.requests[3].userText).toContain('Mode: Auto-edit');
    expect([agent.chat.view().mode, agent.text('a.md')]).toEqual(['auto-edit', 'uno\n']);
    await agent.restart();
    expect(agent.chat.view().turns[0].items.filter(({ kind }) => kind === 'checklist')).toMatchObject([
      { items: [{ status: 'done' }] },
    ]);
  });

  test('switching to Plan while a card waits overrules the card', async () => {
    const agent = await scripted();
    agent.api.reply(edit('a.md', 'one', 'uno'));
    agent.send('Edit');
    await until(agent.chat, (view) => view.question);
    agent.chat.setMode('plan');
    await finish(agent.chat, once);
    expect(agent.text('a.md')).toBe('one\n');
  });
});

test('a web search raises the learn guard for its turn only, and marks later learnings as unverified', async () => {
  const agent = await scripted();
  agent.chat.setMode('full-access');
  const learn = toolUse('learn', { title: 'Tea temperature', content: 'Sencha is brewed at seventy degrees.' });
  agent.api.reply(webSearch('tea', [{ url: 'https://tea.example/a', title: 'Tea' }]), learn);
  expect((await agent.run('Research', deny)).cards).toMatchObject([
    { card: { kind: 'learn-guard', sources: ['tea.example'] } },
  ]);
  expect(agent.exists('Consilience')).toBe(false);

  agent.api.reply(learn);
  await agent.run('Save it after all');
  agent.chat = agent.services.chats.create();
  const turn = await agent.run('How hot is sencha brewed?');
  expect(agent.api.lastRequest.userText).toMatch(/unverified="[^"]*tea\.example[^]*seventy degrees/);
  expect(turn.items[0]).toMatchObject({ kind: 'learnings', paths: ['Consilience/Learnings/Tea temperature.md'] });
});

test('the graph shows an edit made a moment ago, although Obsidian indexes it later', async () => {
  const agent = await openAgent({ 'a.md': '[[Typo]]', 'b.md': '' }, { metadataDelayMs: 300 });
  await agent.indexed();
  agent.chat.setMode('auto-edit');
  const report = toolUse('graph', { report: 'broken_links' });
  agent.api.reply(report, edit('a.md', 'Typo', 'b'), report);
  agent.api.reply('Done.');
  await agent.run('Repair');
  const [before, , after] = agent.api.lastToolResults();
  expect([before.text.includes('Typo'), after.text.includes('Typo')]).toEqual([true, false]);
});
