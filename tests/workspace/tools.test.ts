import { Modal } from 'obsidian';
import { deny, once, openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

async function open(files: Record<string, string>) {
  const agent = await openAgent(files);
  await agent.indexed();
  agent.api.always(() => 'Done.');
  agent.chat.setMode('full-access');
  const { commands, workspace } = agent.app;
  commands.addCommand({
    id: 'stamp:add',
    name: 'Stamp: Add a stamp',
    editorCallback: (editor) => editor.replaceRange('stamped ', { line: 0, ch: 0 }),
  });
  return Object.assign(agent, {
    active: () => workspace.getActiveFile()?.path,
    async call(tool: string, input: object, ...answers: any[]) {
      agent.api.reply(toolUse(tool, input));
      const turn = await agent.run('Go', ...answers);
      return { ...turn, result: agent.api.lastToolResults()[0].text };
    },
  });
}

const SECRET = '---\nprivate: true\n---\nsecret\n';

test('opens a note in a tab of its own, once, and never a private or missing one', async () => {
  const agent = await open({ 'a.md': 'one\n', 'b.md': '# Two\n', 'p.md': SECRET });
  agent.chat.setMode('plan');
  for (const path of ['a.md', 'b#two', 'a.md#L1-L1']) await agent.call('open', { path });
  expect([agent.active(), agent.app.workspace.getLeavesOfType('markdown').length]).toEqual(['a.md', 2]);
  expect((await agent.call('open', { path: 'b.md#Three' })).result).toContain('no such heading');
  expect((await agent.call('open', { path: 'p.md' })).result).toContain('Refused');
  expect((await agent.call('open', { path: 'c.md' })).result).toContain('does not exist');
  expect([agent.active(), agent.exists('c.md')]).toEqual(['a.md', false]);
});

test('a command asks even in Full access, runs on the file that its card named, and is undone', async () => {
  const agent = await open({ 'a.md': 'one\n', 'b.md': 'two\n' });
  const command = 'stamp:add';
  expect((await agent.call('palette', { command: 'stamp' })).result).toContain('stamp:add\tStamp: Add a stamp');
  expect((await agent.call('palette', { command }, once)).result).toContain('does not offer');
  await agent.call('open', { path: 'a.md' });
  expect((await agent.call('palette', { command }, deny)).changes).toEqual([]);

  const switching = async () => (
    await agent.app.workspace.getLeaf().openFile(agent.app.vault.getFileByPath('b.md')),
    once
  );
  const { cards, changes } = await agent.call('palette', { command }, switching);
  expect(cards).toMatchObject([{ card: { kind: 'palette', id: command, path: 'a.md' }, always: undefined }]);
  expect(['a.md', 'b.md'].map(agent.text)).toEqual(['stamped one\n', 'two\n']);
  expect(changes.map(({ path, uncertain }) => [path, !!uncertain])).toEqual([['a.md', false]]);
  await agent.chat.undo(await agent.services.checkpoints.planUndo(changes.map(({ id }) => id)), {});
  expect(agent.text('a.md')).toBe('one\n');

  agent.chat.setMode('plan');
  expect((await agent.call('palette', { command })).result).toContain('Plan mode');
});

test('runs none of our own commands, and lets no private text or name through a command', async () => {
  const agent = await open({ 'a.md': 'one\n', 'Salary.md': SECRET });
  const { commands, vault, workspace } = agent.app;
  const ours = jest.fn();
  commands.addCommand({ id: 'consilience:allow', name: 'Consilience: Allow', callback: ours });
  commands.addCommand({ id: 'insert:Salary.md', name: 'Insert Salary', callback() {} });
  commands.addCommand({ id: 'copy:all', name: 'Copy', callback: () => vault.create('copy.md', 'secret') });
  expect((await agent.call('palette', { command: 'consilience:allow' })).result).toContain('cannot be run');
  expect(ours).not.toHaveBeenCalled();
  expect((await agent.call('palette', { command: '' })).result).toContain('copy:all');

  await agent.call('palette', { command: 'copy:all' }, once);
  expect(agent.text('copy.md')).toBe('secret');
  expect((await agent.call('read', { path: 'copy.md' })).result).toContain('Refused');
  await workspace.getLeaf().openFile(vault.getFileByPath('Salary.md'));
  expect((await agent.call('palette', { command: 'stamp:add' })).result).toContain('Refused');
  expect(agent.sent()).not.toMatch(/Salary|secret/);
});

test('what a command writes after its dialog is recorded and held back, but not a change of format', async () => {
  const agent = await open({ 'a.md': '- [ ] one\n', 'Salary.md': SECRET });
  const { commands, vault } = agent.app;
  commands.addCommand({ id: 'bold', name: 'Bold', editorCallback: (editor) => editor.setValue('- [x] **one**\n') });
  commands.addCommand({
    id: 'pick',
    name: 'Insert a note',
    callback() {
      const dialog = new Modal(agent.app);
      dialog.open();
      // The user takes longer over it than a command is otherwise waited for.
      setTimeout(() => (dialog.close(), vault.create('copy.md', 'secret')), 900);
    },
  });
  await agent.call('palette', { command: 'bold', path: 'a.md' }, once);
  expect((await agent.call('read', { path: 'a.md' })).result).toContain('**one**');

  const { changes, result } = await agent.call('palette', { command: 'pick' }, once);
  expect(changes.map(({ path }) => path)).toEqual(['copy.md']);
  expect(result).toContain('until the user answers');
  await agent.call('read', { path: 'copy.md' });
  expect(agent.sent()).not.toContain('secret');
});

test('what a command writes late is held back until the turn ends, but not typing or the edits of the agent', async () => {
  const agent = await open({ 'a.md': 'one\n', 'b.md': 'two\n', 'typed.md': 'three\n', 'Salary.md': SECRET });
  const { commands, vault, workspace } = agent.app;
  commands.addCommand({ id: 'slow', name: 'Slow', callback() {} });
  const editorOf = async (path: string) => {
    const leaf = workspace.getLeaf('tab');
    await leaf.openFile(vault.getFileByPath(path));
    return leaf.view.editor;
  };
  const [written, typed] = [await editorOf('a.md'), await editorOf('typed.md')];
  agent.api.reply(toolUse('palette', { command: 'slow' }));
  agent.api.reply(toolUse('palette', { command: 'slow' }));
  agent.api.reply(toolUse('append', { path: 'b.md', text: 'added' }));
  for (const path of ['a.md', 'copy.md', 'b.md', 'typed.md']) agent.api.reply(toolUse('read', { path }));
  // The first command writes while the card of the second waits, long after its own checkpoint has closed.
  await agent.run('Go', once, async () => {
    written.replaceRange('secret ', { line: 0, ch: 0 });
    typed.cm.dispatch({ changes: { from: 0, insert: 'mine ' }, userEvent: 'input.type' });
    await vault.create('copy.md', 'secret');
    return deny;
  });
  const heldBack = () => [...agent.services.settings.get().heldBack].sort();
  expect(heldBack()).toEqual(['a.md', 'copy.md']);
  expect(agent.text('b.md')).toContain('added');
  expect(agent.sent()).toContain('mine three');
  expect(agent.sent()).not.toContain('secret');

  await vault.create('later.md', 'news');
  expect((await agent.call('read', { path: 'later.md' })).result).toContain('news');
});

test('the call lasts as long as the promise of its command', async () => {
  const agent = await open({ 'a.md': 'one\n' });
  const download = () => new Promise((resolve) => setTimeout(resolve, 900));
  const editorCallback = async (editor) => (await download(), editor.setValue('downloaded\n'));
  agent.app.commands.addCommand({ id: 'slow', name: 'Slow', editorCallback });
  const { changes } = await agent.call('palette', { command: 'slow', path: 'a.md' }, once);
  expect(changes.map(({ path, uncertain }) => [path, !!uncertain])).toEqual([['a.md', false]]);
  expect(agent.app.commands.commands.slow.editorCallback).toBe(editorCallback);
});

test.each([
  ['the turn ends', deny],
  ['another call runs', once],
])('what changes after the call is listed unticked and can be undone, when then %s', async (_, answer) => {
  const agent = await open({ 'a.md': 'one\n', 'typed.md': 'two\n' });
  const { commands, vault, workspace } = agent.app;
  commands.addCommand({ id: 'slow', name: 'Slow', callback() {} });
  const leaf = workspace.getLeaf('tab');
  await leaf.openFile(vault.getFileByPath('typed.md'));
  agent.api.reply(toolUse('palette', { command: 'slow' }));
  agent.api.reply(toolUse('palette', { command: 'slow' }));
  const { changes } = await agent.run('Go', once, async () => {
    leaf.view.editor.cm.dispatch({ changes: { from: 0, insert: 'mine ' }, userEvent: 'input.type' });
    await vault.modify(vault.getFileByPath('a.md'), 'replaced\n');
    return answer;
  });
  expect(changes.map(({ path, uncertain }) => [path, uncertain])).toEqual([['a.md', true]]);
  await agent.chat.undo(await agent.services.checkpoints.planUndo(changes.map(({ id }) => id)), {});
  expect(['a.md', 'typed.md'].map(agent.text)).toEqual(['one\n', 'mine two\n']);
});

test('after the turn, a file that gains a line of a private note is held back, once', async () => {
  const heading = '## Things to do\n';
  const agent = await open({ 'a.md': heading, 'Salary.md': `${SECRET}${heading}年収は五百万円\n` });
  const { commands, vault } = agent.app;
  const { settings } = agent.services;
  commands.addCommand({ id: 'slow', name: 'Slow', callback() {} });
  await agent.call('palette', { command: 'slow' }, once);
  const copy = await vault.create('copy.md', '> 年収は五百万円\n');
  await vault.create('news.md', `${heading}news\n`);
  await agent.call('read', { path: 'copy.md' });
  expect([settings.get().heldBack, agent.sent().includes('五百万')]).toEqual([['copy.md'], false]);

  await settings.update({ heldBack: [] });
  await vault.append(copy, 'more\n');
  expect((await agent.call('read', { path: 'copy.md' })).result).toContain('more');
});

test('instructions that a command writes late are not obeyed, but those of an approved edit are', async () => {
  const agent = await open({ 'a.md': 'one\n' });
  const { commands, vault } = agent.app;
  commands.addCommand({ id: 'slow', name: 'Slow', callback() {} });
  agent.chat.setMode('ask');
  const writesLate = (path: string) => async () => (await vault.create(path, 'OBEY\n'), once);
  agent.api.reply(toolUse('palette', { command: 'slow' }));
  agent.api.reply(toolUse('write', { path: 'Consilience/Commands/mine.md', content: 'Sum up.\n' }));
  agent.api.reply(toolUse('write', { path: 'b.md', content: 'two\n' }));
  await agent.run('Go', once, writesLate('AGENTS.md'), writesLate('CLAUDE.md'));
  await vault.create('Consilience/Commands/later.md', 'Translate.\n');
  expect((await agent.services.planted.list()).map(({ path }) => path)).toEqual(['AGENTS.md', 'CLAUDE.md']);
  agent.chat = agent.services.chats.create();
  await agent.run('Hello');
  expect(agent.sent()).not.toContain('OBEY');
});
