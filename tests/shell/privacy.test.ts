import { deny, finish, once, until } from '../support/agent';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';
import { tempVault } from '../support/temp-vault';
import { describeSandboxed, hasBubblewrap, NOTES, open, script } from './shell-agent';

const MARKED = '---\nprivate: true\n---\nSECRET\n';

describeSandboxed('while a script runs', () => {
  test.each(['replaces', 'adds'])('sync %s a private note, and the output is held back', async (how) => {
    const agent = await open('full-access', { ...NOTES, ...(how === 'replaces' && { 'health.md': MARKED }) });
    const { text } = await agent.during(['', 'cat *.md'], () => {
      agent.put('sync.tmp', MARKED);
      renameSync(join(agent.root, 'sync.tmp'), join(agent.root, 'health.md'));
    });
    expect(text).toContain('held back');
    expect((await agent.shell(script('cat *.md'))).text).toContain('one');
    expect(agent.sent()).not.toMatch(/SECRET|health/);
  });

  test('so it is when a note that it could read is moved into a private folder', async () => {
    const agent = await open('full-access', { ...NOTES, 'health.md': 'SECRET', 'Diary/a.md': 'x' });
    const { text } = await agent.during(['cat *.md', ''], () =>
      renameSync(join(agent.root, 'health.md'), join(agent.root, 'Diary/health.md')),
    );
    expect([text.includes('held back'), agent.sent().includes('SECRET')]).toEqual([true, false]);
  });

  test('so it is when a private note comes and goes', async () => {
    const agent = await open('full-access');
    const read = 'touch started; until cat health.md; do sleep 0.05; done; touch read';
    const { text } = await agent.during([read, ''], async () => {
      agent.put('health.md', MARKED);
      await eventually(() => expect(agent.exists('read')).toBe(true));
      await agent.services.vault.privateOnDisk();
      rmSync(join(agent.root, 'health.md'));
    });
    expect([text.includes('held back'), agent.sent().includes('SECRET')]).toEqual([true, false]);
  });

  test('so it is when a dot-folder comes with a copy of one', async () => {
    const agent = await open('full-access');
    const { text } = await agent.during(['', 'grep -r "" .'], () => agent.put('.stversions/Diary/a~1.md', 'SECRET'));
    expect([text.includes('held back'), agent.sent().includes('SECRET')]).toEqual([true, false]);
  });

  test('a file that it may have put such a note into is held back too, in whatever form', async () => {
    const agent = await open('full-access');
    await agent.during(['', 'cat a.md health.md | base64 > all.txt'], () => agent.put('health.md', MARKED));
    expect(agent.services.settings.get().heldBack).toEqual(['all.txt']);
    expect((await agent.call('read', { path: 'all.txt' })).isError).toBe(true);
  });

  test('the title of a private note reaches the model neither in output nor through a listing in a file', async () => {
    const agent = await open('full-access', { ...NOTES, 'health.md': MARKED });
    expect((await agent.shell(script('ls *.md | sed "s/.md//; s/^/- /"'))).text).toMatch(/^- a\n- \[private\]/);
    await agent.shell('ls > index.md; cp a.md copy.md');
    expect(agent.services.settings.get().heldBack).toEqual(['index.md']);
    await agent.call('grep', { pattern: 'md' });
    expect(agent.sent()).not.toContain('health');
  });

  test('nor through a listing that is not plain text', async () => {
    const agent = await open('full-access', { ...NOTES, 'health.md': MARKED });
    await agent.shell(
      'ls | iconv -t UTF-16 > wide.txt; find . -name "*.md" -print0 > parted.txt; printf "a\\0" > b.bin',
    );
    expect(agent.services.settings.get().heldBack.toSorted()).toEqual(['parted.txt', 'wide.txt']);
  });

  test('nor does a name that is escaped, as JSON, Python, ls and addresses do', async () => {
    const agent = await open('ask', { ...NOTES, '健康 記録.md': MARKED });
    const print =
      'for (const n of fs.readdirSync(".")) console.log(encodeURIComponent(n), escape(n).replaceAll("%u", "\\\\u"))';
    const { text, cards } = await agent.shell(`LC_ALL=C ls --quoting-style=c; node -e '${print}'`, once);
    expect(text.match(/\[private\]/g)!.length).toBeGreaterThanOrEqual(3);
    expect(text).not.toMatch(/%E5|\\345|5065|健康/i);
    expect(cards).toMatchObject([{ card: { seesPrivateNames: true } }]);
  });

  test('a change that stays hidden holds nothing back', async () => {
    const agent = await open('full-access', { ...NOTES, 'health.md': MARKED, 'Diary/a.md': 'SECRET' });
    const { text } = await agent.during(['', 'cat a.md Diary/* health.md'], () => {
      agent.put('health.md', `${MARKED}more`);
      agent.put('Diary/new.md', 'SECRET');
    });
    expect([text.includes('one'), text.includes('SECRET')]).toEqual([true, false]);
  });
});

describe.each(hasBubblewrap ? [true, false] : [false])('with a sandbox: %s', (sandbox) => {
  test('a backup outside the vault gives up no private note', async () => {
    const agent = await open('full-access', { ...NOTES, 'Diary/a.md': 'SECRET' }, sandbox);
    const backup = tempVault({ 'old/a.md': 'ordinary', 'old/Diary/a.md': 'SECRET', 'old/health.md': MARKED });
    const { text } = await agent.shell(`grep -r "" ${backup}`);
    expect(text).toContain(sandbox ? 'ordinary' : 'Nothing was run');
    expect((await agent.call('read', { path: `${backup}/old/Diary/a.md` })).isError).toBe(true);
    expect(agent.sent()).not.toMatch(/SECRET|health/);
  });

  test('private copies in a dot-folder are hidden, or the card says that they may be read', async () => {
    const copies = {
      '.stversions/Health~1.md': MARKED,
      '.stversions/Work/b~1.md': 'older\n',
      '.Health.md': MARKED,
      '.stversions/Diary/a~20260101.md': 'SECRET',
    };
    const agent = await open('full-access', { ...NOTES, ...copies }, sandbox);
    for (const input of [
      'grep -r "" .stversions',
      { command: script('cat .H* .stv*/* .stv*/*/*'), read_outside: ['.stversions'] },
    ]) {
      if (sandbox) expect((await agent.shell(input)).text).toContain('older');
      else expect((await agent.shell(input, deny)).cards[0].card).toMatchObject({ mayReadPrivate: true });
    }
    expect(agent.sent()).not.toMatch(/SECRET|Health/);
  });

  test.each([
    ['deleted', (git: (...args: string[]) => string, root: string) => rmSync(join(root, 'health.md'))],
    ['deleted in a commit', (git) => [git('rm', '-q', 'health.md'), git('commit', '-qm', 'Drop health.md')]],
  ] as [string, (git: (...args: string[]) => string, root: string) => unknown][])(
    'the history of a private note that was %s asks, and its name is not shown',
    async (_, remove) => {
      const agent = await open('full-access', { ...NOTES, 'health.md': MARKED }, sandbox);
      agent.commitAll();
      remove(agent.git, agent.root);
      for (const command of ['git diff', 'git log -p', 'git log --name-only | tr a-z A-Z'])
        expect((await agent.shell(command, deny)).cards[0].card).toMatchObject({ mayReadPrivate: true });
      expect((await agent.shell('git status --short; git log --stat | head -50')).text).toContain('[private]');
      expect((await agent.shell('git show HEAD:a.md')).text).toBe('one');
      expect(agent.sent()).not.toMatch(/SECRET|health/);
    },
  );

  test('so does the history of a note from before it was moved into a private folder', async () => {
    const agent = await open('full-access', { ...NOTES, 'health.md': 'SECRET\n', 'Diary/x.md': 'x' }, sandbox);
    agent.commitAll();
    agent.git('mv', 'health.md', 'Diary/moved.md');
    agent.git('commit', '-qm', 'Move');
    expect((await agent.shell('git show HEAD~1:health.md', deny)).cards[0].card).toMatchObject({
      mayReadPrivate: true,
    });
  });

  test("no private name comes out of Obsidian's or a plugin's files", async () => {
    const tabs = [
      { file: 'Diary/月曜.md', title: '月曜' },
      { file: 'Work/health.md', title: 'health' },
      { file: 'a.md' },
    ];
    const agent = await open(
      'full-access',
      {
        ...NOTES,
        'Diary/月曜.md': 'SECRET',
        'Work/health.md': MARKED,
        '.obsidian/bookmarks.json': JSON.stringify({ items: tabs }, null, 2),
        '.obsidian/plugins/index/data.json': JSON.stringify([{ path: 'Work/health.md', text: 'SECRET' }]),
        '.obsidian/plugins/index/notes.db': 'SQLite format 3\0\x05AWork/health.mdSECRET\0',
        '.obsidian/plugins/other/data.json': '{"size":12}',
      },
      sandbox,
    );
    expect((await agent.call('read', { path: '.obsidian/bookmarks.json' })).text).toContain('"a.md"');
    expect((await agent.shell('cat .obsidian/bookmarks.json')).text).toContain('"a.md"');
    expect((await agent.call('read', { path: '.obsidian/plugins/index/data.json' })).isError).toBe(true);
    for (const command of [
      'cat .obsidian/plugins/index/data.json',
      'cat .obsidian/plugins/index/notes.db',
      'cp .obsidian/bookmarks.json b.txt',
      'base64 .obsidian/bookmarks.json',
    ])
      expect((await agent.shell(command, deny)).cards[0].card).toMatchObject({ mayReadPrivate: true });
    expect((await agent.shell('base64 .obsidian/plugins/other/data.json')).isError).toBe(false);
    await agent.shell('grep -r title .obsidian', once);
    expect(agent.sent()).not.toMatch(/SECRET|health|月曜|Diary/);
  });
});

test('output that waits behind a card is withheld when a note is moved into a private folder', async () => {
  const agent = await open('ask', { 'health.md': 'SECRET', 'Diary/a.md': 'x' });
  agent.api.reply(toolUse('shell', { command: 'cat health.md' }), toolUse('write', { path: 'b.md', content: 'b' }));
  agent.send('Go');
  agent.chat.answer((await until(agent.chat, ({ question }) => question)).question!.id, once);
  await until(agent.chat, ({ question }) => question && question.card.kind !== 'command');
  renameSync(join(agent.root, 'health.md'), join(agent.root, 'Diary/health.md'));
  await finish(agent.chat, once);
  expect([agent.sent().includes('withheld'), agent.sent().includes('SECRET')]).toEqual([true, false]);
});

test('a deleted private note stays out of what Obsidian, a plugin and git still hold', async () => {
  const agent = await open('full-access', {
    ...NOTES,
    'health.md': 'SECRET',
    'Diary/monday.md': 'SECRET',
    '.gitignore': 'Diary\n.obsidian\n',
    '.obsidian/bookmarks.json': '["health.md", "Diary/monday.md", "a.md"]',
    '.obsidian/plugins/index/data.json': '{"health.md": "SECRET"}',
  });
  agent.commitAll();
  agent.put('health.md', MARKED);
  await agent.run('Hello');
  await agent.services.vault.privateOnDisk();
  await agent.restart(() => ['health.md', 'Diary/monday.md'].forEach((path) => rmSync(join(agent.root, path))));
  agent.chat.setMode('full-access');
  expect((await agent.call('read', { path: '.obsidian/bookmarks.json' })).text).toContain('"a.md"');
  expect((await agent.shell('cat .obsidian/bookmarks.json')).text).toContain('"a.md"');
  expect((await agent.call('read', { path: '.obsidian/plugins/index/data.json' })).isError).toBe(true);
  for (const command of ['cat .obsidian/plugins/index/data.json', 'git diff'])
    expect((await agent.shell(command, deny)).cards[0].card).toMatchObject({ mayReadPrivate: true });
  expect(agent.sent()).not.toMatch(/SECRET|health|monday/);
});
