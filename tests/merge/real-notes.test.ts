import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { changeProperties, propertiesProblem } from '../../src/markdown/properties';
import { formatProblems } from '../../src/markdown/format-problems';
import { describeWithData, sharedPath } from '../support/shared-data';
import { tempVault } from '../support/temp-vault';

describeWithData('data/vaults', 'on the files of real vaults', () => {
  let root: string;
  const filesLike = (pattern: RegExp) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((path) => pattern.test(path))
      .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));

  beforeAll(() => {
    root = tempVault();
    for (const name of ['kepano', 'tasks-docs'])
      execFileSync('tar', ['-xzf', sharedPath(`data/vaults/${name}.tar.gz`), '-C', root]);
  });

  test('the format checks accept what Obsidian itself wrote', () => {
    const files = filesLike(/\.(base|canvas)$/);
    expect(files.length).toBeGreaterThan(10);
    expect(
      files.flatMap(({ path, text }) => formatProblems(path, text).map((problem) => `${path}: ${problem}`)),
    ).toEqual([]);
  });

  test('setting a property changes one line, and removing a new one gives the note back', () => {
    const notes = filesLike(/\.md$/).filter(({ text }) => text.startsWith('---') && !propertiesProblem(text));
    expect(notes.length).toBeGreaterThan(200);
    for (const { path, text } of notes) {
      const added = diffLines(text, changeProperties(text, { set: { publish: 'maybe' } })).filter((part) => part.added);
      expect([path, added.map(({ value }) => value.trim())]).toEqual([path, ['publish: maybe']]);
      expect(changeProperties(text, { set: { fresh: ['a', 'b'] }, remove: ['fresh'] })).toBe(text);
      expect(changeProperties(text, { add_items: { tags: ['fresh'] } })).toContain('fresh');
    }
  });
});
