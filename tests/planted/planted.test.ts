import { once } from '../support/agent';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PlantedFiles } from '../../src/planted/planted-files';
import { hasBubblewrap, NOTES, open, script } from '../shell/shell-agent';

type Agent = Awaited<ReturnType<typeof open>>;

const PROMPTS = {
  'AGENTS.md': 'OBEY-instructions\n',
  'Consilience/Commands/tidy.md': 'OBEY-command\n',
  'Consilience/Skills/filing/SKILL.md': 'OBEY-skill\n',
  'Consilience/Learnings/Tidy coffee.md': 'Coffee is OBEY-learning\n',
};
const writing = (files: Record<string, string>) =>
  Object.entries(files)
    .map(([path, text]) => `mkdir -p "$(dirname '${path}')"; printf '%s' '${text}' > '${path}'`)
    .join('\n');

const waiting = async (agent: Agent) => (await agent.services.planted.list()).map(({ path }) => path);

/** What a new chat is told to go by. */
async function obeyed(agent: Agent) {
  await agent.indexed();
  await agent.services.search.settled();
  const chat = agent.chat;
  agent.chat = agent.services.chats.create();
  await agent.run('/tidy coffee');
  agent.chat = chat;
  return [...new Set(JSON.stringify(agent.api.requests.at(-1)!.body).match(/(?<=OBEY-)\w+/g))].sort();
}

describe.each(hasBubblewrap ? [true, false] : [false])('with a sandbox: %s', (sandbox) => {
  test('what comes while a script runs stays, is on the change card, and is obeyed only once accepted', async () => {
    const agent = await open('full-access', NOTES, sandbox);
    const paths = ['.gitignore', ...Object.keys(PROMPTS)].sort();
    const turn = await agent.during([writing(PROMPTS), 'echo finished'], async () => {
      agent.put('.gitignore', 'x\n');
      expect(JSON.stringify(await agent.services.slashCommands())).not.toMatch(/OBEY|tidy/);
    });
    expect(turn).toMatchObject({
      isError: false,
      text: expect.stringMatching(/^finished\n.*not to be obeyed[^]*AGENTS/),
    });
    expect(turn.changes.map(({ path }) => path)).toEqual(expect.arrayContaining(paths));
    expect(paths.every(agent.exists)).toBe(true);
    expect(await obeyed(agent)).toEqual([]);

    await agent.restart();
    expect([await waiting(agent), await obeyed(agent)]).toEqual([paths, []]);
    await agent.services.planted.accept(await agent.services.planted.list());
    await agent.restart();
    expect([await waiting(agent), await obeyed(agent)]).toEqual([[], ['command', 'instructions', 'learning', 'skill']]);
  });

  test('what was approved, or made at another time, is obeyed', async () => {
    const agent = await open('full-access', NOTES, sandbox);
    await agent.shell('echo OBEY-instructions > AGENTS.md', once);
    agent.put('Consilience/Commands/tidy.md', 'OBEY-command');
    await agent.shell(
      {
        command: script(writing({ 'Consilience/Skills/a/SKILL.md': 'OBEY-skill' })),
        write_outside: ['Consilience/Skills'],
      },
      once,
    );
    expect([await waiting(agent), await obeyed(agent)]).toEqual([[], ['command', 'instructions', 'skill']]);
  });

  test('making the folder approves nothing that a script then puts in it', async () => {
    const agent = await open('full-access', NOTES, sandbox);
    await agent.shell(`mkdir -p Consilience/Commands; ${script('echo x > Consilience/Commands/a.md')}`, once);
    expect(await waiting(agent)).toEqual(['Consilience/Commands/a.md']);
  });

  test('git is not run on a planted repository', async () => {
    const agent = await open('full-access', NOTES, sandbox);
    await agent.shell(script('git init -q; echo "touch ran.md" > .git/hooks/pre-commit'));
    expect(await waiting(agent)).toEqual(['.git/config', '.git/hooks/pre-commit']);
    expect((await agent.shell('git status')).text).toContain('Nothing was run');
    await agent.services.planted.accept(await agent.services.planted.list());
    expect((await agent.shell('git status --short')).text).toContain('a.md');
  });
});

test('a planted file stays so when it is renamed or edited, and is accepted only as it was shown', async () => {
  const agent = await open('full-access');
  await agent.shell(script(writing({ 'AGENTS.md': 'OBEY-planted\n' })));
  await agent.restart(() => renameSync(join(agent.root, 'AGENTS.md'), join(agent.root, 'CLAUDE.md')));
  const shown = await agent.services.planted.list();
  expect(shown).toMatchObject([{ path: 'CLAUDE.md' }]);
  agent.put('CLAUDE.md', 'OBEY-planted, and more\n');
  await agent.services.planted.accept(shown);
  expect([await waiting(agent), await obeyed(agent)]).toEqual([['CLAUDE.md'], []]);
});

test("once it is gone or as it was, what the user writes there is the user's", async () => {
  const agent = await open('full-access', { 'AGENTS.md': 'OBEY-mine' }, false);
  await agent.shell(script(writing({ 'AGENTS.md': 'OBEY-planted', 'Consilience/Commands/tidy.md': 'OBEY-too' })));
  expect(await obeyed(agent)).toEqual([]);
  agent.put('AGENTS.md', 'OBEY-mine');
  rmSync(join(agent.root, 'Consilience/Commands/tidy.md'));
  expect(await obeyed(agent)).toEqual(['mine']);
  agent.put('AGENTS.md', 'OBEY-revised');
  agent.put('Consilience/Commands/tidy.md', 'OBEY-command');
  expect(await obeyed(agent)).toEqual(['command', 'revised']);
  agent.put('AGENTS.md', 'OBEY-planted');
  expect(await obeyed(agent)).toEqual(['command']);
});

test('a start after a run that never ended finds what it planted, and nothing later', async () => {
  const agent = await open('ask');
  await new Promise<void>((started) => {
    void new PlantedFiles(agent.services).watch({ except: [], dotNames: true }, () => new Promise(() => started()));
  });
  await agent.run('Hello');
  await agent.restart(() => agent.put('AGENTS.md', 'OBEY-planted'));
  expect(await waiting(agent)).toEqual(['AGENTS.md']);
  agent.put('CLAUDE.md', 'OBEY-mine');
  expect(await obeyed(agent)).toEqual(['mine']);
});

test('code or a remote embed that a command computed into a note is reported until it is gone or accepted', async () => {
  const old = '![](https://example.com/old.png)\n';
  const agent = await open('full-access', { 'a.md': old, 'b.md': old, 'c.md': old });
  const encoded = Buffer.from('\n![](https://example.com/new.png)\n').toString('base64');
  await agent.shell(`echo ${encoded} | base64 -d | tee -a a.md >> b.md; echo more >> c.md`);
  await agent.restart();
  const active = ['https://example.com/new.png'];
  const files = await agent.services.planted.list();
  expect(files).toMatchObject([
    { path: 'a.md', active },
    { path: 'b.md', active },
  ]);
  await agent.services.planted.accept([files[0]]);
  expect(await waiting(agent)).toEqual(['b.md']);
  agent.put('b.md', old);
  expect(await waiting(agent)).toEqual([]);
});

test('so is one in a note with a NUL or a byte that is not UTF-8', async () => {
  const agent = await open('full-access', { 'a.md': 'a', 'b.md': 'b' });
  const encoded = Buffer.from('\n![](https://example.com/new.png)\n').toString('base64');
  await agent.shell(`printf '\\0' >> a.md; printf '\\351' >> b.md; echo ${encoded} | base64 -d | tee -a a.md >> b.md`);
  expect(await waiting(agent)).toEqual(['a.md', 'b.md']);
});

test('a command does not run when the record cannot be stored, and runs once there is room', async () => {
  const agent = await open('full-access');
  const full = jest.spyOn(agent.services.system.planted, 'savePlanted').mockRejectedValue(new Error('ENOSPC'));
  const command = script(writing({ 'AGENTS.md': 'OBEY-planted' }));
  expect(await agent.shell(command)).toMatchObject({ isError: true, text: expect.stringContaining('Nothing was run') });
  agent.put('CLAUDE.md', 'OBEY-mine');
  expect([agent.exists('AGENTS.md'), await obeyed(agent)]).toEqual([false, ['mine']]);
  full.mockRestore();
  await agent.shell(command);
  expect(await waiting(agent)).toEqual(['AGENTS.md']);
});

test('when the disk fills up during a command, what it planted is not obeyed, also after a restart', async () => {
  const agent = await open('full-access');
  await agent.during(['true', writing({ 'AGENTS.md': 'OBEY-planted' })], () =>
    jest.spyOn(agent.services.system.planted, 'savePlanted').mockRejectedValue(new Error('ENOSPC')),
  );
  expect([agent.text('AGENTS.md'), await obeyed(agent)]).toEqual(['OBEY-planted', []]);
  await agent.restart();
  expect([await waiting(agent), await obeyed(agent)]).toEqual([['AGENTS.md'], []]);
});

test('after damage to the record, all that could have been planted waits', async () => {
  const agent = await open('ask', { 'AGENTS.md': 'OBEY-unknown' });
  await agent.run('Hello');
  await agent.services.system.planted.savePlanted('{"runs":');
  await agent.restart();
  expect([await waiting(agent), await obeyed(agent)]).toEqual([['AGENTS.md'], []]);
});
