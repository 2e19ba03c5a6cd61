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
