import { deny, once, openAgent } from '../support/agent';
import { linkSync } from 'node:fs';
import { CaptureError } from '../../src/undo/checkpoints';
import { toolUse } from '../support/fake-api';
import { pretendNames, startSite } from '../support/site';
import { storedText } from './stored-text';
import { useWorkbench } from './workbench';

const workbench = useWorkbench();

async function afterWriting(path: string, usersPath: string) {
  const site = await startSite();
  const [written, users] = [site.url(path, 'a.test'), site.url(usersPath, 'a.test')];
  const agent = await openAgent({ 'mine.md': `${users}\n` });
  agent.api.always('Done.');
  agent.chat.setMode('auto-edit');
  agent.api.reply(toolUse('write', { path: 'a.md', content: `${written}を参照。\n${users}\n` }));
  await agent.run('Note it');
  const writer = agent.chat.id;
  agent.chat = agent.services.chats.create();
  await agent.run('Hello');
  await agent.services.chats.delete(writer);
  async function asks(url: string) {
    pretendNames(agent.services.system.web);
    await agent.indexed();
    agent.api.reply(toolUse('fetch', { url }));
    return (await agent.run('Open it', deny)).cards.length > 0;
  }
  return { agent, written, users, asks };
}

test.each([
  ['/?pin=4711', '/guide'],
  ['/wiki/秘密', '/wiki/会議'],
])('%s stays the agent’s after its chat is deleted and its note renamed; %s stays the user’s', async (...paths) => {
  const { agent, written, users, asks } = await afterWriting(...paths);
  expect([await asks(written), await asks(users)]).toEqual([true, false]);
  await agent.app.vault.rename(agent.app.vault.getFileByPath('a.md'), 'b.md');
  await agent.restart();
  expect([await asks(written), await asks(users)]).toEqual([true, false]);
});

test.each([
  ['write', (url: string) => ({ path: 'b.md', content: url })],
  ['shell', (url: string) => ({ command: `echo '${url}' > b.md` })],
])('an address that %s put in a note with no checkpoint is the agent’s', async (tool, inputFor) => {
  const { agent, written, users, asks } = await afterWriting('/?pin=4711', '/guide');
  const unrecorded = `${written}0`;
  agent.services.checkpoints.record = () => Promise.reject(new CaptureError('A file could not be read.'));
  agent.api.reply(toolUse(tool, inputFor(unrecorded)));
  await agent.run('Note it', once, once);
  await agent.restart();
  expect([agent.text('b.md').trim(), await asks(unrecorded), await asks(users)]).toEqual([unrecorded, true, false]);
});

describe('the count of notes that were given an address', () => {
  const address = 'https://ai.example/?pin=4711';

  test('outlives the checkpoints, and does not hold the address', async () => {
    const bench = workbench({}, { historyMs: -1 });
    await bench.write('a.md', address, 'old');
    await bench.write('b.md', 'other', 'new');
    bench.put('a.md', 'cut');
    await bench.store.buildBaseline();
    await bench.store.tidy();
    expect([(await bench.store.history()).length, await bench.open().store.countNotesWithAddress(address)]).toEqual([
      1, 1,
    ]);
    expect(await storedText()).not.toContain(address);
  });

  test('includes the notes that are hard links to the file written', async () => {
    const bench = workbench({ 'a.txt': 'a' });
    await bench.command(() => ['b.md', 'c.md'].forEach((path) => linkSync(bench.at('a.txt'), bench.at(path))));
    await bench.write('a.txt', address);
    expect(await bench.store.countNotesWithAddress(address)).toBe(2);
  });

  test('follows moves, undo and redo, and files that become notes', async () => {
    const bench = workbench({ 'a.md': 'a' });
    const counts: number[] = [];
    const count = async () => counts.push(await bench.store.countNotesWithAddress(address));
    const restored = await bench.undo(await bench.write('a.md', `<${address}>`));
    await count();
    await bench.undo(restored);
    await count();
    await bench.move('a.md', 'b.md');
    await bench.write('c.bin', Buffer.concat([Buffer.from([0xff, 0]), Buffer.from(address)]));
    await count();
    await bench.move('c.bin', 'c.md');
    await count();
    await bench.remove('c.md');
    await count();
    expect(counts).toEqual([0, 1, 1, 2, 1]);
  });
});
