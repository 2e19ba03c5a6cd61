import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseNote } from '../../scripts/preview/obsidian/parse-note';
import { japanesePdf } from '../support/japanese-pdf';
import { describeWithData, sharedPath } from '../support/shared-data';
import { tempVault } from '../support/temp-vault';

function run(args: string[], input: string) {
  const options = { cwd: resolve(__dirname, '../..'), input, encoding: 'utf8', maxBuffer: 2 ** 26 } as const;
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    ['scripts/run.mjs', 'scripts/search.ts', ...args],
    options,
  );
  return {
    answers: stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
    stderr,
    status,
  };
}

const ask = (root: string, queries: string[]): string[][] =>
  run([root], queries.map((query, id) => JSON.stringify({ id, query })).join('\n')).answers.map(({ paths }) => paths);

test('each line gets its ranking, without private notes, and a bad line does not stop the rest', () => {
  const root = tempVault({
    'Rain.md': '雨で延期 [[Plan B]]',
    'Plan B.md': 'Indoors.',
    'Marked.md': '---\nprivate: true\n---\n雨',
    'Old/Note.md': '雨',
    '.obsidian/app.json': '{"userIgnoreFilters":["Old/"]}',
  });
  const { answers, status } = run([root], '{"id":"a","query":"雨"}\r\n\nnot json\n{"id":7,"query":"indoors"}');
  expect(answers).toEqual([
    { id: 'a', paths: ['Rain.md', 'Plan B.md'] },
    { id: null, paths: [], error: expect.any(String) },
    { id: 7, paths: ['Plan B.md', 'Rain.md'] },
  ]);
  expect(status).toBe(1);
});

test('PDFs are searched too, and nothing but answers is printed', () => {
  expect(ask(tempVault({ '資料.pdf': japanesePdf('予算会議は金曜日'), 'broken.pdf': 'not a PDF' }), ['会議'])).toEqual([
    ['資料.pdf', 'broken.pdf'],
  ]);
});

test('five paths are printed however few notes match, and never a private one', () => {
  const others = Object.fromEntries(['b', 'c', 'd', 'e', 'f'].map((name) => [`${name}.md`, 'Sun']));
  const root = tempVault({ ...others, 'z.md': 'Rain', 'a.md': '---\nprivate: true\n---\n', 'a.png': 'x' });
  expect(ask(root, ['rain', 'zzqq', '"rain sun"'])).toEqual([
    ['z.md', 'b.md', 'c.md', 'd.md', 'e.md'],
    ['b.md', 'c.md', 'd.md', 'e.md', 'f.md'],
    ['z.md', 'b.md', 'c.md', 'd.md', 'e.md'],
  ]);
});

test('a folder that is not there is an error', () => {
  expect(run([join(tempVault(), 'absent')], '')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not a folder'),
  });
});

describeWithData('data/vaults', 'real vaults', () => {
  test.each([
    ['kepano', ['movies directed by Ridley Scott', 'Kyoto trip', 'jazz album', 'books about technology']],
    ['tasks-docs', ['sort by priority', 'dependencies between tasks', 'filter by due date', 'make a task recur']],
  ])('in %s every title and alias comes first, and hubs and templates do not crowd', (name, topics) => {
    const parent = tempVault();
    spawnSync('tar', ['xzf', sharedPath('data/vaults', `${name}.tar.gz`), '-C', parent]);
    const root = join(parent, name);
    const owners = new Map<string, string[]>();
    for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((path) =>
      path.endsWith('.md'),
    )) {
      const { frontmatter } = parseNote(readFileSync(join(root, path), 'utf8'));
      for (const title of [basename(path, '.md'), frontmatter?.aliases ?? []].flat()) {
        if (typeof title === 'string') owners.set(title, [...(owners.get(title) ?? []), path.normalize()]);
      }
    }
    expect(owners.size).toBeGreaterThan(90);
    const answers = ask(root, [...owners.keys(), ...topics]);
    expect([...owners].filter(([, paths], at) => !paths.includes(answers[at]![0]!))).toEqual([]);
    const isCrowd = (path: string) => /Template|Changelog|Quick Reference/.test(path);
    for (const paths of answers.slice(owners.size)) {
      expect(isCrowd(paths[0]!)).toBe(false);
      expect(paths.slice(0, 5).filter(isCrowd).length).toBeLessThanOrEqual(1);
      expect(paths.filter(isCrowd).length).toBeLessThanOrEqual(3);
    }
  });
});
