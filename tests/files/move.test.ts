import { openVault } from '../support/open-vault';
import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithData, sharedPath } from '../support/shared-data';
import { tempVault } from '../support/temp-vault';

type Opened = Awaited<ReturnType<typeof openVault>>;

test('every kind of link follows a rename and keeps its style, before any index exists', async () => {
  const note = (name: string, encoded: string, quoted = name) =>
    [
      `\uFEFF---\r\nup: "[[${name}]]" # keep\r\nlist:\r\n  - '[[${quoted}|x]]'\r\nbare: [[${name}]]\r\n---`,
      `[[${name}#Top]] ![[${name}#^b|label]] [[ ${name}.md ]] [[Notes/${name}]] | [[${name}\\|cell]] |`,
      `[t](${encoded}.md#Top "title") [t](<Notes/${name}.md>) [t](./Notes/${encoded}.md) [t](/Notes/${encoded}.md)`,
      '`[[a]]` \\[[a]] [[ab]] [t](https://example.test/a.md)',
      '```\r\n[[a]]\r\n```',
      `- item\r\n\t- [[${name}]]\r\n`,
      `[r]: Notes/${encoded}.md`,
    ].join('\r\n');
  const { prepare, run, text, exists } = await openVault(
    { 'Notes/a.md': '[[#Top]]', 'b.md': note('a', 'a') },
    { metadataDelayMs: 300 },
  );
  const prepared = await prepare('move', { from: 'Notes/a.md', to: "Notes/Bo's 会議 (1).md" });
  expect(prepared.edits).toMatchObject([{ kind: 'move' }, { kind: 'write', path: 'b.md', follows: true }]);
  await run(prepared);
  expect(text('b.md')).toBe(note("Bo's 会議 (1)", "Bo's%20会議%20%281%29", "Bo''s 会議 (1)"));
  expect(exists('Notes/a.md')).toBe(false);
});

test("a moved note's own links, and links that its new name would capture, still lead where they did", async () => {
  const { call, text } = await openVault({
    'y/index.md': '[[memo]] [t](../x/memo.md) [[./memo]] [[unique]]',
    'y/memo.md': '',
    'x/memo.md': '',
    'x/unique.md': '',
    'other.md': '[[unique]] [[missing]]',
    'draft.md': '',
  });
  await call('move', { from: 'y/index.md', to: 'x/' });
  expect(text('x/index.md')).toBe('[[y/memo]] [t](memo.md) [[../y/memo]] [[unique]]');
  await call('move', { from: 'draft.md', to: 'unique.md' });
  expect(text('other.md')).toBe('[[x/unique]] [[missing]]');
});

test('a folder takes its links along, in canvases and private notes too', async () => {
  const canvas = (folder: string) =>
    `{\n\t"nodes":[\n\t\t{"id":"1","type":"file","file":"${folder}/p.png"},\n\t\t{"id":"2","type":"text","text":"see\\n[[${folder}/a]]"}\n\t]\n}`;
  const { prepare, run, text } = await openVault({
    'F/a.md': '![](p.png) [[./b]]',
    'F/b.md': '',
    'F/p.png': '',
    'c.canvas': canvas('F'),
    'Diary/d.md': '[[F/a]] [[a]]',
  });
  const prepared = await prepare('move', { from: 'F', to: 'New/G' });
  expect(prepared.edits).toContainEqual(expect.objectContaining({ path: 'Diary/d.md', private: true }));
  expect(JSON.stringify([prepared.effects, (await run(prepared)).text])).not.toContain('Diary');
  expect([text('c.canvas'), text('Diary/d.md'), text('New/G/a.md')]).toEqual([
    canvas('New/G'),
    '[[New/G/a]] [[a]]',
    '![](p.png) [[./b]]',
  ]);
});

test('several moves are planned together', async () => {
  const { call, text } = await openVault({
    'a.md': '[t](./b.md)',
    'b.md': '[[a]]',
    'ガ.md': '',
    'c.md': `[[a]] [[b]] [[${'ガ'.normalize('NFD')}]] [t](%E3%82%AC.md)`,
  });
  await call('move', {
    moves: [
      { from: 'a.md', to: 'X/one.md' },
      { from: 'b.md', to: 'Y/two.md' },
      { from: 'ガ.md', to: 'ギ.md' },
    ],
  });
  expect([text('X/one.md'), text('Y/two.md'), text('c.md')]).toEqual([
    '[t](../Y/two.md)',
    '[[one]]',
    '[[one]] [[two]] [[ギ]] [t](%E3%82%AE.md)',
  ]);
});

test('a name can change in case alone', async () => {
  const { call, text, root } = await openVault({ 'f/note.md': '[[note]]', 'b.md': '[[note]]' });
  await call('move', { from: 'f/note.md', to: 'f/Note.md' });
  await call('move', { from: 'f', to: 'F' });
  expect([readdirSync(join(root, 'F')), text('b.md'), text('F/Note.md')]).toEqual([
    ['Note.md'],
    '[[Note]]',
    '[[Note]]',
  ]);
});

test('a move never overwrites, hides or guesses', async () => {
  const { call, prepare, run, root, text, app } = await openVault({ 'a.md': 'a', 'b.md': 'b', 'F/c.md': '' });
  symlinkSync('a.md', join(root, 'link.md'));
  const refused: [object, string][] = [
    [{ from: 'a.md', to: 'B.md' }, 'never overwrites'],
    [{ from: 'a.md', to: 'F' }, 'end "to" with "/"'],
    [{ from: 'a.md', to: 'z' }, 'Did you mean z.md'],
    [{ from: 'a.md', to: '.trash/a.md' }, 'use delete'],
    [{ from: 'a.md', to: '../a.md' }, 'outside the vault'],
    [{ from: 'a.md', to: 'z.canvas' }, 'not valid JSON'],
    [{ from: 'link.md', to: 'z.md' }, 'symlink'],
    [{ from: 'F', to: 'F/G' }, 'into itself'],
    [{ from: 'c.md', to: 'z.md' }, 'F/c.md'],
    [{ from: 'a.md' }, 'both from and to'],
    [
      {
        moves: [
          { from: 'a.md', to: 'z.md' },
          { from: 'b.md', to: 'Z.md' },
        ],
      },
      'overlap',
    ],
  ];
  for (const [input, why] of refused) await expect(call('move', input)).rejects.toThrow(why);
  const prepared = await prepare('move', { from: 'a.md', to: 'z.md' });
  await app.vault.create('z.md', 'mine');
  await expect(run(prepared)).rejects.toThrow('changed after');
  expect([text('a.md'), text('z.md')]).toEqual(['a', 'mine']);
});

/** Where the host's own index takes each link of each note, in order. Files keep their identity through a move. */
async function destinations({ app, indexed }: Opened) {
  await indexed();
  const entries = app.vault.getMarkdownFiles().map((file) => {
    const { links = [], embeds = [], frontmatterLinks = [] } = app.metadataCache.getFileCache(file) ?? {};
    const targets = [...links, ...embeds, ...frontmatterLinks].map(({ link }) =>
      app.metadataCache.getFirstLinkpathDest(link.split('#')[0]!, file.path),
    );
    return { file, targets };
  });
  return () =>
    Object.fromEntries(entries.map(({ file, targets }) => [file.path, targets.map((target) => target?.path)]));
}

describeWithData('data/vaults', 'in a real vault', () => {
  test.each(['kepano', 'tasks-docs'])(
    'every link in %s survives moving its most linked notes and folders',
    async (name) => {
      const unpacked = tempVault();
      execFileSync('tar', ['-xzf', sharedPath(`data/vaults/${name}.tar.gz`), '-C', unpacked]);
      const entries = readdirSync(unpacked);
      const opened = await openVault({}, { folder: entries.length === 1 ? join(unpacked, entries[0]!) : unpacked });
      const before = await destinations(opened);
      const uses = new Map<string, number>();
      for (const path of Object.values(before()).flat()) if (path) uses.set(path, (uses.get(path) ?? 0) + 1);
      const ranked = [...uses].sort((a, b) => b[1] - a[1]).map(([path]) => path);
      const moves = ranked
        .slice(0, 15)
        .map((from, n) => ({ from, to: `移動 先/${n % 3}/Moved (${n}) 100%${from.slice(from.lastIndexOf('.'))}` }));

      expect(await opened.call('move', { moves })).toMatch(/Rewrote \d\d+ links/);
      const folder = ranked
        .slice(15)
        .find((path) => path.includes('/'))!
        .split('/')[0]!;
      await opened.call('move', { from: folder, to: `Archive/Old ${folder}` });
      // A namesake at the root is the first choice for a bare link.
      await opened.call('move', {
        from: moves[0]!.to,
        to: moves[1]!.to
          .split('/')
          .at(-1)!
          .replace(/\.\w+$/, moves[0]!.to.match(/\.\w+$/)![0]),
      });
      expect((await destinations(opened))()).toEqual(before());
    },
  );
});

test('paths in HTML and in bases stay as they are, and the result names those that break', async () => {
  const files = {
    'Work/plan.md': '',
    'Work/my pic.png': 'x',
    'page.md':
      '<img width="9" src="Work/my%20pic.png"> <a href=\'plan\'>a</a> <a href="https://example.test/Work/plan.md">',
    'embedded.md': '```base\nfilters: \'file.folder == "Work"\'\n```\n',
    'list.base': 'filters:\n  and:\n    - file.inFolder("Work")\n    - file.hasLink("plan")\n    - status == "Job"\n',
    'Work/inner.md': '<img src="./my%20pic.png">',
    'Diary/day.md': '<img src="Work/my%20pic.png">',
  };
  const { call, text } = await openVault(files);
  const moved = await call('move', { from: 'Work', to: 'Job' });
  expect(moved.split('tell the user:\n')[1].split('\n').sort()).toEqual([
    'embedded.md: Work',
    'list.base: Work',
    'page.md: Work/my pic.png',
  ]);
  expect(moved).not.toContain('All links');
  const renamed = await call('move', { from: 'Job/plan.md', to: 'Job/scheme.md' });
  expect(renamed).toMatch(/user:\npage\.md: plan\nlist\.base: plan$/);
  expect([text('page.md'), text('list.base')]).toEqual([files['page.md'], files['list.base']]);
  expect(await call('move', { from: 'page.md', to: 'leaf.md' })).toContain('All links still lead where they did.');
});
