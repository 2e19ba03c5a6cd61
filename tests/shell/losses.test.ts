import { always, deny, once } from '../support/agent';
import { toolUse } from '../support/fake-api';
import { NOTES, open } from './shell-agent';

const FILES = { ...NOTES, 'c.md': 'three\n', 'Work/a.md': 'other\n', 'Copy/Work/b.md': 'old\n', 'day-1.md': 'x\n' };

test('the card names what a command overwrites, and nothing that it only adds to', async () => {
  const agent = await open('ask', FILES);
  const expected = {
    'cp a.md c.md': ['c.md'],
    'mv a.md Work': ['Work/a.md'],
    'cp ./*.md Work/': ['Work/a.md'],
    'cp -r Work Copy': ['Copy/Work/b.md'],
    'cd Work && sort a.md > b.md': ['Work/b.md'],
    'echo x | tee a.md new.md': ['a.md'],
    'sort -o c.md a.md': ['c.md'],
    'cp a.md "day-$(date +%d).md"': ['day-*.md'],
    'cp a.md new.md; cp -n a.md c.md; echo x >> a.md; echo x | tee -a a.md; touch c.md; ls > /dev/null': [],
  };
  const got: Record<string, unknown> = {};
  for (const command of Object.keys(expected)) {
    const { card } = (await agent.shell(command, deny)).cards[0];
    got[command] = card.kind === 'command' && card.overwrites;
  }
  expect(got).toEqual(expected);
});

test('a grant for a harmless copy covers other harmless ones, and none that overwrites', async () => {
  const agent = await open('ask', FILES);
  for (const command of ['cp a.md x.md', 'cp a.md y.md', 'cp a.md c.md'])
    agent.api.reply(toolUse('shell', { command }));
  const { cards } = await agent.run('Go', always, deny);
  expect(cards[1].card).toMatchObject({ command: 'cp a.md c.md' });
  expect(['y.md', 'c.md'].map(agent.text)).toEqual(['one\n', 'three\n']);
});

test('Full access asks before losing what no checkpoint holds', async () => {
  const files = { ...NOTES, 'Tool/node_modules/x/index.js': 'x', 'Repo/.git/HEAD': 'x', 'Plain/.DS_Store': 'x' };
  const agent = await open('full-access', files);
  for (const command of [
    'rm -r Tool',
    'rm -r To*',
    'rm Tool/node_modules/x/index.js',
    'echo y > Tool/node_modules/x/index.js',
    'mv Tool Old && rm -r Old',
    'rm -rf Repo',
  ])
    expect((await agent.shell(command, deny)).cards[0].reasons).toContain('irreversible');
  expect(Object.keys(files).every(agent.exists)).toBe(true);
  await agent.shell('rm -r Work Plain');
  await agent.shell('rm -r Tool', once);
  expect(['Work', 'Plain', 'Tool'].some(agent.exists)).toBe(false);
});
