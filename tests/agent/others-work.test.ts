import { always, callsIn, deny, once, openAgent, until, without } from '../support/agent';
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Mode } from '../../src/permissions/approval';
import { toolUse } from '../support/fake-api';

const LONG = 'A line that the user wrote.\n'.repeat(100);

async function open(mode: Mode, files: Record<string, string>) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  agent.chat.setMode(mode);
  const changes = () => agent.chat.view().turns.at(-1)!.changes;
  const paths = (doubted: boolean) =>
    changes().flatMap(({ path, uncertain = false }) => (uncertain === doubted ? path : []));
  return Object.assign(agent, { changes, own: () => paths(false).sort(), uncertain: () => paths(true).sort() });
}

describe('replacing a note', () => {
  const path = 'Work/a.md';
  const write = (content = 'New\n') => toolUse('write', { path, content });

  test.each([
    ['never read', []],
    ['read in part', [toolUse('read', { path, limit: 5 })]],
    ['read in parts with a gap', [toolUse('read', { path, limit: 5 }), toolUse('read', { path, offset: 7 })]],
    ['only edited', [toolUse('edit', { path, edits: [{ old_text: 'user', new_text: 'USER', replace_all: true }] })]],
  ])('that was %s asks first, even in Auto-edit', async (_, earlier) => {
    const agent = await open('auto-edit', { [path]: LONG });
    for (const call of [...earlier, write()]) agent.api.reply(call);
    const { cards } = await agent.run('Go', deny);
    expect(cards).toMatchObject([{ reasons: ['unread'], always: undefined, card: { files: [{ unread: true }] } }]);
    expect(agent.text(path)).toHaveLength(LONG.length);
  });

  const read = (rest = {}) => toolUse('read', { path, ...rest });
  const readOld = (rest = {}) => read({ path: 'Old/a.md', ...rest });
  test.each([
    ['and moved', { 'Old/a.md': LONG }, [readOld(), toolUse('move', { from: 'Old/a.md', to: path })]],
    ['and moved with its folder', { 'Old/a.md': LONG }, [readOld(), toolUse('move', { from: 'Old', to: 'Work' })]],
    ['in parts', { [path]: LONG.replaceAll('\n', '\r\n') }, [read({ offset: 41 }), read({ limit: 40 })]],
    ['in parts of one line', { [path]: 'word '.repeat(10_000) }, [read(), read({ column: 40_001 })]],
  ])('that was read %s is not called unread', async (_, files, earlier) => {
    const agent = await open('auto-edit', files);
    for (const call of [...earlier, write()]) agent.api.reply(call);
    expect((await agent.run('Go', deny)).cards).toEqual([]);
    expect(agent.api.lastToolResults()[0].text).toMatch(/^Replaced .* with 1 line\.$/);
    expect(agent.changes().filter(({ unread }) => unread)).toEqual([]);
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
  await agent.run('Go', without(['a.md', 'Home/c.md'], always));
  expect(agent.services.settings.get().editRules).toEqual(['Work']);
});

describe('what another program does while a command runs', () => {
  const FILES = { 'a.md': 'a\n', 'b.md': 'b\n', 'c.md': 'c\n', 'sub/s.md': 's\n', 'other/o.md': 'o\n' };

  /** The command waits, after its work, until the other program has done its own. */
  async function during(command: string, written: string[], more?: (at: (path: string) => string) => void) {
    const agent = await open('full-access', FILES);
    const at = (path: string) => join(agent.root, path);
    const wait = 'echo ready; until test -e node_modules; do sleep 0.05; done';
    agent.api.reply(toolUse('shell', { command: `${command}; ${wait}` }));
    const turn = agent.run('Go', once);
    await until(agent.chat, ({ turns }) => JSON.stringify(callsIn(turns[0])).includes('ready\\n'));
    for (const path of written) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), 'mine\n');
    }
    more?.(at);
    mkdirSync(at('node_modules'));
    await turn;
    return agent;
  }

  test.each([
    ['echo more >> a.md', ['a.md']],
    ['sed -i.bak s/a/A/ a.md', ['a.md', 'a.md.bak']],
    ['cp a.md sub', ['sub/a.md']],
    ['cp sub/*.md other', ['other/s.md']],
    ['mv sub/* .', ['s.md']],
    ['mkdir -p x/y other && mv a.md x/y/', ['x/y/a.md']],
    ['rm -r sub', ['sub/s.md']],
    ['sed -i.bak s/s/S/ sub/*.md', ['sub/s.md', 'sub/s.md.bak']],
    ['for f in sub/*.md; do cp "$f" "${f%.md}.txt"; done', ['sub/s.txt']],
    ['node -p 1 > log.txt', ['log.txt']],
    ['perl -pi -e s/a/A/ a.md', ['a.md']],
    ['cd sub && perl -pi -e s/^/x/ *.md ../a.md && cd ..', ['a.md', 'sub/s.md']],
    ['for f in sub/*.md; do perl -pi -e s/s/S/ "$f"; done', ['sub/s.md']],
    [`perl -e 'open F, ">", substr $ARGV[0], 6; print F 1' -- --out=made.md other .`, ['made.md']],
  ])('is uncertain beside %s', async (command, own) => {
    const theirs = ['b.md', 'mine.md', 'new/deep/n.md', 'other/o.md'];
    const agent = await during(command, theirs, (at) => renameSync(at('c.md'), at('d.md')));
    expect([agent.own(), agent.uncertain()]).toEqual([own, [...theirs, 'd.md'].sort()]);
    const { checkpoints } = agent.services;
    const ids = agent.changes().flatMap(({ id, uncertain }) => (uncertain ? [] : id));
    await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(ids), {});
    expect(['a.md', 'sub/s.md', 'd.md'].map(agent.text)).toEqual(['a\n', 's\n', 'c\n']);
    expect(theirs.map(agent.text)).toEqual(theirs.map(() => 'mine\n'));
  });

  test('is uncertain if it fits a glob that had been expanded before', async () => {
    const agent = await during('sed -i s/s/S/ sub/*.md', ['sub/mine.md']);
    expect([agent.own(), agent.uncertain()]).toEqual([['sub/s.md'], ['sub/mine.md']]);
  });

  test.each([
    [`node -e "fs.writeFileSync('a.md', 'x')"`, 'a.md'],
    [`node -e "fs.readdirSync('sub').forEach((f) => fs.writeFileSync('sub/' + f, 'x'))"`, 'sub/s.md'],
    ['find sub -type f -exec sed -i s/s/S/ {} +', 'sub/s.md'],
  ])('is not told from the work of %s by wording or dates', async (command, path) => {
    const agent = await during(command, ['b.md', 'data.md'], (at) => utimesSync(at('data.md'), 1000, 1000));
    expect([agent.own(), agent.uncertain()]).toEqual([[], ['b.md', 'data.md', path].sort()]);
  });
});

test.each([
  ['a hard link', 'echo x >> a.md', 'hard.md'],
  ['a hard link that it then replaces', "echo x >> a.md; sed -i '$d' a.md", 'hard.md'],
  ['a symlink that it replaces', 'sed -i s/b/B/ Links/b.md', 'Links/b.md'],
  ['a symlink that it moves', 'mv Links/b.md moved.md', 'moved.md'],
  ['a symlink in a folder that it copies into', 'cp -rT From Links', 'b.md'],
  ['a cd that fails', 'mkdir x/y; cd x/y; echo x > stray.md', 'stray.md'],
  ['a name that is cut at a space', 'for f in Cut/*.md; do rm $f; done', 'b.md'],
  ['a backslash in a name', 'cp a.md "New\\ note.md"', 'New\\ note.md'],
  ["a suffix on find's starting point", 'find *.md -exec cp {} {}.bak \\;', 'b.md.bak'],
  ["a backup of find's starting point", 'find b.md -print0 | xargs -0 sed -i.bak s/b/B/', 'b.md.bak'],
  ["a copy of find's starting folder", 'find From -maxdepth 0 -exec cp -r {} {}-copy \\;', 'From-copy/b.md'],
  ['a new ending for what find found', 'for f in $(find b.md); do cp "$f" "${f%.md}.txt"; done', 'b.txt'],
  ['a new ending for what was read', 'find b.md | while read -r f; do cp "$f" "${f%.md}.txt"; done', 'b.txt'],
  ['the folder of what find found', 'for f in $(find From); do touch "$(dirname "$f")/new.md"; done', 'new.md'],
  ['a command run where find found', 'find From -maxdepth 0 -execdir touch new.md \\;', 'new.md'],
  ['a name in another case', 'echo x >> B.md', existsSync(__filename.toUpperCase()) ? 'b.md' : 'B.md'],
])('what a command changes through %s stays within undo', async (_, command, path) => {
  const agent = await open('full-access', { 'a.md': 'a\n', 'b.md': 'b\n', 'From/b.md': 'f\n', 'Cut/my b.md': '' });
  linkSync(join(agent.root, 'a.md'), join(agent.root, 'hard.md'));
  mkdirSync(join(agent.root, 'Links'));
  symlinkSync('../b.md', join(agent.root, 'Links/b.md'));
  agent.api.reply(toolUse('shell', { command }));
  await agent.run('Go', once);
  expect(agent.changes().map((change) => change.path)).toContain(path);
});

(process.platform === 'linux' ? describe : describe.skip)('a name stored in decomposed Unicode', () => {
  const [composed, stored] = ['ガイド.md'.normalize('NFC'), 'ガイド.md'.normalize('NFD')];
  async function openGuide() {
    const agent = await open('full-access', { [stored]: 'g\n', ['ガ/a.md'.normalize('NFD')]: '' });
    const shell = async (command: string) => {
      agent.api.reply(toolUse('shell', { command }));
      await agent.run('Go', once);
      return agent.api.lastToolResults()[0].text;
    };
    return Object.assign(agent, { shell });
  }

  test('gets no look-alike, and the refusal tells how to name it', async () => {
    const agent = await openGuide();
    expect(await agent.shell('mkdir -p ガ/new')).toMatch(/^Nothing was run/);
    const refusal = await agent.shell(`echo z >> ./${composed}`);
    expect(refusal).toMatch(/^Nothing was run/);
    await agent.shell(`echo z >> ${/\$'.*'/.exec(refusal)![0]}`);
    expect(readdirSync(agent.root).filter((name) => name.endsWith('.md'))).toEqual([stored]);
    expect(agent.text(stored)).toBe('g\nz\n');
  });

  test("has a twin that is the command's own, if the command names both", async () => {
    const agent = await openGuide();
    await agent.shell(`touch ${stored}; echo z > ${composed}`);
    expect(agent.changes().map(({ path, uncertain }) => [path, uncertain])).toEqual([[composed, undefined]]);
  });
});

test.each([
  "sed -i.bak 's/a/b/' a.md Work/*.md",
  'mkdir -p New/Deep && cp -a Work New/Deep/ && mv a.md Work',
  'cp -p Work/b.md .',
  'mv Work/* .',
  'rm -r Work',
  'for f in Work/*.md; do mv "$f" "${f%.md}.txt"; done',
  'sort a.md | tee sorted.md > Work/copy.md',
  'gzip a.md',
  'cp -r Work Copy && chmod -R go-r Work',
  'mv */*.md .',
  'ln -s a.md link.md && chmod 600 a.md',
])('all that %s changes is its own', async (command) => {
  const agent = await open('full-access', { 'a.md': 'a\n', 'Work/b.md': 'a b\n' });
  agent.api.reply(toolUse('shell', { command }));
  await agent.run('Go', once);
  expect(agent.own().length).toBeGreaterThan(0);
  expect(agent.uncertain()).toEqual([]);
});
