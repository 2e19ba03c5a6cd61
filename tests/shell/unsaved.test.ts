import { deny, once } from '../support/agent';
import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { useWorkbench } from '../undo/workbench';
import { describeSandboxed, open, script } from './shell-agent';

const FILM = 'Films/a.mp4';
const MODULE = 'Tool/node_modules/x/index.js';
const workbench = useWorkbench();

async function withFilm() {
  const agent = await open('full-access', { 'a.md': 'one\n', [FILM]: '', [MODULE]: 'x', 'Diary/b.mp4': '' });
  for (const path of [FILM, 'Diary/b.mp4']) truncateSync(join(agent.root, path), 100e6);
  return Object.assign(agent, { filmSize: () => statSync(join(agent.root, FILM)).size });
}

test('the files that are not saved ahead of need are those that the baseline lacks', async () => {
  const files = { 'a.md': 'a', 'long.md': 'x'.repeat(10), 'a.png': '12', 'b.png': '1234', 'node_modules/x.js': 'x' };
  const bench = workbench(files, { fileBytes: 10, binaryBytes: 5 });
  expect(await bench.checkpoints.notSavedAhead()).toEqual(['b.png', 'long.md', 'node_modules']);
});

describeSandboxed('in the sandbox', () => {
  test('a script cannot change what no checkpoint holds, and does the rest unasked', async () => {
    const agent = await withFilm();
    const { text } = await agent.shell(script(`echo > ${FILM}; rm -rf Films Tool; mv Films Old; echo two > a.md`));
    expect(text).toContain('name it in `write_outside`');
    expect([agent.filmSize(), agent.text(MODULE), agent.text('a.md')]).toEqual([100e6, 'x', 'two\n']);
  });

  test('nor can an archive that is unpacked over it', async () => {
    const agent = await withFilm();
    await agent.shell(script(`mkdir /tmp/Films; echo > /tmp/${FILM}; tar -cf a.tar -C /tmp ${FILM}`));
    await agent.shell('tar -xf a.tar', once);
    expect([agent.exists('a.tar'), agent.filmSize()]).toEqual([true, 100e6]);
  });

  test('a file that the call declares is saved first, changed and restored', async () => {
    const agent = await withFilm();
    const { changes } = await agent.shell({ command: script(`rm ${FILM}`), write_outside: ['Films'] });
    expect(agent.exists(FILM)).toBe(false);
    const { checkpoints } = agent.services;
    await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(changes.map(({ id }) => id)), {});
    expect(agent.filmSize()).toBe(100e6);
  });

  test('declaring node_modules asks, in Full access too', async () => {
    const agent = await withFilm();
    const { cards } = await agent.shell({ command: script(`rm ${MODULE}`), write_outside: ['Tool'] }, once);
    expect([cards, agent.exists(MODULE)]).toMatchObject([[{ card: { unsaved: ['Tool/node_modules'] } }], false]);
  });
});

test('with no sandbox, Full access asks before a script and names them', async () => {
  const agent = await open('full-access', { [FILM]: '' }, false);
  truncateSync(join(agent.root, FILM), 100e6);
  const { cards } = await agent.shell(script(`rm ${FILM}`), deny);
  expect([cards, agent.exists(FILM)]).toMatchObject([[{ card: { unsaved: [FILM] } }], true]);
  expect((await agent.shell('echo one > a.md')).cards).toEqual([]);
  await agent.shell(script('echo two > b.md'), once, once);
  expect(agent.text('b.md')).toBe('two\n');
});
