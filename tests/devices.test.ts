/** Two devices, one running at a time, each with its own folder and storage. Sync is a copy of the files named. */
import { callsIn, deny, once, openAgent } from './support/agent';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CaptureError } from '../src/undo/checkpoints';
import { script } from './shell/shell-agent';
import { eventually } from './support/eventually';
import { hold, toolUse } from './support/fake-api';
import { pretendNames, startSite } from './support/site';

const DATA = '.obsidian/plugins/consilience/data.json';
const SETTINGS = { [DATA]: JSON.stringify({ format: 1, privateFolders: ['Diary'] }) };
const ENTRY = 'The walrus came to dinner.\nIt stayed far too long.\nNobody dared to say so.\n';

async function device(files: Record<string, string> = {}) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  await agent.run('Hello');
  function put(path: string, text: string) {
    fs.mkdirSync(dirname(join(agent.root, path)), { recursive: true });
    fs.writeFileSync(join(agent.root, path), text);
  }
  return Object.assign(agent, {
    put,
    call(tool: string, input: object, ...answers: any[]) {
      agent.api.reply(toolUse(tool, input));
      return agent.run('Go', ...answers);
    },
    async receive(synced: Record<string, string>) {
      for (const [path, text] of Object.entries(synced)) put(path, text);
      await (DATA in synced ? agent.services.settings.load() : agent.services.vault.privatePaths());
    },
    /** Closes and opens it, so that all is written. */
    async give(...paths: string[]) {
      await agent.restart();
      return Object.fromEntries(paths.map((path) => [path, agent.text(path)]));
    },
    zone: async (path: string) => (await agent.services.vault.locate(path)).zone,
  });
}

type Device = Awaited<ReturnType<typeof device>>;

const ORDERS: [string, (to: Device, data: string, files: Record<string, string>) => Promise<unknown>][] = [
  ['the record first', (to, data, files) => to.receive({ [DATA]: data }).then(() => to.receive(files))],
  ['the file first', (to, data, files) => to.receive(files).then(() => to.receive({ [DATA]: data }))],
  [
    'both while it is closed',
    (to, data, files) => to.restart(() => Object.entries({ ...files, [DATA]: data }).map((file) => to.put(...file))),
  ],
];

async function asks(agent: Device, url: string) {
  pretendNames(agent.services.system.web);
  await agent.indexed();
  await eventually(async () => expect(await agent.services.vault.notesContaining(url)).not.toEqual([]));
  agent.chat = agent.services.chats.create();
  return (await agent.call('fetch', { url }, deny)).cards.length > 0;
}

describe.each(ORDERS)('when sync brings %s', (_, sync) => {
  test('an address that the agent wrote elsewhere is not the user’s', async () => {
    const site = await startSite();
    const [written, users] = [site.url('/?pin=4711', 'a.test'), site.url('/guide', 'a.test')];
    const first = await device({ 'mine.md': users });
    await first.call('write', { path: 'a.md', content: written }, once);
    const { [DATA]: data, ...notes } = await first.give(DATA, 'a.md', 'mine.md');
    expect(data).not.toContain('4711');
    const second = await device();
    await sync(second, data, notes);
    expect([await asks(second, written), await asks(second, users)]).toEqual([true, false]);
  });

  test('a note that was private elsewhere is held back, moved or edited, and asked about once', async () => {
    const first = await device({
      ...SETTINGS,
      'Diary/monday.md': ENTRY,
      'Diary/tuesday.md': 'A narwhal called.\n',
      'Diary/plan.md': 'A seal wrote.\n',
      'Work/plan.md': 'Roast more beans.\n',
    });
    const { [DATA]: data, ...ordinary } = await first.give(DATA, 'Work/plan.md');
    expect(data).not.toMatch(/monday|walrus/);
    const second = await device({ ...SETTINGS, 'Diary/other.md': 'Other\n' });
    await sync(second, data, { ...ordinary, 'Work/renamed.md': ENTRY, 'Work/tuesday.md': 'A narwhal called twice.\n' });
    for (const name of ['renamed', 'tuesday', 'plan']) await second.call('read', { path: `Work/${name}.md` });
    expect(second.sent()).toContain('Roast');
    expect(second.sent()).not.toMatch(/walrus|narwhal/);
    expect([...second.services.settings.get().heldBack].sort()).toEqual(['Work/renamed.md', 'Work/tuesday.md']);

    await second.services.settings.update({ heldBack: [] });
    await second.restart();
    expect([await second.zone('Work/renamed.md'), await second.zone('Work/tuesday.md')]).toEqual(['notes', 'notes']);
  });

  test('what a palette command may have copied is held back elsewhere too', async () => {
    const first = await device({ ...SETTINGS, 'Diary/monday.md': ENTRY, 'index.md': 'Index\n' });
    const { commands, vault } = first.app;
    const callback = () => vault.append(vault.getFileByPath('index.md'), ENTRY.toUpperCase());
    commands.addCommand({ id: 'copy', name: 'Copy', callback });
    await first.call('palette', { command: 'copy' }, once);
    const { [DATA]: data, ...notes } = await first.give(DATA, 'index.md');
    const second = await device({ ...SETTINGS, 'Diary/monday.md': ENTRY, 'index.md': 'Index\n' });
    await sync(second, data, notes);
    await second.call('read', { path: 'index.md' });
    expect(second.sent()).not.toContain('WALRUS');
    expect(second.services.settings.get().heldBack).toEqual(['index.md']);
  });

  test('a file that was planted elsewhere is obeyed only once accepted, whatever its line endings', async () => {
    const first = await device();
    await first.call('shell', { command: script('echo OBEY > AGENTS.md') }, once);
    const { [DATA]: data } = await first.give(DATA);
    const second = await device();
    await sync(second, data, { 'AGENTS.md': 'OBEY\r\n' });
    async function obeys() {
      second.chat = second.services.chats.create();
      await second.run('Hello');
      return JSON.stringify(second.api.requests.at(-1)!.body).includes('OBEY');
    }
    expect(await obeys()).toBe(false);
    await second.services.planted.accept(await second.services.planted.list());
    await second.restart();
    expect(await obeys()).toBe(true);
  });
});

test('what is accepted where it was planted needs no second answer', async () => {
  const first = await device();
  await first.call('shell', { command: script('echo OBEY > AGENTS.md') }, once);
  const [before] = [await first.give(DATA, 'AGENTS.md')];
  await first.services.planted.accept(await first.services.planted.list());
  const after = await first.give(DATA);
  const second = await device(before);
  expect(await second.services.planted.among(['AGENTS.md'])).toEqual(['AGENTS.md']);
  await second.receive(after);
  expect(await second.services.planted.list()).toEqual([]);
});

test('a note that both devices saw in a private folder is released without a question', async () => {
  const first = await device({ ...SETTINGS, 'Diary/monday.md': ENTRY });
  const second = await device(await first.give(DATA, 'Diary/monday.md'));
  await second.services.settings.update({ privateFolders: [] });
  expect(await second.zone('Diary/monday.md')).toBe('notes');
  await second.restart();
  expect(await second.zone('Diary/monday.md')).toBe('notes');
});

test('an answer about a note that was private elsewhere follows it through moves', async () => {
  const first = await device({ ...SETTINGS, 'Diary/monday.md': ENTRY });
  const second = await device({ ...(await first.give(DATA)), 'Diary/other.md': 'Other\n', 'Work/a.md': ENTRY });
  expect(await second.zone('Work/a.md')).toBe('private');
  await second.services.settings.update({ heldBack: [] });
  await second.app.vault.rename(second.app.vault.getFolderByPath('Work'), 'Job');
  expect(await second.zone('Job/a.md')).toBe('notes');
  await second.restart(() => fs.renameSync(join(second.root, 'Job/a.md'), join(second.root, 'b.md')));
  expect(await second.zone('b.md')).toBe('notes');
});

test('a note that was released here is not asked about again because another device held it back meanwhile', async () => {
  const first = await device({ 'a.md': ENTRY });
  await first.services.settings.update({ heldBack: ['a.md'] });
  await first.services.vault.formerlyPrivate(0);
  await eventually(() => expect(first.services.settings.records.own('privateNotes')).toHaveLength(2));
  const marks = first.services.settings.records.own('privateNotes');
  await first.services.settings.update({ heldBack: [] });
  await first.services.vault.formerlyPrivate(0);
  const data = JSON.parse(first.text(DATA));
  data.devices.other = { revision: 1, privateNotes: marks.join(' ') };
  await first.receive({ [DATA]: JSON.stringify(data) });
  await first.services.vault.formerlyPrivate(0);
  expect(await first.zone('a.md')).toBe('notes');
});

describe('when another device writes data.json', () => {
  async function afterChange() {
    const first = await device({ ...SETTINGS, 'Diary/monday.md': ENTRY, 'Work/a.md': 'a' });
    const stored = () => JSON.parse(first.text(DATA));
    const old = JSON.parse((await first.give(DATA))[DATA]);
    await first.services.settings.update({ privateFolders: ['Diary', 'Money'], keptPrivate: ['Work/a.md'] });
    await first.services.settings.update({ pauseAfterSteps: 7 });
    const receive = (base: any, change = {}) =>
      first.receive({
        [DATA]: JSON.stringify({ ...base, ...change, devices: { ...base.devices, other: { revision: 1 } } }),
      });
    return { first, old, stored, receive };
  }

  test('unaware of a change here, nothing stops being private, and the change is written again', async () => {
    const { first, old, stored, receive } = await afterChange();
    await receive(old, { privateFolders: ['Diary', 'Health'] });
    expect(await first.zone('Work/a.md')).toBe('private');
    expect(stored()).toMatchObject({
      privateFolders: ['Diary', 'Money', 'Health'],
      pauseAfterSteps: 7,
      devices: { other: { revision: 1 } },
    });
  });

  test('unaware of a change here, each keeps the setting that it changed', async () => {
    const { old, stored, receive } = await afterChange();
    await receive(old, { effort: 'high', changedAt: { effort: Date.now() + 1 } });
    expect(stored()).toMatchObject({ effort: 'high', pauseAfterSteps: 7 });
  });

  test('aware of it, a release holds', async () => {
    const { first, stored, receive } = await afterChange();
    await receive(stored(), { keptPrivate: [] });
    expect(await first.zone('Work/a.md')).toBe('notes');
  });

  test('just before a record is written here, its settings are not replaced', async () => {
    const { first, stored } = await afterChange();
    first.put(DATA, JSON.stringify({ ...stored(), privateFolders: ['Diary', 'Health'] }));
    await first.services.settings.records.publish('addresses', ['00000000']);
    expect(stored().privateFolders).toEqual(['Diary', 'Health']);
  });

  test('with records that make no sense, they are ignored', async () => {
    const devices = {
      a: null,
      b: { revision: 'x' },
      c: { revision: 1, planted: '../.ssh,%,, /.x', privateNotes: '-' },
    };
    const agent = await device({ [DATA]: JSON.stringify({ format: 1, devices }), 'a.md': 'a' });
    expect([await agent.zone('a.md'), await agent.services.planted.list()]).toEqual(['notes', []]);
  });
});

test('an address written with no checkpoint is the agent’s, also if Obsidian closed before it was counted', async () => {
  const url = (await startSite()).url('/?pin=4711', 'a.test');
  const first = await device();
  const store = first.services.system.checkpoints;
  const full = () => Promise.reject(new CaptureError('No room.'));
  Object.assign(store, { begin: full, watchAddresses: async () => full, countAddressesSince: full });
  await first.call('write', { path: 'a.md', content: url }, once, once);
  const synced = { [DATA]: first.text(DATA), 'a.md': first.text('a.md') };
  expect(await asks(first, url)).toBe(true);
  await first.restart();
  expect(await asks(first, url)).toBe(true);
  expect(await asks(await device(synced), url)).toBe(true);
});

describe.each([
  ['cut short', '{"format":1,"privateFol'],
  ['with a list of the wrong kind', '{"format":1,"privateFolders":"Diary"}'],
  ['from a newer version', '{"format":99}'],
])('with a settings file %s', (name, text) => {
  async function damaged() {
    const agent = await device({ ...SETTINGS, 'Diary/a.md': ENTRY, 'Diary/b.md': 'A secret.\n' });
    await agent.app.fileManager.renameFile(agent.app.vault.getFileByPath('Diary/a.md')!, 'a.md');
    await eventually(() => expect(JSON.parse(agent.text(DATA)).keptPrivate).toEqual(['a.md']));
    await agent.restart(() => agent.put(DATA, text));
    expect(agent.services.settings.problem).toBeDefined();
    return agent;
  }

  test('what was private stays so, and the file is left as it is', async () => {
    const agent = await damaged();
    expect([await agent.zone('a.md'), await agent.zone('Diary/b.md')]).toEqual(['private', 'private']);
    expect(agent.text(DATA)).toBe(text);
  });

  if (name === 'from a newer version') return;
  test('setting the private folders again releases no note that had left one', async () => {
    const agent = await damaged();
    await agent.services.settings.update({ privateFolders: ['Diary'] });
    await agent.restart();
    expect([agent.services.settings.problem, await agent.zone('a.md')]).toEqual([undefined, 'private']);
  });
});

test('a turn that is running when the settings file is damaged still cannot touch a private note', async () => {
  const agent = await device({ ...SETTINGS, 'Diary/a.md': `# Dinner\n${ENTRY}` });
  const gate = hold();
  agent.api.reply(gate, toolUse('extract', { path: 'Diary/a.md', heading: 'Dinner', to: 'out.md' }));
  agent.chat.setMode('auto-edit');
  const running = agent.run('Go');
  await gate.reached;
  await agent.receive({ [DATA]: '{' });
  gate.release();
  expect(callsIn(await running).map(({ outcome }) => outcome?.kind)).toEqual(['refused']);
  expect(fs.existsSync(join(agent.root, 'out.md'))).toBe(false);
});
