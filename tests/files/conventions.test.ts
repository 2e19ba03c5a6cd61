import { openVault } from '../support/open-vault';

const conventionsWith = async (configs: Record<string, unknown>) => {
  const files = Object.entries(configs).map(([name, value]) => [
    `.obsidian/${name}`,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return (await openVault(Object.fromEntries(files))).vault.conventions();
};

test("falls back on Obsidian's defaults where settings are missing, cleared or broken", async () => {
  const found = await conventionsWith({ 'daily-notes.json': { folder: '', format: 7 }, 'templates.json': '{' });
  expect(found).toMatchObject({ newNoteFolder: '', templates: { dateFormat: 'YYYY-MM-DD', timeFormat: 'HH:mm' } });
  expect(found.daily.pathOf('2026-03-05')).toBe('2026-03-05.md');
  expect(found.daily.dayOf('Archive/2026-03-05.md')).toBe('2026-03-05');
});

test("reads a daily note's day by the vault's own format", async () => {
  const { daily, newNoteFolder } = await conventionsWith({
    'daily-notes.json': { folder: '/日記/', format: 'YYYY/MM/DD', template: 'Templates/Day' },
    'app.json': { newFileLocation: 'folder', newFileFolderPath: 'Inbox' },
  });
  expect([daily.pathOf('2026-03-05'), daily.template, newNoteFolder]).toEqual([
    '日記/2026/03/05.md',
    'Templates/Day.md',
    'Inbox',
  ]);
  const paths = ['日記/2026/03/05.md', '日記/2026/02/30.md', 'Other/2026/03/05.md', '日記/2026/03/05.png'];
  expect(paths.map(daily.dayOf)).toEqual(['2026-03-05', undefined, undefined, undefined]);
});

test.each([
  [['periodic-notes'], 'Days/2026-03-05.md', 'Weeks/2026-W10.md'],
  [[], 'Daily/2026-03-05.md', undefined],
])('prefers Periodic Notes only while it is enabled: %j', async (enabled, day, week) => {
  const { daily, weekly } = await conventionsWith({
    'daily-notes.json': { folder: 'Daily' },
    'community-plugins.json': enabled,
    'plugins/periodic-notes/data.json': {
      daily: { enabled: true, folder: 'Days' },
      weekly: { enabled: true, folder: 'Weeks' },
    },
  });
  expect([daily.pathOf('2026-03-05'), weekly?.pathOf('2026-03-05')]).toEqual([day, week]);
});
