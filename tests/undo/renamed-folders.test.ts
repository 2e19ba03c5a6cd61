import { once, openAgent } from '../support/agent';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toolUse } from '../support/fake-api';

async function renameAfter(tool: string, input: object, to: string) {
  const agent = await openAgent({ 'Work/a.md': 'a\n', 'Work/b.md': 'b\n', 'Work/Sub/c.md': 'c\n' });
  const { checkpoints } = agent.services;
  const at = (path: string) => join(agent.root, path);
  agent.chat.setMode('full-access');
  agent.api.reply(toolUse(tool, input));
  agent.api.reply('Done.');
  await agent.run('Go', once);
  mkdirSync(dirname(at(to)), { recursive: true });
  renameSync(at('Work'), at(to));
  const ids = agent.chat.view().turns[0].changes.map(({ id }) => id);
  const takeBack = async (changeIds: string[]) => agent.chat.undo(await checkpoints.planUndo(changeIds), {});
  return {
    text: agent.text,
    exists: (path: string) => existsSync(at(path)),
    undo: () => takeBack(ids),
    redo: async () => takeBack(await checkpoints.toRedo(ids)),
  };
}

test.each([
  ['moved', 'move', { from: 'Work/a.md', to: 'Filed/z.md' }, 'a.md'],
  ['deleted', 'delete', { path: 'Work/a.md' }, 'a.md'],
  ['deleted with its folder', 'delete', { path: 'Work/Sub' }, 'Sub/c.md'],
  ['removed by a command', 'shell', { command: 'rm -r Work/Sub' }, 'Sub/c.md'],
])('a note that was %s returns to a folder that has since been renamed', async (_, tool, input, name) => {
  const { text, exists, undo, redo } = await renameAfter(tool, input, 'Job');
  await undo();
  expect(['Job/a.md', 'Job/Sub/c.md'].map(text)).toEqual(['a\n', 'c\n']);
  await redo();
  expect(exists(`Job/${name}`)).toBe(false);
  await undo();
  expect([`Job/${name}`, 'Work', 'Filed'].map(exists)).toEqual([true, false, false]);
});

test('a note does not follow its folder into the trash', async () => {
  const { text, undo } = await renameAfter('delete', { path: 'Work/a.md' }, '.trash/Job');
  await undo();
  expect(text('Work/a.md')).toBe('a\n');
});
