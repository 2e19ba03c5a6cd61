import { once, openAgent } from '../support/agent';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';
import { tempVault } from '../support/temp-vault';
import { storedText } from './stored-text';
import { useWorkbench } from './workbench';

const workbench = useWorkbench();
const MARK = '---\nprivate: true\n---\n';
const stored = (text: string) => eventually(async () => expect(await storedText()).toContain(text));
const gone = (text: string) => eventually(async () => expect(await storedText()).not.toContain(text));

describe('in the plugin', () => {
  beforeEach(() => void (process.env.CONSILIENCE_DATA_DIR = tempVault()));

  test('a private note is not copied ahead of need', async () => {
    await openAgent({ 'a.md': `${MARK}SECRET`, 'z.md': 'ordinary' });
    await stored('ordinary');
    expect(await storedText()).not.toContain('SECRET');
  });

  type Agent = Awaited<ReturnType<typeof openAgent>>;
  test.each<[string, (agent: Agent) => Promise<unknown>]>([
    ['its mark', ({ app }) => app.vault.modify(app.vault.getFileByPath('Days/a.md'), `${MARK}SECRET`)],
    ['a setting', ({ services }) => services.settings.update({ privateFolders: ['Diary', 'Days'] })],
    ['a move', ({ app }) => app.vault.rename(app.vault.getFileByPath('Days/a.md'), 'Diary/a.md')],
  ])('the copy goes when a note turns private by %s', async (_, turnPrivate) => {
    const agent = await openAgent({ 'Days/a.md': 'SECRET', 'Diary/b.md': 'DIARY', 'z.md': 'ordinary' });
    await stored('DIARY');
    await agent.services.settings.update({ privateFolders: ['Diary'] });
    await gone('DIARY');
    await stored('SECRET');
    await turnPrivate(agent);
    await gone('SECRET');
    await stored('ordinary');
  });

  test('learning of it saves no editor, which could overwrite what sync just wrote', async () => {
    const { app } = await openAgent({ 'a.md': 'SECRET' });
    await stored('SECRET');
    const view = { getViewData: () => '', file: app.vault.getFileByPath('a.md'), dirty: true, save: jest.fn() };
    jest.spyOn(app.workspace, 'iterateAllLeaves').mockImplementation((visit) => visit({ view } as never));
    await app.vault.modify(view.file, `${MARK}SECRET`);
    await gone('SECRET');
    expect(view.save).not.toHaveBeenCalled();
  });

  test('a link rewrite in a private note can be undone', async () => {
    const agent = await openAgent({ 'a.md': 'a', 'p.md': `${MARK}[[a]]`, 'q.md': `${MARK}SECRET` });
    await agent.indexed();
    agent.api.reply(toolUse('move', { from: 'a.md', to: 'b.md' }));
    agent.api.reply('Done.');
    const { changes } = await agent.run('Rename it', once);
    expect(agent.text('p.md')).toBe(`${MARK}[[b]]`);
    const { checkpoints, system } = agent.services;
    await eventually(async () => expect(await system.checkpoints.needsTidy()).toBe(false));
    await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(changes.map(({ id }) => id)), {});
    expect(agent.text('p.md')).toBe(`${MARK}[[a]]`);
    expect(await storedText()).not.toContain('SECRET');
  });
});

describe('a command', () => {
  const files = { 'Private/a.md': 'CHANGED', 'Private/b.md': 'SECRET', 'Private/c.pdf': 'SECRET'.repeat(60_000) };

  test('that can change private notes leaves copies only of those that it changed', async () => {
    const bench = workbench({ ...files, 'Private/moved.md': 'SECRET too' });
    const start = bench.tree();
    const changes = await bench.command(() => {
      bench.put('Private/a.md', 'cut');
      fs.renameSync(bench.at('Private/moved.md'), bench.at('Private/there.md'));
    });
    await gone('SECRET');
    await bench.undo(changes);
    expect(bench.tree()).toEqual(start);
    await gone('SECRET');
  });

  test('that cannot gets no copies, and is not blamed for changes to them', async () => {
    const bench = workbench(files);
    const act = async () => {
      expect(await storedText()).not.toMatch(/SECRET|CHANGED/);
      bench.put('Private/a.md', 'CHANGED by sync');
    };
    const scope = { kind: 'scan' as const, named: [''], shallow: [''], sparesPrivate: true };
    expect(await bench.checkpoints.record('chat', scope, act, new AbortController().signal)).toEqual({ changes: [] });
    expect(await storedText()).not.toMatch(/SECRET|CHANGED/);
  });
});

test('a file tool that fails leaves no copy', async () => {
  const bench = workbench({ 'Private/a.md': 'SECRET' });
  await bench.checkpoints.start();
  await bench.command(() => {});
  await bench.tryTool([{ kind: 'write', path: 'Private/a.md', before: Buffer.from('old'), after: Buffer.from('new') }]);
  await gone('SECRET');
});

test('the copy goes when a note was moved to a private folder while the app was closed', async () => {
  const bench = workbench({ 'a.md': 'SECRET', 'Private/b.md': '' });
  await bench.command(() => {});
  await eventually(async () => expect(await bench.store.needsTidy()).toBe(false));
  await stored('SECRET');
  fs.renameSync(bench.at('a.md'), bench.at('Private/a.md'));
  await bench.open().checkpoints.start();
  await gone('SECRET');
});

test('a store from before notes were withheld loses their copies, also of deleted ones, and keeps its undo', async () => {
  const bench = workbench({ 'Private/a.md': 'SECRET', 'Private/deleted.md': 'SECRET once', 'b.md': 'b' });
  await bench.store.buildBaseline();
  const changes = await bench.write('b.md', 'B');
  await stored('SECRET once');
  fs.rmSync(join(bench.root, 'Private/deleted.md'));
  const window = bench.open();
  await window.checkpoints.start();
  await gone('SECRET');
  await window.undo(changes);
  expect(bench.text('b.md')).toBe('b');
});
