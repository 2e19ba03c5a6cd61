import { always, deny, once, openAgent } from '../support/agent';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Mode } from '../../src/core/approval';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';

const LONG = 'A line that the user wrote.\n'.repeat(100);

async function open(mode: Mode, files: Record<string, string>) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  agent.chat.setMode(mode);
  const changes = () => agent.chat.view().turns.at(-1)!.changes;
  const steps = async () => {
    const plan = await agent.services.checkpoints.planUndo(changes().map(({ id }) => id));
    return plan.steps.map(({ action, path, disputed }) => `${disputed ? 'disputed' : action} ${path}`);
  };
  return Object.assign(agent, { changes, steps });
}

describe('replacing a note', () => {
  const path = 'Work/a.md';
  const write = (content = 'New\n') => toolUse('write', { path, content });

  test.each([
    ['never read', []],
    ['read in part', [toolUse('read', { path, limit: 5 })]],
    ['only edited', [toolUse('edit', { path, edits: [{ old_text: 'user', new_text: 'USER', replace_all: true }] })]],
  ])('that was %s asks first, even in Auto-edit', async (_, earlier) => {
    const agent = await open('auto-edit', { [path]: LONG });
    for (const call of [...earlier, write()]) agent.api.reply(call);
    const { cards } = await agent.run('Go', deny);
    expect(cards).toMatchObject([{ reasons: ['unread'], always: undefined, card: { files: [{ unread: true }] } }]);
    expect(agent.text(path)).toHaveLength(LONG.length);
  });

  test('unread asks in spite of a saved rule', async () => {
    const agent = await open('ask', { [path]: LONG });
    await agent.services.settings.update({ editRules: ['Work'] });
    agent.api.reply(write());
    expect((await agent.run('Go', once)).cards).toMatchObject([{ reasons: ['unread'] }]);
  });

  test.each([
    ['that was read', 'auto-edit', LONG, [toolUse('read', { path }), write()], undefined],
    ['while keeping its text', 'auto-edit', LONG, [write(`${LONG}More\n`)], undefined],
    ['that is short and unread', 'auto-edit', 'Old\n', [write()], true],
    ['unread in Full access', 'full-access', LONG, [write()], true],
  ] as const)('%s needs no card, and is marked if unread', async (_, mode, text, calls, unread) => {
    const agent = await open(mode, { [path]: text });
    for (const call of calls) agent.api.reply(call);
    expect((await agent.run('Go')).cards).toEqual([]);
    expect(agent.changes().map((change) => change.unread)).toEqual([unread]);
  });
});

test('"always" saves no rule for the files that were left out', async () => {
  const agent = await open('ask', { 'a.md': '', 'Work/b.md': '', 'Home/c.md': '' });
  agent.api.reply(toolUse('set_properties', { paths: ['a.md', 'Work/b.md', 'Home/c.md'], set: { done: true } }));
  await agent.run('Go', { ...always, leftOut: ['a.md', 'Home/c.md'] });
  expect(agent.services.settings.get().editRules).toEqual(['Work']);
});

test('undo asks about what another program did while a command with known targets ran', async () => {
  const agent = await open('full-access', { 'a.md': 'a\n', 'b.md': 'b\n', 'c.md': 'c\n' });
  const at = (path: string) => join(agent.root, path);
  agent.api.reply(toolUse('shell', { command: 'touch begun.md; sleep 2; echo more >> a.md' }));
  const turn = agent.run('Go');
  await eventually(() => expect(existsSync(at('begun.md'))).toBe(true));
  writeFileSync(at('b.md'), 'from the phone\n');
  renameSync(at('c.md'), at('d.md'));
  await turn;
  expect(await agent.steps()).toEqual(['restore a.md', 'disputed b.md', 'delete begun.md', 'disputed d.md']);
});

test.each([
  "sed -i.bak 's/a/b/' a.md Work/*.md",
  'mkdir -p New/Deep && cp -a Work New/Deep/ && mv a.md Work',
  'cp -p Work/b.md .',
  'mv Work/* .',
  'rm -r Work',
  "find . -name '*.md' -exec sed -i 's/a/b/' {} +",
  'for f in Work/*.md; do mv "$f" "${f%.md}.txt"; done',
  'sort a.md | tee sorted.md > Work/copy.md',
  'gzip a.md',
  'tar cf all.tar Work && rm -r Work && tar xf all.tar',
  'ln -s a.md link.md && chmod 600 a.md',
  'bash -c "echo x > $(echo made).md"',
])('undo asks nothing about %s', async (command) => {
  const agent = await open('full-access', { 'a.md': 'a\n', 'Work/b.md': 'a b\n' });
  agent.api.reply(toolUse('shell', { command }));
  await agent.run('Go', once);
  const steps = await agent.steps();
  expect(steps.length).toBeGreaterThan(0);
  expect(steps.filter((step) => /^(disputed|conflict)/.test(step))).toEqual([]);
});
