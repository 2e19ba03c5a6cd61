import fs from 'node:fs';
import { join } from 'node:path';
import { openPreview } from '../support/browser';
import { snapshot } from './workbench';

declare const probe: any;

async function open(files: Record<string, string>, note: string) {
  const { page, vault } = await openPreview({ entry: join(__dirname, 'probe-plugin.ts'), files });
  await page.waitForFunction(() => 'probe' in window);
  await page.evaluate((path) => app.workspace.openLinkText(path, ''), note);
  const typeAtStart = async (text: string) => {
    await page.locator('.cm-content').click();
    await page.keyboard.press('Control+Home');
    await page.keyboard.type(text);
  };
  const undo = (changes) => page.evaluate((each) => probe.undo(each), changes);
  const notes = () => Object.entries(snapshot(vault)).filter(([path]) => !path.startsWith('.obsidian'));
  return { page, vault, typeAtStart, undo, notes, text: (path: string) => fs.readFileSync(join(vault, path), 'utf8') };
}

it('keeps typing from just before an edit and just before its undo', async () => {
  const { page, typeAtStart, undo, text } = await open({ 'a.md': 'one\n' }, 'a.md');
  await typeAtStart('first\n');
  const changes = await page.evaluate(async () => probe.tool([await probe.writing('a.md', 'first\none\nai\n')]));
  await page.locator('.cm-content', { hasText: 'ai' }).waitFor();
  await typeAtStart('second\n');
  expect(await undo(changes)).toMatchObject({ restored: [{ path: 'a.md' }] });
  expect(text('a.md')).toBe('second\nfirst\none\n');
});

// The fourth save is the last before the note is changed.
it.each([3, 4])('keeps an overlapping key that is pressed just after save %i of an undo', async (nth) => {
  const { page, undo, text } = await open({ 'a.md': 'Due 2026-03-15\n' }, 'a.md');
  const changes = await page.evaluate(async () => probe.tool([await probe.writing('a.md', 'Due 2026-04-15\n')]));
  await page.evaluate((savesLeft) => {
    const { view } = app.workspace.getMostRecentLeaf() as any;
    const save = view.save.bind(view);
    view.save = async () => {
      await save();
      if (--savesLeft === 0) view.editor.setValue('Due 2026-04-20\n');
    };
  }, nth);
  await undo(changes).catch(() => {});
  expect(text('a.md')).toBe('Due 2026-04-20\n');
});

it('takes back a move, a deletion and an edit of a CRLF note with a BOM, the open tab following', async () => {
  const files = { 'a.md': '# Top\n', 'cites.md': '\ufeff[[a#Top]]\r\n', 'd/old.md': 'old\n' };
  const { page, undo, notes } = await open(files, 'a.md');
  const start = notes();
  const changes = await page.evaluate(async () =>
    probe.tool([
      { kind: 'move', from: 'a.md', to: 'x/b.md' },
      await probe.writing('cites.md', '\ufeff[[b#Top]]\r\n'),
      { kind: 'delete', path: 'd', before: null },
    ]),
  );
  const changed = notes();
  const { restored } = await undo(changes);
  expect(notes()).toEqual(start);
  expect(await page.evaluate(() => app.workspace.getActiveFile().path)).toBe('a.md');
  await undo(restored);
  expect(notes()).toEqual(changed);
});

it('has in the trash every key that was pressed in a note while it was being deleted', async () => {
  const { page, text } = await open({ 'a.md': '' }, 'a.md');
  const typed = await page.evaluate(async () => {
    const { editor, containerEl } = (app.workspace.getMostRecentLeaf() as any).view;
    const [adapter, press] = [app.vault.adapter, () => containerEl.isConnected && editor.replaceSelection('x')];
    const trash = adapter.trashLocal.bind(adapter);
    adapter.trashLocal = (path) => (press(), trash(path));
    press();
    await probe.tool([{ kind: 'delete', path: 'a.md', before: new TextEncoder().encode('x') }]);
    return editor.getValue();
  });
  expect(text('.trash/a.md')).toBe(typed);
});

it('does not blame a command for what the user types while it runs', async () => {
  const { page, vault, typeAtStart } = await open({ 'mine.md': 'mine\n', 'b.md': 'b\n' }, 'mine.md');
  await page.exposeFunction('command', async () => {
    fs.writeFileSync(join(vault, 'b.md'), 'B\n');
    await typeAtStart('typed ');
    await page.evaluate(() => app.workspace.getMostRecentLeaf().view.save());
  });
  const changes = await page.evaluate(() => probe.record({ kind: 'scan', named: [] }, (window as any).command));
  expect(fs.readFileSync(join(vault, 'mine.md'), 'utf8')).toBe('typed mine\n');
  expect(changes.map(({ path }) => path)).toEqual(['b.md']);
});

it('takes nothing for the user’s because of a click or key just before it', async () => {
  const { page, vault } = await open({ 'mine.md': 'mine\n', 'old.md': 'old\n', 'b.md': 'b\n' }, 'mine.md');
  await page.exposeFunction('command', async () => {
    fs.writeFileSync(join(vault, 'b.md'), 'B\n');
    await page.keyboard.press('Control');
    await page.evaluate(() => app.vault.rename(app.vault.getFileByPath('old.md'), 'moved.md'));
    await page.evaluate(async () => app.workspace.getLeaf('tab').openFile(await app.vault.create('Today.md', '# Day')));
  });
  const changes = await page.evaluate(() => probe.record({ kind: 'scan', named: ['b.md'] }, (window as any).command));
  expect(changes.filter(({ path }) => path.endsWith('.md')).map(({ path, uncertain }) => [path, uncertain])).toEqual([
    ['Today.md', true],
    ['b.md', undefined],
    ['moved.md', true],
  ]);
});
