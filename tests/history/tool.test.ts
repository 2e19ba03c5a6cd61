import { openAgent } from '../support/agent';
import { toolUse, webSearch } from '../support/fake-api';

async function open(files: Record<string, string>) {
  const agent = await openAgent(files);
  agent.api.always(() => 'Done.');
  const newChat = () => {
    agent.chat = agent.services.chats.create();
    agent.chat.setMode('full-access');
  };
  newChat();
  const { vault } = agent.app;
  return Object.assign(agent, {
    newChat,
    call(message: string, tool: string, input: object, reply = 'Done.') {
      agent.api.reply(toolUse(tool, input));
      agent.api.reply(reply);
      return agent.run(message);
    },
    /** From a new chat, with the times and ids left out. */
    async history(input: object = {}) {
      newChat();
      agent.api.reply(toolUse('history', input));
      await agent.run('Look back');
      const [{ text }] = agent.api.lastToolResults();
      return text.replace(/\d{4}-\d\d-\d\d \d\d:\d\d, chat \w{8}/g, 'WHEN');
    },
    rename: (from: string, to: string) => vault.rename(vault.getFileByPath(from), to),
    makePrivate: (path: string) =>
      vault.process(vault.getFileByPath(path), (text) => `---\nprivate: true\n---\n${text}`),
  });
}

const edit = (path: string, old_text: string, new_text: string) => ({ path, edits: [{ old_text, new_text }] });

test('lists the changes of all chats once, newest first, through renames and undos', async () => {
  const agent = await open({ 'a.md': 'one\n', 'b.md': 'two\n', 'c.md': 'three\n' });
  expect(await agent.history()).toBe('No changes of yours were found.');
  await agent.call('Translate', 'edit', edit('a.md', 'one', 'uno'));
  const { id, changes } = await agent.call('File it', 'move', { from: 'b.md', to: 'x/b.md' });
  await agent.chat.undo(await agent.services.checkpoints.planUndo(changes.map((change) => change.id)), {});
  await agent.chat.fork(id);
  agent.newChat();
  await agent.call('Drop it', 'delete', { path: 'c.md' });
  await agent.rename('a.md', 'z.md');

  const translated = 'WHEN: "Translate"\n- modified: a.md (+1 -1; now z.md)';
  expect(await agent.history()).toBe(
    `WHEN: "Drop it"\n- deleted: c.md (+0 -1)\nWHEN: "File it"\n- moved: b.md → x/b.md (undone)\n${translated}`,
  );
  expect(await agent.history({ path: 'z.md' })).toBe(translated);
  expect(await agent.history({ until: '2020-01-01' })).toBe('No changes of yours were found.');
  expect(await agent.history({ since: '2020-13-01' })).toContain('is not a day');
});

test('finds earlier turns, but nothing that drew on a note that has since become private', async () => {
  const agent = await open({ 'Salary.md': 'pay 9000\n', 'Trip.md': 'Kyoto\n' });
  await agent.call('Budget for the trip?', 'read', { path: 'Trip.md' }, '京都の budget is open.');
  await agent.call('And the rest?', 'edit', edit('Salary.md', '9000', '9100'), 'The budget allows 9100.');
  agent.api.reply('So the budget is 9100.');
  await agent.run('Again');
  const chat = agent.chat.id;
  agent.newChat();
  agent.api.reply('I have not read it.');
  await agent.run('Is [[Salary]] in the budget?');
  expect(await agent.history({ query: 'BUDGET 9100' })).toContain('You: The budget allows 9100.');
  expect(await agent.history({ query: '京都' })).toBe('WHEN\nUser: Budget for the trip?\nYou: 京都の budget is open.');

  await agent.makePrivate('Salary.md');
  const none = await agent.history({ query: 'nowhere' });
  const isSilent = async () => {
    const told = [await agent.history({ query: 'budget' }), await agent.history({ chat }), await agent.history()];
    expect(told[0]).toContain('京都');
    expect(told.join()).not.toMatch(/Salary|9100|Wage/);
    expect(await agent.history({ query: '9100' })).toBe(none);
    expect(await agent.history({ path: 'Salary.md' })).toBe(told[2]);
  };
  await isSilent();
  await agent.rename('Salary.md', 'Wage.md');
  await isSilent();
  await agent.app.vault.delete(agent.app.vault.getFileByPath('Wage.md'));
  await isSilent();
});

test('a reply that came after web content brings the web guard with it', async () => {
  const agent = await open({});
  agent.api.reply([webSearch('beans', [{ title: 'Beans', url: 'https://beans.example/a' }]), 'Found.']);
  await agent.run('Search');
  agent.api.reply('Roast at 200 degrees.');
  await agent.run('How hot?');
  agent.newChat();
  agent.api.reply(toolUse('history', { query: 'roast' }));
  agent.api.reply(toolUse('learn', { title: 'Roasting', content: 'At 200 degrees.' }));
  const { cards } = await agent.run('Remember it', { choice: 'deny' });
  expect(cards.map(({ card }) => card.kind)).toEqual(['learn-guard']);
  expect(agent.sent()).toContain('<web_content>');
});
