import { always, deny, openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

const edit = toolUse('edit', { path: 'a.md', edits: [{ old_text: 'one', new_text: 'two' }] });

test('Approve and auto-edit carries the plan out with no further card, and saves no rule', async () => {
  const agent = await openAgent({ 'a.md': 'one' });
  agent.chat.setMode('plan');
  for (const reply of [toolUse('propose_plan', { plan: 'Change it.' }), edit, 'Done.']) agent.api.reply(reply);
  await agent.run('Plan it', always);
  expect([agent.chat.view().mode, agent.text('a.md')]).toEqual(['auto-edit', 'two']);
  expect(agent.sent()).toContain('Mode: Auto-edit');
  expect(agent.services.settings.get().editRules).toEqual([]);
});

test('new chats start in the chosen mode, a fork is no freer than its origin, and a stored chat opens in Ask', async () => {
  const agent = await openAgent({ 'a.md': 'one' });
  const asking = agent.chat;
  await agent.services.settings.update({ startMode: 'auto-edit' });
  for (const reply of [edit, 'Left.', edit, 'Done.']) agent.api.reply(reply);
  const denied = await agent.run('Change it', deny);
  agent.chat = agent.services.chats.create();
  const applied = await agent.run('Change it');
  expect(agent.text('a.md')).toBe('two');
  const forks = [await asking.fork(denied.id), await agent.chat.fork(applied.id)];
  expect(forks.map((fork) => fork.view().mode)).toEqual(['ask', 'auto-edit']);
  await agent.restart();
  expect([agent.chat, agent.services.chats.create()].map((chat) => chat.view().mode)).toEqual(['ask', 'auto-edit']);

  agent.app.saveLocalStorage('consilience-device', { format: 1, startMode: 'full-access' });
  await agent.services.settings.load();
  expect(agent.services.chats.create().view().mode).toBe('ask');
});
