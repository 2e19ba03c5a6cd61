import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { toolUse } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const note = (a: string, b: string, c: string) =>
  `# Launch\n\nWe open the shop on ${a}, if the roaster has come.\n\n会議は${b}です。\n\n| Item | Price |\n| - | - |\n| Beans | ${c} |\n`;
const BEFORE = note('Monday', '月曜', '12');
const pane = sharedPane({ files: { 'a.md': BEFORE, 'b.md': BEFORE, 'd.md': BEFORE } });
const { button, disk } = pane;
const written = () => pane.page.locator('.csl-mark-written').allTextContents();
const reverts = () => button('Revert passage');

async function autoEdit(path: string) {
  const edits = Object.entries({ Monday: 'Friday', 月曜: '金曜', 12: '14' }).map(([old_text, new_text]) => ({
    old_text,
    new_text,
  }));
  await pane.setMode('Auto-edit');
  await pane.turn('Move it', [toolUse('edit', { path, edits })], 'Done.');
}

test('marks follow typing, each reverts its own passage, and undo and redo keep them true', async () => {
  await pane.open('a.md');
  await autoEdit('a.md');
  await eventually(async () => expect(await written()).toEqual(['Friday', '金曜']));
  // Live Preview would hide a mark inside the table, so its words stand above it.
  expect(await pane.page.locator('.csl-mark-words ins').getAttribute('data-text')).toBe('14');
  await pane.page.locator('.cm-line', { hasText: 'We open' }).click({ position: { x: 1, y: 5 } });
  await pane.page.keyboard.type('So: ');
  await pane.command('revert-passage');
  const mine = (text: string) => text.replace('We', 'So: We');
  await eventually(() => expect(disk('a.md')).toBe(mine(note('Monday', '金曜', '14'))));
  await pane.thread().getByText('Partly undone').waitFor();
  await eventually(async () => expect(await reverts().count()).toBe(2));
  await reverts().last().click();
  await eventually(() => expect(disk('a.md')).toBe(mine(note('Monday', '金曜', '12'))));

  await button('Undo').click();
  await button('Undone').waitFor();
  await eventually(async () => expect([disk('a.md'), await reverts().count()]).toEqual([mine(BEFORE), 0]));
  await button('Redo').click();
  await eventually(async () => expect(await written()).toEqual(['Friday', '金曜']));
});

test('marks wait for a closed note, outlast a rename and a reload, and go when dismissed', async () => {
  await autoEdit('b.md');
  await pane.page.evaluate(() => app.vault.rename(app.vault.getFileByPath('b.md'), 'c.md'));
  await pane.open('c.md');
  await button('Dismiss').first().click();
  await eventually(async () => expect(await written()).toEqual(['金曜']));
  await pane.page.reload();
  await pane.box().waitFor();
  await pane.open('c.md');
  await eventually(async () => expect(await written()).toEqual(['金曜']));
  await reverts().first().click();
  await eventually(() => expect(disk('c.md')).toBe(note('Friday', '月曜', '14')));
  await pane.command('dismiss-marks');
  await eventually(async () => expect(await reverts().count()).toBe(0));
  expect(disk('c.md')).toBe(note('Friday', '月曜', '14'));
});

test('marks follow a rename by another program, also one made while Obsidian is closed', async () => {
  const rename = (from: string, to: string) => renameSync(join(pane.preview.vault, from), join(pane.preview.vault, to));
  await autoEdit('d.md');
  rename('d.md', 'e.md');
  await pane.page.waitForFunction(() => app.vault.getFileByPath('e.md'));
  await pane.open('e.md');
  await eventually(async () => expect(await written()).toEqual(['Friday', '金曜']));
  await pane.page.goto('about:blank');
  rename('e.md', 'f.md');
  await pane.preview.restart();
  await pane.box().waitFor();
  await pane.open('f.md');
  await reverts().first().click();
  await eventually(() => expect(disk('f.md')).toBe(note('Monday', '金曜', '14')));
});

test('a new note has one mark, which removes it', async () => {
  const content = `---\ntags: [a]\n---\n${BEFORE}`;
  await pane.setMode('Auto-edit');
  await pane.turn('Write it', toolUse('write', { path: 'New.md', content }), 'Done.');
  await pane.open('New.md');
  await button('Remove note').waitFor();
  expect([await written(), await reverts().count()]).toEqual([[], 0]);
  await button('Remove note').click();
  await button('Undone').waitFor();
  expect(disk('New.md')).toBeNull();
  await button('Redo').click();
  await eventually(() => expect(disk('New.md')).toBe(content));
});
