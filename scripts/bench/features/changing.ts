/** The features that change notes, review changes and undo them. */
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Script, toolUse } from '../../../tests/support/fake-api';
import type { App } from '../../preview/obsidian/app';
import { times } from '../benchmark';
import { send } from '../in-pane';
import { type Bench, calling, type Case } from './driving';
import { fact, sections } from './vault';

declare const app: App;

const finalising = (path: string): Script =>
  toolUse('edit', { path, edits: [{ old_text: 'a draft.', new_text: 'final.', replace_all: true }] });

const allowing = ({ call, click }: Bench, script: Script, result: RegExp): Promise<unknown> =>
  Promise.all([call(script, result), click('.csl-card .mod-cta:enabled')]);

const renaming =
  (to: string, rename: (bench: Bench, from: string, to: string) => unknown): Case =>
  async (bench) => {
    const from = await bench.page.evaluate(
      () => app.vault.getRoot().children.find(({ name }) => name.startsWith('Diary'))?.path,
    );
    return async () => {
      await rename(bench, from ?? '', to);
      await bench.page.waitForFunction((path) => app.vault.getFileByPath(path) !== null, `${to}/Day 0.md`);
      await bench.call(toolUse('read', { path: `${to}/Day 0.md` }), /private/);
    };
  };

export const CHANGING: Record<string, Case> = {
  'tick-task':
    ({ call, click, find }) =>
    async () => {
      await call(toolUse('query', { tasks: true, base: 'filters: file.name == "Todo"' }), /Weigh lot/);
      await click('.csl-result .csl-more');
      await click('.csl-result tr:nth-child(40) .csl-task-box');
      await find('.csl-task-box:checked[aria-busy=false]');
    },
  'complete-tasks':
    ({ call, scale }) =>
    () =>
      call(
        times(2 * scale, (n) => toolUse('complete_task', { path: 'Todo.md', text: `lot ${100 + n}.` })),
        /Completed/,
      ),
  learn: calling('learn', { title: 'The scales', content: fact(5000), sources: ['Journal.md'] }, /Saved as/),
  append: calling('append', { path: 'Journal.md', heading: 'Part 25', text: fact(0) }, /Journal/),
  create: calling('create', { path: 'Week.md', template: 'Template.md' }, /Created/),
  extract: calling('extract', { path: 'Extract.md', heading: 'Moved', to: 'Extracted.md' }, /Moved/),
  merge: (bench) => () => allowing(bench, toolUse('merge', { path: 'Merge.md', into: 'Into.md' }), /Rewrote the links/),
  async clip(bench) {
    const url = bench.servers.page;
    await allowing(bench, toolUse('fetch', { url }), /Part 1/);
    return () => bench.call(toolUse('clip', { url, path: 'Clip.md' }), /Clip\.md/);
  },
  async 'review-card'({ page, call, setMode, click, find, scale }) {
    await setMode('Ask');
    const moves = times(50 * scale, (n) => ({ from: `Inbox/${n}.md`, to: `Filed/Lot ${n}.md` }));
    const calls = [toolUse('set_properties', { paths: ['Inbox'], set: { filed: true } }), toolUse('move', { moves })];
    const review = async (): Promise<void> => {
      await click('.csl-card .csl-file-head > input');
      // Allow is still enabled until the card is drawn again, and then disabled while the links are planned.
      await page.evaluate(() => new Promise(requestAnimationFrame));
      await find('.csl-card .csl-file-head > input:not(:checked)');
      await click('.csl-card .mod-cta:enabled');
    };
    return () => Promise.all([call(calls, /left these out/), review()]);
  },
  'many-calls':
    ({ call, scale }) =>
    () =>
      call(
        times(5 * scale, (n) => [
          toolUse('append', { path: `Linking/${n}.md`, text: `Next is [[Linking/${n + 1}]].` }),
          toolUse('move', { from: `Linking/${n}.md`, to: `Linked/Step ${n}.md` }),
        ]),
        /Added|Appended|Moved/,
      ),
  async 'review-tab'({ page, api, setMode, click, find, scale }) {
    await setMode('Ask');
    api.reply(finalising('Review.md')).reply('Done.');
    await send(page, 'Go');
    await find('.csl-card');
    return async () => {
      await click('.csl-card button', 'Review in editor');
      await find('.csl-review-count', `${50 * scale} `);
      await page.keyboard.press('Control+Shift+Backspace');
      await find('.csl-review-count', `${50 * scale - 1} `);
      await page.keyboard.type('My own words. ');
      await click('.csl-review .mod-cta:enabled');
      await find('.csl-actions');
    };
  },
  async marks({ page, open, call, click, find }) {
    await open('Marks');
    return async () => {
      await call(finalising('Marks.md'), /Marks/);
      await find('.csl-mark-written');
      await page.locator('.cm-line').first().click();
      await page.keyboard.type('My own words. ');
      await click('.cm-content button', 'Revert passage');
      await find('.csl-changes', 'Partly undone');
    };
  },
  async 'undo-clashes'({ call, click, find, scale, vault }) {
    await call(finalising('Clash.md'), /Clash/);
    writeFileSync(join(vault, 'Clash.md'), sections(50 * scale, 'mine'));
    return async () => {
      await click('.csl-changes button', 'Undo');
      await click('.modal [role=radiogroup]:has(~ section) label:nth-child(2) input');
      await click('.modal :is(.mod-cta, .mod-warning):enabled');
      await find('.csl-changes.is-undone');
    };
  },
  'private-rename': renaming('Diary 2', ({ page }, from, to) =>
    page.evaluate(([old = '', name = '']) => app.vault.rename(app.vault.getFolderByPath(old)!, name), [from, to]),
  ),
  'private-rename-outside': renaming('Diary 3', ({ vault }, from, to) =>
    renameSync(join(vault, from), join(vault, to)),
  ),
};
