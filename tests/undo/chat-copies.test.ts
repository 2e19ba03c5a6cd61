import { once, openAgent } from '../support/agent';
import { copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toolUse } from '../support/fake-api';

test.each([
  ['by sync', (id: string) => `${id} (conflicted copy)`, false],
  ['by hand and opened', () => 'kept', true],
])('a copy of a chat made %s keeps its undo when the chat is deleted', async (_, nameOf, opened) => {
  const agent = await openAgent();
  agent.api.reply(toolUse('write', { path: 'a.md', content: 'A' }));
  agent.api.reply('Done.');
  const ids = (await agent.run('Write', once)).changes.map(({ id }) => id);
  const { chats, checkpoints } = agent.services;
  await chats.list();
  const copy = nameOf(agent.chat.id);
  copyFileSync(agent.logFile(), join(dirname(agent.logFile()), `${copy}.jsonl`));
  if (opened) await chats.open(copy);
  await chats.delete(agent.chat.id);
  expect(await checkpoints.available(ids)).toEqual(ids);
  await chats.delete(copy);
  expect(await checkpoints.available(ids)).toEqual([]);
});
