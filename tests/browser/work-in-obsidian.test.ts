import { run, word, wordHeading } from '../support/documents';
import { toolUse } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const PLAN = '# Plan\nOpen in May.\n\n## Budget\nBeans cost 900 yen.\n';
const pane = sharedPane({ files: { 'Plan.md': PLAN, 'Index.md': 'See [[Plan#Budget]].\n' } });

const drop = (name: string, bytes: Buffer) =>
  pane.box().evaluate(
    (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      element.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }));
    },
    [name, [...bytes]] as const,
  );

test('a dropped Word file is sent as its text, and one that cannot be read says why', async () => {
  const report = word(`${wordHeading('売上')}<w:p>${run('Up by a tenth.')}</w:p>`);
  await drop('Cut.docx', report.subarray(0, 200));
  await pane.page.locator('.notice', { hasText: /Cut\.docx.*damaged/ }).waitFor();
  await drop('名簿.csv', Buffer.from('96bc95eb', 'hex'));
  await pane.page.locator('.notice', { hasText: /名簿\.csv.*UTF-8/ }).waitFor();
  await drop('Report.docx', report);
  await pane.button('Remove Report.docx').waitFor();
  await pane.turn('Sum it up', 'Fine.');
  const sent = JSON.stringify(pane.api.lastRequest.body.messages);
  expect(sent).toContain('# 売上\\n\\nUp by a tenth.');
  expect(sent).not.toMatch(/Cut\.docx|名簿/);
});

test('a section moves on one card, and its passage is shown without taking the keyboard', async () => {
  pane.api.reply([
    toolUse('extract', { path: 'Plan', heading: 'Budget', to: 'Money' }),
    toolUse('append', { path: 'Money', heading: 'Budget', text: 'Milk too.' }),
  ]);
  pane.api.reply(toolUse('open', { path: 'Money.md#L2-L2' }));
  pane.api.reply('Moved.');
  await pane.send('Give the budget its own note');
  await pane.button('Allow once').click();
  await pane.idle();
  expect(['Money.md', 'Index.md'].map(pane.disk)).toEqual([
    '## Budget\nBeans cost 900 yen.\n\nMilk too.\n',
    'See [[Money#Budget]].\n',
  ]);
  expect(await pane.page.evaluate(() => app.workspace.getActiveFile()?.path)).toBe('Money.md');
  expect(await pane.page.locator('.cm-content:focus').count()).toBe(0);
  await pane.button('Undo').click();
  await eventually(() => expect(['Plan.md', 'Money.md'].map(pane.disk)).toEqual([PLAN, null]));
});

test("a palette command's card names it and its note", async () => {
  await pane.page.evaluate(() =>
    app.commands.addCommand({
      id: 'stamp:add',
      name: 'Stamp: Add a stamp',
      editorCallback: (editor) => editor.replaceRange('Seen. ', { line: 0, ch: 0 }),
    }),
  );
  pane.api.reply(toolUse('palette', { command: 'stamp:add', path: 'Index.md' }));
  pane.api.reply('Stamped.');
  await pane.send('Stamp the index');
  await pane.card().waitFor();
  expect(await pane.card().innerText()).toMatch(/Run this Obsidian command\?.*Stamp: Add a stamp.*Index\.md/s);
  expect(await pane.button(/^Always/).count()).toBe(0);
  await pane.button('Allow once').click();
  await pane.idle();
  expect(pane.disk('Index.md')).toMatch(/^Seen\. /);
  await pane.button('Undo').click();
  await eventually(() => expect(pane.disk('Index.md')).toMatch(/^See /));
});
