import { always, openAgent } from '../support/agent';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { toolUse } from '../support/fake-api';

const DATA = '.obsidian/plugins/consilience/data.json';
const ENTRY = 'The walrus came to dinner.\nIt stayed far too long.\nNobody dared to say so.\n';

async function open(files = {}, settings = {}) {
  const agent = await openAgent({
    [DATA]: JSON.stringify({ format: 1, privateFolders: ['Diary'], ...settings }),
    'Diary/monday.md': ENTRY,
    'Diary/2026/tuesday.md': 'A narwhal called.\n',
    'Work/plan.md': 'Roast more beans.\n',
    ...files,
  });
  const at = (path: string) => join(agent.root, path);
  const write = (path: string, text: string) => {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), text);
  };
  const ways = {
    'in Obsidian': async (from: string, to: string) => {
      if (!fs.existsSync(dirname(at(to)))) await agent.app.vault.createFolder(dirname(to));
      await agent.app.vault.rename(agent.app.vault.getAbstractFileByPath(from)!, to);
    },
    'on disk': (from: string, to: string) => {
      fs.mkdirSync(dirname(at(to)), { recursive: true });
      fs.renameSync(at(from), at(to));
    },
    'by copying and deleting': (from: string, to: string) => {
      fs.cpSync(at(from), at(to), { recursive: true });
      fs.rmSync(at(from), { recursive: true });
    },
  };
  agent.api.reply('Hello.');
  await agent.run('Hello');
  await agent.services.vault.locate('');
  return {
    agent,
    at,
    write,
    ways,
    settings: () => agent.services.settings.get(),
    zone: async (path: string) => (await agent.services.vault.locate(path)).zone,
  };
}

const cases = ['in Obsidian', 'on disk', 'by copying and deleting'].flatMap((way) =>
  way === 'in Obsidian'
    ? [[way, 'open']]
    : [
        [way, 'open'],
        [way, 'closed'],
      ],
);

describe.each(cases)('moved %s while the app is %s', (way, state) => {
  async function opened(files = {}, settings = {}) {
    const all = await open(files, settings);
    const move = async (from: string, to: string) => {
      const act = () => all.ways[way](from, to);
      await (state === 'closed' ? all.agent.restart(act) : act());
    };
    return { ...all, move };
  }

  test('a private folder stays private, for every tool, and so does what is written there later', async () => {
    const { agent, move, write, zone, settings } = await opened();
    await move('Diary', 'Archive/Journal');
    agent.chat.setMode('full-access');
    agent.api.reply(
      toolUse('grep', { pattern: '.' }),
      toolUse('search', { query: 'dinner' }),
      toolUse('list', {}),
      toolUse('shell', { command: 'grep -r a . 2>&1' }),
    );
    agent.api.reply('Done.');
    await agent.run('Look around', { choice: 'deny' });
    expect(agent.sent()).toContain('Roast more beans');
    expect(agent.sent()).not.toMatch(/walrus|narwhal|monday|tuesday/);
    write('Archive/Journal/new.md', 'New');
    write('Diary/made again.md', 'New');
    await agent.restart();
    expect([await zone('Archive/Journal/new.md'), await zone('Diary/made again.md')]).toEqual(['private', 'private']);
    expect(settings()).toMatchObject({ privateFolders: ['Archive/Journal'], heldBack: [], lostFolders: [] });
  });

  test('a note that leaves a private folder stays private until it is released', async () => {
    const { agent, move, zone, settings } = await opened();
    await move('Diary/monday.md', 'Work/x.md');
    expect(await zone('Work/x.md')).toBe('private');
    await move('Work', 'Job');
    expect([await zone('Job/x.md'), await zone('Job/plan.md')]).toEqual(['private', 'notes']);
    await agent.services.settings.update({ keptPrivate: settings().keptPrivate.filter((path) => path !== 'Job/x.md') });
    await agent.restart();
    expect(await zone('Job/x.md')).toBe('notes');
  });

  test("Obsidian's excluded files stay private", async () => {
    const { move, zone } = await opened({
      '.obsidian/app.json': '{"userIgnoreFilters":["Old/Tax/"]}',
      'Old/Tax/a.md': 'Sum',
      'Old/b.md': 'Open',
    });
    await move('Old', 'New');
    expect([await zone('New/Tax/a.md'), await zone('New/b.md')]).toEqual(['private', 'notes']);
  });

  test('the folder settings, saved rules and attachments follow', async () => {
    const { agent, move, zone, settings } = await opened({ 'Consilience/Skills/tax/SKILL.md': 'File it.' });
    agent.api.reply(toolUse('write', { path: 'Work/b.md', content: 'Beans' }));
    agent.api.reply('Done.');
    await agent.run('Write', always);
    const before = Date.now();
    await move('Consilience', 'AI');
    await move('Work', 'Job');
    expect([await zone('AI/Skills/tax/SKILL.md'), await zone('Job/b.md')]).toEqual(['protected', 'notes']);
    expect(settings()).toMatchObject({
      editRules: ['Job'],
      skillsFolder: 'AI/Skills',
      learningsFolder: 'AI/Learnings',
    });
    await agent.restart();
    expect(await agent.services.vault.follow('Work/plan.md', before)).toBe('Job/plan.md');
  });
});

test('a note stays private in the trash, and when it is taken out again', async () => {
  const { agent, ways, zone } = await open();
  await agent.app.vault.adapter.trashLocal('Diary/monday.md');
  expect(await zone('.trash/monday.md')).toBe('private');
  await agent.restart(() => ways['on disk']('.trash/monday.md', 'back.md'));
  expect(await zone('back.md')).toBe('private');
});

test('a note that is made in a private folder and moved out at once is private', async () => {
  const { agent, zone } = await open();
  await agent.app.vault.rename(await agent.app.vault.create('Diary/new.md', 'Brief'), 'new.md');
  expect(await zone('new.md')).toBe('private');
});

test('old versions that a sync tool keeps are private', async () => {
  const { zone } = await open({ '.stversions/Diary/monday~20260101.md': 'Older' });
  expect(await zone('.stversions/Diary/monday~20260101.md')).toBe('private');
});

test('when sync deletes first and delivers later, the folder is found again without a question', async () => {
  const { at, write, zone, settings } = await open();
  fs.rmSync(at('Diary'), { recursive: true });
  await zone('Diary');
  expect(settings().lostFolders).toEqual(['Diary']);
  write('Journal/monday.md', ENTRY);
  expect(await zone('Journal/monday.md')).toBe('private');
  write('Journal/2026/tuesday.md', 'A narwhal called.\n');
  expect(await zone('Journal/2026/tuesday.md')).toBe('private');
  expect(settings()).toMatchObject({ privateFolders: ['Journal'], heldBack: [], lostFolders: [] });
});

test('when sync copies first and deletes later, the copy is never open', async () => {
  const { at, write, zone, settings } = await open();
  write('Work/copy.md', ENTRY);
  expect(await zone('Work/copy.md')).toBe('private');
  fs.rmSync(at('Diary/monday.md'));
  await zone('Diary/monday.md');
  expect(settings()).toMatchObject({ keptPrivate: ['Work/copy.md'], heldBack: [] });
});

test('a deleted private note that comes back edited and renamed is held back, and other new notes are not', async () => {
  const { at, write, zone } = await open();
  fs.rmSync(at('Diary/monday.md'));
  await zone('Diary/monday.md');
  write('edited.md', `${ENTRY}One more line.\n`);
  write('other.md', 'Nothing of the kind.\n');
  expect([await zone('edited.md'), await zone('other.md')]).toEqual(['private', 'notes']);
});

test('when a private folder vanishes without a trace, what is new is held back, but not what the agent writes', async () => {
  const { agent, at, write, zone, settings } = await open();
  await agent.restart(() => {
    fs.rmSync(at('Diary'), { recursive: true });
    write('日記/月曜.md', 'Rewritten altogether');
  });
  expect([await zone('日記/月曜.md'), await zone('Work/plan.md')]).toEqual(['private', 'notes']);
  write('later.md', 'Delivered later');
  expect(await zone('later.md')).toBe('private');
  agent.api.reply(toolUse('write', { path: 'New/own.md', content: 'Mine' }));
  agent.api.reply('Done.');
  await agent.run('Write', { choice: 'once' });
  await agent.restart();
  expect(await zone('New/own.md')).toBe('notes');
  expect(settings()).toMatchObject({ lostFolders: ['Diary'], heldBack: ['日記', 'later.md'] });
});

test('a rule does not pass to a namesake, and neither does an attachment', async () => {
  const { agent, at, write, zone, settings } = await open();
  await agent.services.settings.update({ editRules: ['Work'] });
  const before = Date.now();
  fs.rmSync(at('Work'), { recursive: true });
  await zone('Work');
  write('Work/plan.md', 'Another plan altogether');
  await zone('Work/plan.md');
  expect([settings().editRules, await agent.services.vault.follow('Work/plan.md', before)]).toEqual([[], null]);
});

test('saving through a temporary file or a backup moves nothing', async () => {
  const { agent, ways, write, zone } = await open();
  ways['on disk']('Diary/monday.md', 'out.md');
  await zone('out.md');
  const before = Date.now() + 1;
  for (const path of ['out.md', 'Work/plan.md']) {
    ways['on disk'](path, `${path}~`);
    write(path, 'Saved anew');
  }
  expect(await Promise.all(['out.md', 'out.md~', 'Work/plan.md'].map(zone))).toEqual(['private', 'private', 'notes']);
  expect(await agent.services.vault.follow('Work/plan.md', before)).toBe('Work/plan.md');
});

test('settings that a full disk cut short are written at the next start', async () => {
  const { agent, at, ways, zone } = await open();
  const plugin = (agent.app as any).plugins.plugins.consilience;
  plugin.saveData = async () => {
    fs.writeFileSync(at(DATA), '');
    throw new Error('ENOSPC');
  };
  await ways['in Obsidian']('Diary', 'Journal');
  expect(await zone('Journal/monday.md')).toBe('private');
  await agent.restart();
  expect([agent.services.settings.problem, await zone('Journal/monday.md')]).toEqual([undefined, 'private']);
  expect(JSON.parse(agent.text(DATA)).privateFolders).toEqual(['Journal']);
});

test('a note stays private when the app is killed after one move, and it is moved again', async () => {
  const { agent, ways, zone } = await open();
  ways['on disk']('Diary/monday.md', 'out.md');
  await zone('out.md');
  await agent.restart();
  // The settings have the first move, and the stored snapshot does not.
  await agent.restart(() => {
    const stored = JSON.parse(agent.text(DATA));
    fs.writeFileSync(join(agent.root, DATA), JSON.stringify({ ...stored, keptPrivate: ['Work/out.md'] }));
    ways['on disk']('out.md', 'Job/out.md');
  });
  expect(await zone('Job/out.md')).toBe('private');
});

test('the old path of a note that sync edits and moves into a private folder counts as private', async () => {
  const { agent, at, write } = await open({ 'Work/other.md': 'Other.\n' });
  const before = Date.now();
  write('Diary/plan.md', 'Roast more beans, and then resign.\n');
  for (const path of ['Work/plan.md', 'Work/other.md']) fs.rmSync(at(path));
  expect(await agent.services.vault.formerlyPrivate(before)).toEqual(['Work/plan.md']);
});

test('a released note stays released when it is moved while the app is closed', async () => {
  const { agent, ways, zone } = await open();
  await agent.services.settings.update({ privateFolders: [] });
  await zone('Diary/monday.md');
  await agent.restart(() => ways['on disk']('Diary/monday.md', 'out.md'));
  expect(await zone('out.md')).toBe('notes');
});

test('a file that sync creates empty and fills later is recognised', async () => {
  const { at, write, zone } = await open();
  fs.rmSync(at('Diary/monday.md'));
  await zone('Diary/monday.md');
  for (const path of ['moved.md', 'other.md']) write(path, '');
  await zone('moved.md');
  write('moved.md', `${ENTRY}One more line.\n`);
  write('other.md', 'Nothing of the kind.\n');
  expect([await zone('moved.md'), await zone('other.md')]).toEqual(['private', 'notes']);
});

test('an edited copy is held back at once or, if it is less alike, when the original goes', async () => {
  const { agent, at, write, zone } = await open();
  write('close.md', `${ENTRY}One more line.\n`);
  write('moved.md', ENTRY.replace('Nobody', 'Somebody'));
  expect([await zone('close.md'), await zone('moved.md')]).toEqual(['private', 'notes']);
  await agent.restart(() => fs.rmSync(at('Diary/monday.md')));
  expect([await zone('moved.md'), await zone('Work/plan.md')]).toEqual(['private', 'notes']);
});

test.each(['first', 'last'])('so is a note over which sync writes a private one, deleting that %s', async (order) => {
  const { at, write, zone } = await open();
  const steps = [() => fs.rmSync(at('Diary/monday.md')), () => write('Work/plan.md', ENTRY)];
  for (const step of order === 'first' ? steps : steps.reverse()) {
    step();
    await Promise.all(['Diary/monday.md', 'Work/plan.md'].map(zone));
  }
  expect(await zone('Work/plan.md')).toBe('private');
});

test('a note is not held back for sharing a template with private notes', async () => {
  const [daily, meeting] = ['## Tasks\n## Notes of the day\n', '## Agenda\n## Decisions\n'];
  const { at, write, zone, settings } = await open({
    ...Object.fromEntries([1, 2, 3, 4, 5].map((day) => [`Diary/${day}.md`, `${daily}Walked ${day} miles.\n`])),
    'Diary/6.md': daily,
    'Templates/Meeting.md': meeting,
    '.obsidian/templates.json': '{"folder":"Templates"}',
    '.obsidian/app.json': '{"userIgnoreFilters":["Templates/"]}',
  });
  fs.rmSync(at('Diary/1.md'));
  await zone('Diary/1.md');
  const notes = { 'a.md': daily, 'b.md': `${daily}Ship it.\n`, 'c.md': meeting, 'back.md': 'Walked 1 miles.\nFar.\n' };
  for (const [path, text] of Object.entries(notes)) write(path, text);
  await zone('back.md');
  expect(settings().heldBack).toEqual(['back.md']);
});

test.each(['made', 'renamed'])(
  'a note that is %s with the name of a trashed private one is asked about',
  async (how) => {
    const { agent, ways, zone, settings } = await open();
    await ways['in Obsidian']('Diary/monday.md', 'Ideas.md');
    await zone('Ideas.md');
    await agent.app.vault.trash(agent.app.vault.getAbstractFileByPath('Ideas.md')!, false);
    await zone('Ideas.md');
    await (how === 'made' ? agent.app.vault.create('Ideas.md', '') : ways['in Obsidian']('Work/plan.md', 'Ideas.md'));
    await zone('Ideas.md');
    await ways['in Obsidian']('Ideas.md', 'Recipe.md');
    expect([await zone('Recipe.md'), settings().heldBack]).toEqual(['private', ['Recipe.md']]);
  },
);

test('when a private folder is gone before the first scan, nothing is sent until the user has said', async () => {
  const { agent, zone, settings } = await open({}, { privateFolders: ['Old name', ' /work/ '] });
  expect([await zone('Diary/monday.md'), settings().lostFolders]).toEqual(['private', ['Old name']]);
  await agent.services.settings.update({ heldBack: [], lostFolders: [] });
  await agent.restart();
  expect([await zone('Diary/monday.md'), await zone('Work/plan.md')]).toEqual(['notes', 'private']);
});

test('what lay in the trash before the first run may have come from a private folder', async () => {
  const { zone, write } = await open({ '.trash/sunday.md': 'An orca wrote.\n' });
  write('.trash/later.md', 'Shopping.\n');
  expect([await zone('.trash/sunday.md'), await zone('.trash/later.md')]).toEqual(['private', 'protected']);
});

test('a note stays private while sync has brought its new path, but has not yet moved it', async () => {
  const { agent, ways, write, zone, settings } = await open({ 'Work/a.md': 'Orca' }, { keptPrivate: ['Work/a.md'] });
  await agent.restart(() => write(DATA, JSON.stringify({ format: 1, keptPrivate: ['Work/b.md'] })));
  expect(await zone('Work/a.md')).toBe('private');
  ways['on disk']('Work/a.md', 'Work/b.md');
  expect([await zone('Work/b.md'), settings().heldBack]).toEqual(['private', []]);
});
