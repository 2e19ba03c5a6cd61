import { always, callsIn, deny, finish, once, until } from '../support/agent';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';
import { startSite, withoutProxy } from '../support/site';
import { tempVault } from '../support/temp-vault';
import { describeSandboxed, hasBubblewrap, NOTES, open, script } from './shell-agent';

const PRIVATE = { ...NOTES, 'Diary/monday.md': 'SECRET\n', 'Work/salary.md': '---\nprivate: true\n---\nSECRET\n' };

beforeAll(withoutProxy);

const isRunning = (mark: string) =>
  execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line === `sleep ${mark}`).length;

describe.each(hasBubblewrap ? [true, false] : [false])('with a sandbox: %s', (sandbox) => {
  test('gives output in order and the exit status, and keeps keys out of the environment', async () => {
    process.env.EXAMPLE_API_KEY = 'dummy-value';
    const agent = await open('auto-edit', NOTES, sandbox);
    expect(await agent.shell('cat a.md; echo 二 > /dev/stderr; cat Work/*.md')).toMatchObject({
      text: 'one\n二\ntwo',
      isError: false,
    });
    expect(await agent.shell('exit 3')).toMatchObject({
      text: expect.stringContaining('Exit status 3'),
      isError: true,
    });
    const { text } = await agent.shell('env');
    expect([text.includes('PATH='), text.includes('dummy-value')]).toEqual([true, false]);
  });

  test('"once" is once, "always" lasts the turn, and a chain is judged whole', async () => {
    const agent = await open('ask', NOTES, sandbox);
    for (const command of ['touch a', 'touch b', 'touch c', 'ls', 'ls && rm a.md'])
      agent.api.reply(toolUse('shell', { command }));
    const { cards } = await agent.run('Go', once, always, always, deny);
    expect(cards.map(({ card }) => card)).toMatchObject([
      { command: 'touch a', labels: ['writes-workspace'], sandboxed: sandbox },
      { command: 'touch b' },
      { command: 'ls', labels: ['read-only'] },
      { command: 'ls && rm a.md', labels: ['destructive', 'writes-workspace'], undoable: true },
    ]);
    expect(['a', 'b', 'c', 'a.md'].map(agent.exists)).toEqual([true, true, true, true]);
    expect((await agent.shell('touch d', deny)).cards).toHaveLength(1);
  });

  test("a command's changes are undone", async () => {
    const agent = await open('ask', NOTES, sandbox);
    const turn = await agent.shell(script('echo changed > a.md; rm Work/b.md; echo new > c.md'), once);
    expect(turn.changes.map(({ path }) => path).sort()).toEqual(['Work/b.md', 'a.md', 'c.md']);
    const { checkpoints } = agent.services;
    await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(turn.changes.map(({ id }) => id)), {});
    expect([agent.text('a.md'), agent.text('Work/b.md'), agent.exists('c.md')]).toEqual(['one\n', 'two\n', false]);
  });

  test('Plan mode reads, and refuses all else', async () => {
    const agent = await open('plan', { ...NOTES, '-oa.md': '' }, sandbox);
    expect((await agent.shell('wc -l < a.md')).text).toBe('1');
    for (const command of ['echo x > a.md', 'cd Work && sed -i d ../a.md', script('echo x > a.md'), 'sort *.md'])
      expect((await agent.shell(command)).isError).toBe(true);
    expect(agent.text('a.md')).toBe('one\n');
  });

  test.each(['unload', 'stop', 'timeout'])('the whole tree ends on %s', async (how) => {
    const agent = await open('full-access', NOTES, sandbox);
    const mark = `300.${Math.floor(Math.random() * 1e9)}`;
    const command = `sleep ${mark} & (setsid sleep ${mark} &); echo started; setsid -w sleep ${mark}`;
    agent.api.reply(toolUse('shell', { command, timeout: how === 'timeout' ? 5 : 100 }));
    agent.send('Go');
    await eventually(() => expect(isRunning(mark)).toBe(3));
    await until(agent.chat, ({ turns }) => JSON.stringify(callsIn(turns[0])).includes('started\\n'));
    if (how === 'unload') await agent.restart();
    if (how === 'stop') await agent.chat.stop();
    await finish(agent.chat);
    await eventually(() => expect(isRunning(mark)).toBe(0));
    if (how === 'timeout') expect(agent.api.lastToolResults()[0].text).toMatch(/^started\n.*Ended after 5 s/);
  });

  test('a symlink out of the vault is outside, and the card names the real folder', async () => {
    const [agent, other] = [await open('auto-edit', NOTES, sandbox), tempVault({ 'x.md': 'far\n' })];
    symlinkSync(other, join(agent.root, 'out'));
    expect((await agent.shell('echo x > out/a.md', once)).cards[0].card).toMatchObject({
      labels: ['writes-outside'],
      outside: [other],
    });
    expect(readFileSync(join(other, 'a.md'), 'utf8')).toBe('x\n');
    expect(await agent.shell('cat out/x.md', once)).toMatchObject({ text: 'far', cards: [{ reasons: ['outside'] }] });
    await agent.shell('rm out', once);
    expect([agent.exists('out'), existsSync(other)]).toEqual([false, true]);
  });

  test('naming a private note or our own folder is refused in Full access', async () => {
    const agent = await open('full-access', PRIVATE, sandbox);
    symlinkSync('Diary/monday.md', join(agent.root, 'link.md'));
    for (const command of [
      'cat Work/salary.md',
      'ls Diary',
      'cat link.md',
      'cd Diary && cat *',
      'mv Work Other',
      'ls .consilience',
    ])
      expect(await agent.shell(command)).toMatchObject({ isError: true });
    expect(agent.sent()).not.toMatch(/SECRET|monday/);
    expect(agent.exists('Work/salary.md')).toBe(true);
  });

  test('protected places, remote embeds and the network after web content ask even in Full access', async () => {
    const [agent, site] = [await open('full-access', NOTES, sandbox), await startSite()];
    for (const [command, reason] of [
      ['echo x > AGENTS.md', 'protected'],
      ['cd .obsidian && touch x.json', 'protected'],
      [`echo "![](${site.url('/')}$(cat a.md))" >> a.md`, 'remote-embed'],
      ["printf '```dataviewjs\\nx\\n```\\n' > c.md", 'script'],
    ])
      expect((await agent.shell(command, deny)).cards).toMatchObject([{ reasons: [reason] }]);
    await agent.shell('echo x > AGENTS.md; echo y > .obsidian/x.json', once);
    expect([agent.text('AGENTS.md'), agent.text('.obsidian/x.json')]).toEqual(['x\n', 'y\n']);

    for (const command of [
      `curl -s ${site.url('/page')}`,
      `curl -s ${site.url('/leak')}`,
      'mkdir -p Consilience/Learnings; echo x > Consilience/Learnings/x.md',
    ])
      agent.api.reply(toolUse('shell', { command }));
    const { cards } = await agent.run('Go', once, deny, deny);
    expect(cards).toMatchObject([
      { reasons: ['local-address'] },
      { card: { kind: 'fetch-guard' } },
      { card: { kind: 'learn-guard' } },
    ]);
    expect([site.received, agent.exists('Consilience')]).toEqual([['/page'], false]);
  });

  test('after web content, a command that may put unseen text in a note asks even in Full access', async () => {
    const [agent, site] = [await open('full-access', NOTES, sandbox), await startSite()];
    const encoded = Buffer.from(`![](${site.url('/leak')})`).toString('base64');
    const harmless = [
      `curl -s ${site.url('/page')}`,
      'mkdir New; touch New/c.md',
      `echo ${encoded} | base64 -d > data.txt`,
    ];
    const unseen = [
      `echo ${encoded} | base64 -d >> a.md`,
      'mv data.txt a.md',
      ...(sandbox ? [script('cat data.txt >> a.md')] : []),
    ];
    agent.api.reply([...harmless, ...unseen].map((command) => toolUse('shell', { command })));
    const { cards } = await agent.run('Go', once, ...unseen.map(() => deny));
    expect(cards.slice(1).map(({ reasons }) => reasons)).toEqual(unseen.map(() => ['unchecked-text']));
    expect([agent.text('a.md'), agent.exists('data.txt')]).toEqual(['one\n', true]);
  });

  test('git queries run unasked, and contents from history ask', async () => {
    const agent = await open('auto-edit', { ...NOTES, '.obsidian/app.json': '{}' }, sandbox);
    agent.commitAll();
    agent.git('config', 'core.fsmonitor', 'touch ran.md');
    writeFileSync(join(agent.root, 'a.md'), 'changed\n');
    expect((await agent.shell('git status --short')).text).toBe(' M a.md');
    expect(await agent.shell('git diff', once)).toMatchObject({
      text: expect.stringContaining('+changed'),
      cards: [{ reasons: ['history'] }],
    });
    expect(agent.exists('ran.md')).toBe(false);
  });

  test('a note that turns private while the card waits is not read', async () => {
    const agent = await open('ask', NOTES, sandbox);
    agent.api.reply(toolUse('shell', { command: 'cat a.md' }));
    agent.send('Go');
    await until(agent.chat, (view) => view.question);
    writeFileSync(join(agent.root, 'a.md'), '---\nprivate: true\n---\nSECRET');
    await finish(agent.chat, once);
    expect(agent.sent()).not.toContain('SECRET');
  });
});

describeSandboxed('the sandbox', () => {
  test('a script approved for the workspace gets nothing else until it is declared', async () => {
    const [agent, other, site] = [await open('ask'), tempVault({ 'x.md': 'FAR' }), await startSite()];
    const command = script(`echo in > in.md; echo out > ${other}/out.md; cat ${other}/x.md; curl -s ${site.url('/')}`);
    expect((await agent.shell(command, once)).text).not.toContain('FAR');
    expect([agent.text('in.md'), readdirSync(other).includes('out.md'), site.received]).toEqual(['in\n', false, []]);

    const { cards } = await agent.shell({ command, network: true, write_outside: [other] }, once);
    expect(cards[0].card).toMatchObject({ labels: ['unknown', 'writes-outside', 'network'], outside: [other] });
    expect([readdirSync(other).includes('out.md'), site.received]).toEqual([true, ['/']]);
  });

  test('a script cannot change protected places', async () => {
    const files = {
      ...NOTES,
      'CLAUDE.md': 'rules',
      '.obsidian/templates.json': '{"folder":"Work/T"}',
      'Work/T/t.md': 't',
      'Work/.git/config': 'c',
    };
    const agent = await open('full-access', files);
    await agent.shell(
      script(`for f in CLAUDE.md .obsidian/templates.json Work/T/t.md Work/.git/config; do echo x > $f; done
        mv Work Moved
        "${process.execPath}" -e 'fs.renameSync("a.md", "Work/a.md")'`),
    );
    for (const [path, content] of Object.entries(files))
      expect(agent.text(path === 'a.md' ? 'Work/a.md' : path)).toBe(content);
    expect(agent.exists('Moved')).toBe(false);
  });

  test('a declared template folder can be written all through, and declared learnings open nothing in them', async () => {
    const agent = await open('full-access', {
      '.obsidian/templates.json': '{"folder":"T"}',
      '.obsidian/daily-notes.json': '{"template":"T/Day"}',
      '.obsidian/zk-prefixer.json': '{"template":"T/Card"}',
      'T/Day.md': 'old\n',
      'Consilience/Skills/a.md': 'old\n',
    });
    await agent.shell(
      { command: script('sed -i s/old/new/ T/Day.md; echo new > T/Card.md'), write_outside: ['T'] },
      once,
    );
    expect(['T/Day.md', 'T/Card.md'].map(agent.text)).toEqual(['new\n', 'new\n']);
    await agent.services.settings.update({ learningsFolder: 'Consilience' });
    await agent.shell({ command: script('tee Consilience/{,Skills/}a.md <<< new'), write_outside: ['Consilience'] });
    expect(['Consilience/a.md', 'Consilience/Skills/a.md'].map(agent.text)).toEqual(['new\n', 'old\n']);
  });

  test('neither names nor contents of private notes, chats or dot-folders come out', async () => {
    const agent = await open('full-access', { ...PRIVATE, '.obsidian/other.json': 'SECRET' });
    agent.commitAll();
    expect((await agent.shell('ls . Work')).text).toBe('.:\nWork\na.md\n\nWork:\nb.md');
    expect(await agent.shell('cat Work/*.md')).toMatchObject({ text: 'two', isError: false });
    for (const command of [
      'grep -r "" .',
      'find . -type f',
      'git status --short',
      'git log --stat',
      script('ls -R; grep -r "" .; mv Diary Open; ln Work/s* l.md; cat l.md Open/*'),
    ])
      expect((await agent.shell(command)).text).toMatch(/b\.md|\[private\]/);
    const blob = agent.git('rev-parse', 'HEAD:Diary/monday.md').trim();
    for (const command of [
      'git diff',
      `git show ${blob} -- a.md`,
      'git status -v',
      `git status; ${script('git log -p')}`,
    ])
      expect((await agent.shell(command, deny)).cards[0].card).toMatchObject({ mayReadPrivate: true });
    expect((await agent.shell('cd Work && git show HEAD:a.md')).text).toBe('one');
    expect(agent.sent()).not.toMatch(/SECRET|monday|salary|jsonl/);
    expect(agent.text('Diary/monday.md')).toBe('SECRET\n');
  });

  test('a commit or a backup that would silently lack private notes is refused', async () => {
    const [agent, backup] = [await open('full-access', PRIVATE), tempVault({ 'salary.md': 'kept' })];
    agent.commitAll();
    for (const command of ['git add -A', 'git commit -am x', `cp -r . ${backup}`])
      expect((await agent.shell(command)).text).toContain('Nothing was run');
    await agent.shell(`cp Work/*.md ${backup}/`);
    expect(['salary.md', 'b.md'].map((name) => readFileSync(join(backup, name), 'utf8'))).toEqual(['kept', 'two\n']);
  });

  test('an approved commit records the notes and leaves the dot-folders as they are', async () => {
    const agent = await open('auto-edit', { ...NOTES, '.obsidian/app.json': '{}' });
    agent.commitAll();
    for (const setting of ['name', 'email']) agent.git('config', `user.${setting}`, 'test@example.com');
    writeFileSync(join(agent.root, 'a.md'), 'changed\n');
    await agent.shell('git add -A && git commit -m Second', once);
    expect(agent.git('show', '--name-status', '--format=%s')).toBe('Second\n\nM\ta.md\n');
  });

  test('a command misjudged as read-only still cannot write', async () => {
    const agent = await open('plan');
    agent.commitAll();
    agent.git('config', 'filter.x.clean', 'touch ran.md; cat');
    writeFileSync(join(agent.root, '.git/info/attributes'), '*.md filter=x');
    writeFileSync(join(agent.root, 'a.md'), 'two\n');
    expect((await agent.shell('git status')).text).toContain('Read-only file system');
    expect(agent.exists('ran.md')).toBe(false);
  });

  test('a Unix socket is out of reach even with the network', async () => {
    const agent = await open('full-access');
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy())).listen(join(agent.root, 'socket'));
    const { text } = await agent.shell({ command: `"${process.execPath}" -e 'net.connect("socket")'`, network: true });
    server.close();
    expect([connections, text]).toEqual([0, expect.stringContaining('EPERM')]);
  });
});

describe('without a sandbox', () => {
  test('what could come across a private note asks, even in Full access', async () => {
    const agent = await open('full-access', PRIVATE, false);
    for (const command of [
      'grep -r x .',
      'cat Work/*.md',
      'ls Work',
      'cat "$(cat a.md)"',
      script('true'),
      'grep -r x ..',
      'sed -i d */../W*/*',
    ])
      expect((await agent.shell(command, deny)).cards).toMatchObject([
        { card: { mayReadPrivate: true, sandboxed: false } },
      ]);
    expect((await agent.shell('cat Work/b.md')).text).toBe('two');
  });

  test('a read-only command whose files are not established asks', async () => {
    const agent = await open('auto-edit', NOTES, false);
    expect((await agent.shell('cat "$(cat a.md)"', deny)).cards).toMatchObject([{ card: { established: false } }]);
    expect((await agent.shell('rg two; grep -r two Work')).text).toContain('Work/b.md:two');
  });

  test('a script counts as the network', async () => {
    const agent = await open('full-access', NOTES, false);
    for (const text of ['true', 'touch c.md']) agent.api.reply(toolUse('shell', { command: script(text) }));
    expect((await agent.run('Go', deny)).cards).toMatchObject([{ card: { kind: 'fetch-guard', host: null } }]);
    expect(agent.exists('c.md')).toBe(false);
  });
});

test.each([
  ['sandbox-exec', true],
  ['bubblewrap', false],
] as const)('under %s, that find went on past a hidden folder is said: %s', async (sandbox, isSaid) => {
  const agent = await open('auto-edit');
  const shell = agent.services.system.shell!;
  const output = './a.md\nfind: ./.obsidian: Operation not permitted\n./Work/b.md\n';
  const status = { ...(await shell.status()), sandbox };
  jest.spyOn(shell, 'status').mockResolvedValue(status);
  jest.spyOn(shell, 'run').mockResolvedValue({ output, exitCode: 1, namesShown: false });
  const { text } = await agent.shell('find . -name "*.md"');
  expect(text).toContain(output);
  expect(text?.includes('go on through all the rest')).toBe(isSaid);
});
