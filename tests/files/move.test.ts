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

describe('a path that is not a link', () => {
  const naming = (folder: string, note: string) => ({
    'page.md': `<video title="a > b" poster="${folder}/my%20pic.png" src='${folder}/my pic.png'> <a\nhref=${note}#Top>a</a>`,
    'embedded.md': `> \`\`\`base\n> filters: 'file.folder == "${folder}" && file.hasLink(''${note}'')'\n> \`\`\`\n`,
    'list.base': `filters:\n  and:\n    - file.inFolder("${folder}/")\n    - file("${note}").size\n    - up == link("[[${note}|x]]")\n    - ("${folder}/${note}.md" != file.path)\n    - status == "Work"\n`,
    'query.md': `\`= [[${note}]].due\`\n~~~dataview\nLIST FROM #a or "${folder}" and -"${folder}/${note}" or [[${note}]]\nWHERE a = "Work"\n~~~\n`,
    'Diary/day.md': `<img src="${folder}/my%20pic.png">`,
  });
  const LITERAL =
    '`<img src="Work/my%20pic.png">` `[[plan]]` <a title=" src=plan" href="https://example.test/Work/plan.md"> a <b if data="plan"\n\n    <a href="plan">\n\n````md\n```dataview\nLIST FROM [[plan]]\n```\n````\n';
  const VAULT = { 'Work/plan.md': '', 'Work/my pic.png': 'x', 'Work/inner.md': '<img src="./my%20pic.png">' };

  test('follows in HTML, bases and queries, and not where it is only shown', async () => {
    const { call, text } = await openVault({ ...VAULT, ...naming('Work', 'plan'), 'literal.md': LITERAL });
    expect(await call('move', { from: 'Work', to: 'Job' })).toContain('All links still lead where they did.');
    expect(await call('move', { from: 'Job/plan.md', to: 'Job/scheme.md' })).toMatch(/Rewrote 8 links in 4 files/);
    const wanted = { ...naming('Job', 'scheme'), 'literal.md': LITERAL, 'Job/inner.md': VAULT['Work/inner.md'] };
    expect(Object.keys(wanted).map(text)).toEqual(Object.values(wanted));
  });

  test('counts among the links that a deletion breaks', async () => {
    const { call } = await openVault({ ...VAULT, ...naming('Work', 'plan'), 'literal.md': LITERAL });
    const result = await call('delete', { path: 'Work' });
    expect(result).toContain('embedded.md (2 links)\nlist.base (4 links)\npage.md (3 links)\nquery.md (4 links)');
  });

  test('is named, to the user too, where its meaning is not certain or the new name does not fit', async () => {
    const files = {
      'script.md': '```dataviewjs\ndv.pages(\'"Work"\')\n```\n',
      'inline.md': '`$= dv.page("Work/plan").due`',
      'tasks.md': '```tasks\n(path includes Work/plan) OR (done)\n```\n',
      'search.md': '```query\npath:"Work"\n```\n',
      'button.md': '```button\naction [[Work/plan]]\n```\n',
      'part.base': 'filters: file.path.startsWith("Work")\n',
      'joined.base': 'filters: file.inFolder("Work/" + year)\n',
      'quoted.base': 'filters: \'file.inFolder("Work")\'\n',
      'Diary/day.md': '`$= dv.page("Work/plan").due`',
    };
    const { prepare, run, text } = await openVault({ ...VAULT, ...files, 'page.md': "<a href='Work/plan'>" });
    const prepared = await prepare('move', { from: 'Work', to: "Bo's & Al's" });
    expect(prepared.unmended.sort()).toEqual(Object.keys(files).sort());
    const { text: result } = await run(prepared);
    expect(result).toMatch(/tell the user:[^]*inline\.md: Work\/plan\n[^]*quoted\.base: Work/);
    expect(result).not.toMatch(/All links|Diary/);
    expect(Object.keys(files).map(text)).toEqual(Object.values(files));
    expect(text('page.md')).toBe("<a href='Bo%27s%20&amp;%20Al%27s/plan'>");
  });
});
