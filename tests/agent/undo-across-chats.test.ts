import { openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

test.each(['kept', 'deleted'])('an undo in a fork that is then %s shows in the closed origin', async (fate) => {
  const agent = await openAgent({ 'a.md': 'one\n' });
  agent.chat.setMode('auto-edit');
  agent.api.always(() => 'Done.');
  agent.api.reply(toolUse('edit', { path: 'a.md', edits: [{ old_text: 'one', new_text: 'uno' }] }));
  const ids = (await agent.run('First')).changes.map(({ id }) => id);
  const originId = agent.chat.id;
  agent.chat = await agent.chat.fork((await agent.run('Second')).id);
  await agent.restart();
  const { chats, checkpoints } = agent.services;
  expect(chats.active().map(({ id }) => id)).not.toContain(originId);
  await agent.chat.undo(await checkpoints.planUndo(ids), {});
  if (fate === 'deleted') await chats.delete(agent.chat.id);

  const origin = await chats.open(originId);
  const undoneBy = () => origin.view().turns[0].changes[0].undoneBy;
  expect([agent.text('a.md'), undoneBy()]).toEqual(['one\n', expect.any(String)]);
  await origin.undo(await checkpoints.planUndo(await checkpoints.toRedo(ids)), {});
  expect([agent.text('a.md'), undoneBy()]).toEqual(['uno\n', undefined]);
});

test('a creation that was undone while its file was deleted counts again when the file comes back', async () => {
  const agent = await openAgent();
  agent.chat.setMode('full-access');
  agent.api.always(() => 'Done.');
  const { checkpoints } = agent.services;
  const undo = async (ids: string[]) => agent.chat.undo(await checkpoints.planUndo(ids), {});
  const state = () => [agent.exists('a.md'), agent.chat.view().turns[0].changes[0].undoneBy !== undefined];
  agent.api.reply(toolUse('write', { path: 'a.md', content: 'one\n' }));
  const created = (await agent.run('Make it')).changes.map(({ id }) => id);
  agent.api.reply(toolUse('delete', { path: 'a.md' }));
  const deleted = (await agent.run('Delete it')).changes.map(({ id }) => id);
  await undo(created);
  expect(state()).toEqual([false, true]);
  await undo(deleted);
  expect(state()).toEqual([true, false]);
  await undo(created);
  expect(state()).toEqual([false, true]);
});
