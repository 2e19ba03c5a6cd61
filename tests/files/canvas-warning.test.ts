import { openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

const node = (id: string, x: number, rest: object = { type: 'text', text: id }) => ({
  id,
  x,
  y: 0,
  width: 100,
  height: 50,
  ...rest,
});
const file = (id: string, x: number, path: string) => node(id, x, { type: 'file', file: path });

test('the model is told of the overlaps and missing files that it adds to a canvas, and of no others', async () => {
  const agent = await openAgent({ 'Notes/a.md': 'a' });
  await agent.services.settings.update({ privateFolders: ['Diary'] });
  agent.chat.setMode('auto-edit');
  const nodes = [
    node('group', -10, { type: 'group', y: -10, width: 900, height: 90 }),
    node('first', 0),
    node('over', 50),
    node('beside', 150),
    file('there', 300, 'Notes/a.md'),
    file('gone', 450, 'Notes/gone.md'),
    file('closed', 600, 'Diary/none.md'),
  ];
  agent.api.reply(toolUse('write', { path: 'b.canvas', content: JSON.stringify({ nodes, edges: [] }) }));
  agent.api.reply(toolUse('edit', { path: 'b.canvas', edits: [{ old_text: 'Notes/a.md', new_text: 'a.md' }] }));
  agent.api.reply('Done.');
  await agent.run('Draw it');
  const faults = agent.api.requests.slice(1).map(({ toolResults }) => toolResults[0].text.match(/^Node.*/gm));
  expect(faults).toEqual([
    [
      'Nodes "first" (x 0 to 100, y 0 to 50) and "over" (x 50 to 150, y 0 to 50) overlap.',
      'Node "gone" shows a missing file: Notes/gone.md does not exist.',
    ],
    ['Node "there" shows a missing file: a.md does not exist.'],
  ]);
});
