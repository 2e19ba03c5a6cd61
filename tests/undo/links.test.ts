import { chmodSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { Change } from '../../src/diff/changes';
import type { Choice } from '../../src/undo/checkpoints';
import { openAgent } from '../support/agent';
import { toolUse } from '../support/fake-api';

const canvas = (...nodes: object[]) =>
  JSON.stringify({
    nodes: nodes.map((node, at) => ({
      id: `n${at}`,
      type: 'file',
      x: at * 500,
      y: 0,
      width: 400,
      height: 400,
      ...node,
    })),
  });

async function open(files: Record<string, string>) {
  const agent = await openAgent(files);
  for (const path of Object.keys(files)) utimesSync(join(agent.root, path), new Date(2020, 0), new Date(2020, 0));
  agent.chat.setMode('auto-edit');
  agent.api.always(() => 'Done.');
  const { checkpoints } = agent.services;
  const idsOf = (changes: Change[]) => changes.map(({ id }) => id);
  const run = async (ids: string[], choice?: Choice) => {
    const plan = await checkpoints.planUndo(ids);
    const choices = choice ? Object.fromEntries(plan.steps.map(({ path }) => [path, choice])) : {};
    expect(await agent.chat.undo(plan, choices)).toEqual({ kind: 'done', restored: expect.any(Array) });
    return plan.links;
  };
  return Object.assign(agent, {
    async call(tool: string, input: object) {
      agent.api.reply(toolUse(tool, input));
      return (await agent.run('Go')).changes;
    },
    undo: (changes: Change[]) => run(idsOf(changes)),
    redo: async (changes: Change[], choice?: Choice) => run(await checkpoints.toRedo(idsOf(changes)), choice),
    texts: (...paths: string[]) => paths.map(agent.text),
  });
}

const only = (changes: Change[], path: string) => changes.filter((change) => change.path === path);

test('reverting one of several moves mends the links to it and in it, and the rest still goes back byte for byte', async () => {
  const files = {
    'in/A.md': '[b](./B.md)\n',
    'in/B.md': '[a](./A.md)\n',
    'Index.md': '---\nup: "[[A]]"\n---\n[[A#Top|a]] and [[B]]\n`[[A2]]`\n',
    'Map.canvas': canvas({ file: 'in/A.md' }, { file: 'in/B.md' }),
  };
  const agent = await open(files);
  const changes = await agent.call('move', {
    moves: [
      { from: 'in/A.md', to: 'out/A2.md' },
      { from: 'in/B.md', to: 'out/B2.md' },
    ],
  });
  const movedPaths = ['out/A2.md', 'out/B2.md', 'Index.md', 'Map.canvas'];
  const moved = agent.texts(...movedPaths);

  expect((await agent.undo(only(changes, 'out/A2.md'))).updated.sort()).toEqual([
    'Index.md',
    'Map.canvas',
    'out/B2.md',
  ]);
  expect(agent.texts('in/A.md', 'out/B2.md', 'Index.md', 'Map.canvas')).toEqual([
    '[b](../out/B2.md)\n',
    '[a](../in/A.md)\n',
    '---\nup: "[[A]]"\n---\n[[A#Top|a]] and [[B2]]\n`[[A2]]`\n',
    canvas({ file: 'in/A.md' }, { file: 'out/B2.md' }),
  ]);
  await agent.redo(only(changes, 'out/A2.md'));
  expect(agent.texts(...movedPaths)).toEqual(moved);
  await agent.undo(changes);
  expect(agent.texts(...Object.keys(files))).toEqual(Object.values(files));

  await agent.redo(changes);
  await agent.undo(only(changes, 'out/A2.md'));
  await agent.undo(changes.filter(({ path }) => path !== 'out/A2.md'));
  expect(agent.texts('in/B.md', 'Index.md', 'Map.canvas')).toEqual(Object.values(files).slice(1));
  expect(agent.services.vault.links.resolve(/\((.*)\)/.exec(agent.text('in/A.md'))[1], 'in/A.md')).toBe('in/B.md');
});

test('links written after a move follow its undo and its redo, in private notes too', async () => {
  const agent = await open({ 'Old.md': 'text\n', 'Index.md': '[[Old]]\n\nend\n', 'Wish.md': '[[New]]\n' });
  const changes = await agent.call('move', { from: 'Old.md', to: 'New.md' });
  const { vault } = agent.app;
  await vault.create('Secret.md', '---\nprivate: true\n---\n[[New]]\n');
  await vault.create('Map.canvas', canvas({ file: 'New.md' }));
  await vault.modify(vault.getFileByPath('Index.md'), '[[New]]\n\nend\n![[New]]\n');
  const linking = (name: string) => [
    `---\nprivate: true\n---\n[[${name}]]\n`,
    canvas({ file: `${name}.md` }),
    `[[${name}]]\n\nend\n![[${name}]]\n`,
    // It led nowhere before the move, so it is not the undo's to change.
    '[[New]]\n',
  ];
  const texts = () => agent.texts('Secret.md', 'Map.canvas', 'Index.md', 'Wish.md');
  await agent.undo(changes);
  expect(texts()).toEqual(linking('Old'));
  await agent.redo(changes);
  expect(texts()).toEqual(linking('New'));
  await agent.run('Next');
  expect(agent.sent()).not.toContain('Secret');
});

test('a rewrite is not taken back without its move, nor reapplied without it', async () => {
  const agent = await open({ 'Old.md': 'text\n', 'Index.md': '[[Old]]\n' });
  const changes = await agent.call('move', { from: 'Old.md', to: 'New.md' });
  const undone = () => agent.chat.view().turns[0].changes.map(({ undoneBy }) => undoneBy !== undefined);
  expect((await agent.undo(only(changes, 'Index.md'))).kept).toEqual(['Index.md']);
  expect([agent.text('Index.md'), undone()]).toEqual(['[[New]]\n', [false, false]]);
  await agent.undo(only(changes, 'New.md'));
  expect([agent.text('Index.md'), undone()]).toEqual(['[[Old]]\n', [true, true]]);

  await agent.app.vault.create('New.md', 'another note\n');
  await agent.redo(changes, 'keep');
  expect([agent.texts('Index.md', 'Old.md'), undone()]).toEqual([
    ['[[Old]]\n', 'text\n'],
    [true, true],
  ]);
});

test('text that comes back links to where its target is now', async () => {
  const agent = await open({ 'Old.md': 'text\n', 'Index.md': 'one\nSee [[Old]]\n' });
  const cut = await agent.call('edit', { path: 'Index.md', edits: [{ old_text: 'See [[Old]]\n', new_text: '' }] });
  await agent.call('move', { from: 'Old.md', to: 'New.md' });
  await agent.undo(cut);
  expect(agent.text('Index.md')).toBe('one\nSee [[New]]\n');
});

test('newer links follow a heading whose renaming is undone, and a read-only note is reported', async () => {
  const agent = await open({ 'Guide.md': '## Setup\ntext\n' });
  const changes = await agent.call('edit', { path: 'Guide.md', edits: [{ old_text: 'Setup', new_text: 'First run' }] });
  const { vault } = agent.app;
  await vault.create('Later.md', '[[Guide#First run|x]] [y](Guide.md#First%20run)\n');
  await vault.create('Map.canvas', canvas({ subpath: '#First run', file: 'Guide.md' }));
  await vault.create('Locked.md', '[[Guide#First run]]\n');
  chmodSync(join(agent.root, 'Locked.md'), 0o444);
  expect((await agent.undo(changes)).broken).toEqual(['Locked.md']);
  expect(agent.texts('Later.md', 'Map.canvas', 'Locked.md')).toEqual([
    '[[Guide#Setup|x]] [y](Guide.md#Setup)\n',
    canvas({ subpath: '#Setup', file: 'Guide.md' }),
    '[[Guide#First run]]\n',
  ]);
});

test('a rewrite is not taken back once the user has moved its target further', async () => {
  const agent = await open({ 'Work/Old.md': 'text\n', 'Index.md': '[[Old]]\n' });
  const changes = await agent.call('move', { from: 'Work/Old.md', to: 'Work/New.md' });
  const { vault } = agent.app;
  await vault.rename(vault.getFolderByPath('Work'), 'Job');
  expect((await agent.undo(only(changes, 'Index.md'))).kept).toEqual(['Index.md']);
  expect(agent.text('Index.md')).toBe('[[New]]\n');
});

test('restored text links to a note that the user renamed between two of its moves', async () => {
  const agent = await open({ 'A.md': 'text\n', 'Index.md': 'one\nSee [[A]]\n' });
  const cut = await agent.call('edit', { path: 'Index.md', edits: [{ old_text: 'See [[A]]\n', new_text: '' }] });
  await agent.call('move', { from: 'A.md', to: 'B.md' });
  await agent.app.vault.rename(agent.app.vault.getFileByPath('B.md'), 'C.md');
  await agent.call('move', { from: 'C.md', to: 'D.md' });
  await agent.undo(cut);
  expect(agent.text('Index.md')).toBe('one\nSee [[D]]\n');
});

describe.each([
  ['moved', 'move', { from: 'Old.md', to: 'New.md' }, 'New.md'],
  ['given a new heading', 'edit', { path: 'Old.md', edits: [{ old_text: 'Top', new_text: 'Head' }] }, 'Old.md'],
])('a note that was %s and then deleted', (_, tool, input, path) => {
  test.each(['the whole turn', 'the note alone'])(
    'gets its links back with an undo of %s, and keeps them',
    async (what) => {
      const agent = await open({ 'Old.md': '# Top\ntext\n', 'Index.md': '[[Old#Top]]\n', 'Early.md': '[[New]]\n' });
      agent.chat.setMode('full-access');
      const changes = [...(await agent.call(tool, input)), ...(await agent.call('delete', { path }))];
      const rewritten = agent.text('Index.md');
      await agent.undo(what === 'the whole turn' ? changes : only(changes, path));
      expect(agent.texts('Index.md', 'Early.md')).toEqual(['[[Old#Top]]\n', '[[New]]\n']);
      expect((await agent.redo(only(changes, 'Index.md'))).kept).toEqual(['Index.md']);
      expect(agent.text('Index.md')).toBe('[[Old#Top]]\n');
      await agent.redo(changes);
      expect([agent.text('Index.md'), agent.exists(path)]).toEqual([rewritten, false]);
    },
  );
});

describe('paths in HTML, bases and queries', () => {
  const naming = (folder: string) => [
    `filters:\n  and:\n    - file.inFolder("${folder}")\n    - file.hasLink("${folder}/plan")\n`,
    `<img src="${folder}/pic.png">\n`,
    `\`\`\`dataview\nLIST FROM "${folder}"\n\`\`\`\n`,
  ];
  const FILES = { 'Work/plan.md': '# Top\n', 'Work/pic.png': 'png', 'Old.base': naming('Work')[0] };

  test('follow an undo and its redo, and the notes with those that cannot are named first', async () => {
    const agent = await open(FILES);
    const changes = await agent.call('move', { from: 'Work', to: 'Done/Job' });
    const paths = ['New.base', 'Page.md', 'Query.md'];
    for (const [at, path] of paths.entries()) await agent.app.vault.create(path, naming('Done/Job')[at]);
    await agent.app.vault.create('Tasks.md', '```tasks\npath includes Done/Job\n```\n');
    expect((await agent.undo(only(changes, 'Old.base'))).kept).toEqual(['Old.base']);
    expect(await agent.undo(changes)).toEqual({
      updated: expect.arrayContaining(paths),
      kept: [],
      broken: ['Tasks.md'],
    });
    expect(agent.texts(...paths, 'Old.base')).toEqual([...naming('Work'), FILES['Old.base']]);
    await agent.redo(changes);
    expect(agent.texts(...paths, 'Old.base')).toEqual([...naming('Done/Job'), naming('Done/Job')[0]]);
  });

  test('keep their folder when only its notes move', async () => {
    const agent = await open({ 'Work/plan.md': '' });
    const changes = await agent.call('move', { from: 'Work/plan.md', to: 'Done/plan.md' });
    await agent.app.vault.create('New.base', 'filters: file.inFolder("Done") || file.inFolder("Work")\n');
    expect(await agent.undo(changes)).toEqual({ updated: [], kept: [], broken: ['New.base'] });
  });

  test('follow a renamed heading there and back', async () => {
    const agent = await open({ ...FILES, 'Page.md': '<a href="plan#Top">\n', 'Script.md': '`$= "[[plan#Top]]"`\n' });
    const changes = await agent.call('edit', { path: 'Work/plan.md', edits: [{ old_text: 'Top', new_text: 'A B' }] });
    expect(agent.text('Page.md')).toBe('<a href="plan#A%20B">\n');
    expect(agent.api.lastToolResults()[0].text).toContain('Script.md: plan#Top');
    await agent.app.vault.create('New.base', 'filters: up == link("plan#A B")\n');
    await agent.undo(changes);
    expect(agent.texts('Page.md', 'New.base')).toEqual(['<a href="plan#Top">\n', 'filters: up == link("plan#Top")\n']);
  });
});
