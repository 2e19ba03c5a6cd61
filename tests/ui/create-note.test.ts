import { openVault } from '../support/open-vault';
import { readdirSync } from 'node:fs';
import { createNote } from '../../src/ui/base/notes';
import type { Services } from '../../src/ui/services';

const FILES = {
  '.obsidian/templates.json': '{"folder":"Templates"}',
  '.obsidian/daily-notes.json': '{"template":"Daily"}',
  '.obsidian/plugins/templater-obsidian/data.json': '{"templates_folder":"Excluded"}',
  '.obsidian/app.json': '{"userIgnoreFilters":["Excluded/"]}',
  'Taken.md': 'mine',
  ...Object.fromEntries(
    [
      'Inbox',
      'Diary',
      'Templates/Work',
      'Excluded',
      'Consilience/Commands',
      'Consilience/Skills/tax',
      'Consilience/Learnings',
    ].map((folder) => [`${folder}/a.md`, 'a']),
  ),
};

test.each([
  ['Inbox', 'Trip', 'Inbox/Trip.md'],
  ['Diary', 'Trip', 'Diary/Trip.md'],
  ['/', 'Agents', 'Agents 1.md'],
  ['/', 'claude?', 'claude 1.md'],
  ['Inbox', 'AGENTS', 'Inbox/AGENTS 1.md'],
  ['/', 'con', 'con 1.md'],
  ['/', 'daily', 'daily 1.md'],
  ['/', 'TAKEN', 'TAKEN 1.md'],
  ['/', '../.consilience/x', 'consilience x.md'],
  ['Templates/Work', 'Trip', 'Trip.md'],
  ['Excluded', 'Trip', 'Trip.md'],
  ['Consilience/Commands', 'Trip', 'Trip.md'],
  ['Consilience/Skills/tax', 'SKILL', 'SKILL.md'],
  ['Consilience/Learnings', 'Agents', 'Agents 1.md'],
])('with new notes in %s, “%s” is saved as %s', async (folder, title, path) => {
  const { app, vault, root, text } = await openVault(FILES);
  app.fileManager.getNewFileParent = () => app.vault.getFolderByPath(folder)!;
  const notes = () => readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'));
  const before = notes();
  await createNote({ app, vault } as Services, title, 'reply');
  expect(notes().filter((name) => !before.includes(name))).toHaveLength(1);
  expect([text(path), text('Taken.md')]).toEqual(['reply', 'mine']);
});
