import { once, openAgent } from '../support/agent';
import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { toolUse } from '../support/fake-api';

test.each(['rm Films/*.mp4', "find . -name '*.mp4' -delete"])(
  'a file too large to be saved ahead of need is saved for %s',
  async (command) => {
    const agent = await openAgent({ 'Films/a.mp4': '' });
    const film = join(agent.root, 'Films/a.mp4');
    truncateSync(film, 100e6);
    agent.api.reply(toolUse('shell', { command }));
    agent.api.reply('Done.');
    const { changes } = await agent.run('Go', once);
    expect(agent.exists('Films/a.mp4')).toBe(false);
    const { checkpoints } = agent.services;
    await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(changes.map(({ id }) => id)), {});
    expect(statSync(film).size).toBe(100e6);
  },
);
