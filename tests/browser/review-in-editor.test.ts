import { toolUse } from '../support/fake-api';
import { edit, eventually, sharedPane } from './shared-pane';

const note = (a: string, b: string, c: string) =>
  `# Launch\n\nWe open the shop on ${a}, if the roaster has come.\n\nKept.\n\n会議は${b}です。\n\nKept too.\n\nA bag costs ${c} euros.\n`;
const BEFORE = note('Monday', '月曜', '12');
const NAMES = [
  'hidden',
  'keys',
  'ticks',
  'Deny',
  'Stop',
  'one',
  'two',
  'command',
  'linking',
  'target',
  'staying',
  'words',
];
const card = (id: string, x: number, rest: object) => ({ id, x, y: x / 5, width: 260, height: 120, ...rest });
const CANVAS = {
  nodes: [
    card('a', 0, { type: 'text', text: '## Roast\nFirst batch', color: '4' }),
    card('b', 200, { type: 'text', text: 'Pack <img src="https://example.invalid/x">' }),
    card('c', 600, { type: 'file', file: 'Gone.md' }),
  ],
  edges: [{ id: 'e', fromNode: 'b', toNode: 'c', label: 'then' }],
};
const pane = sharedPane({ files: Object.fromEntries(NAMES.map((name) => [`${name}.md`, BEFORE])) });
const { button, disk } = pane;
const tab = () => pane.page.locator('.csl-review');
const press = async (...keys: string[]) => {
  for (const key of keys) await pane.page.keyboard.press(key);
};
const left = (text: string) => tab().getByText(text, { exact: true }).waitFor();
const tick = (n: number) => pane.card().getByRole('checkbox', { name: `Change ${n}` });
const polish = (path: string) =>
  toolUse('edit', {
    path,
    edits: Object.entries({ Monday: 'Friday', 月曜: '金曜', 12: '14' }).map(([old_text, new_text]) => ({
      old_text,
      new_text,
    })),
  });

async function review(...calls: ReturnType<typeof toolUse>[]) {
  pane.api.reply(calls);
  await pane.send('Polish it');
  await button('Review in editor').click();
  await left('3 to review');
}

async function finish(answer: () => Promise<unknown>) {
  pane.api.reply('Done.');
  await answer();
  await pane.idle();
}

test('by keyboard: accept one change, reject the next, reword the last; only then does the disk change', async () => {
  await review(polish('keys.md'));
  await press('Alt+ArrowDown', 'Alt+ArrowUp', 'Control+Enter', 'Control+Shift+Backspace');
  await left('1 to review');
  await pane.page.keyboard.type('Now: ');
  await eventually(async () => expect([await tick(1).isChecked(), await tick(2).isChecked()]).toEqual([true, false]));
  await pane.card().getByText('Now:').waitFor();
  expect(disk('keys.md')).toBe(BEFORE);
  await finish(() => button('Apply').click());
  expect(disk('keys.md')).toBe(note('Friday', '月曜', '14').replace('A bag', 'Now: A bag'));
  await tab().waitFor({ state: 'detached' });
  expect(await pane.page.locator('.csl-rewording').count()).toBe(0);
});

test('the tab follows ticks on the card, and what was typed outlasts the tab and a visit to another chat', async () => {
  await review(polish('ticks.md'));
  await pane.page.keyboard.type('Yes. ');
  await tick(3).click();
  await left('2 to review');
  await pane.page.evaluate(() => app.workspace.detachLeavesOfType('consilience-review'));
  await button('New chat').click();
  await button('Chat history').click();
  await pane.page.locator('li button[aria-describedby]').first().click();
  await button('Review in editor').click();
  await tab().getByText('Yes.').waitFor();
  await finish(() => button('Allow once').click());
  expect(disk('ticks.md')).toBe(note('Friday', '金曜', '12').replace('We', 'Yes. We'));
});

test.each(['Deny', 'Stop'])('after %s the rewording is offered back, also after a reload', async (end) => {
  await review(polish(`${end}.md`));
  await pane.page.keyboard.type('Mine. ');
  if (end === 'Deny') pane.api.reply('Very well.');
  await button(end).click();
  await left('This proposal is no longer waiting.');
  await pane.idle();
  await pane.page.reload();
  await pane.page.locator('.csl-rewording').getByText('Mine. We open the shop on Friday').waitFor();
  await button('Discard rewording').click();
  await tab().waitFor({ state: 'detached' });
  expect(disk(`${end}.md`)).toBe(BEFORE);
});

test('a rewording that an untick hid is offered back, although typing went on in the tab', async () => {
  await review(polish('hidden.md'));
  await pane.page.keyboard.type('First. ');
  await tick(1).click();
  await left('2 to review');
  await tab().getByRole('textbox').press('Control+End');
  await pane.page.keyboard.type('Second.');
  await finish(() => button('Apply').click());
  expect(disk('hidden.md')).toBe(`${note('Monday', '金曜', '14')}Second.`);
  await pane.page.locator('.csl-rewording').getByText('First. We open the shop on Friday').waitFor();
  await button('Discard rewording').click();
  await tab().waitFor({ state: 'detached' });
});

test('a rewording counts as applied when a move rewrote its link, or when its own move was left out', async () => {
  await review(polish('linking.md'), toolUse('move', { from: 'target.md', to: 'moved.md' }));
  await pane.page.keyboard.type('See [[target#Launch|it]]. ');
  await finish(() => button('Apply all 2 files').click());
  expect(disk('linking.md')).toContain('See [[moved#Launch|it]]. We open');
  await tab().waitFor({ state: 'detached' });

  await review(polish('staying.md'), toolUse('move', { from: 'staying.md', to: 'gone.md' }));
  await pane.page.keyboard.type('Mine. ');
  await pane.card().getByRole('checkbox', { name: 'Move it' }).click();
  await finish(() => button('Apply').click());
  expect(disk('staying.md')).toContain('Mine. We open');
  await tab().waitFor({ state: 'detached' });
  expect(await pane.page.locator('.csl-rewording').count()).toBe(0);
});

test('only the words that differ are marked, in Japanese too', async () => {
  await review(polish('words.md'));
  expect(await tab().locator('.cm-changedText').allTextContents()).toEqual(['Friday', '金曜', '14']);
  await finish(() => button('Deny').click());
});

test('each file of a card is reviewed in the same tab', async () => {
  await review(polish('one.md'), polish('two.md'));
  await button('Reject').first().click();
  await tab().getByRole('combobox').selectOption({ label: 'two.md' });
  await button('Reject').last().click();
  await finish(() => button('Apply all 2 files').click());
  expect([disk('one.md'), disk('two.md')]).toEqual([note('Monday', '金曜', '14'), note('Friday', '金曜', '12')]);
});

test('commands deny and allow the card that is showing, and leave the cursor in the note', async () => {
  const offered = () =>
    pane.page.evaluate(() => app.commands.listCommands().filter(({ id }) => id.endsWith('-card')).length);
  expect(await offered()).toBe(0);
  await pane.open('command.md');
  for (const [id, day] of [
    ['deny-card', 'Monday'],
    ['allow-card', 'Friday'],
  ]) {
    pane.api.reply(edit('command.md', 'Monday', 'Friday'));
    await pane.send('Change it');
    await pane.card().waitFor();
    await button('Chat history').click();
    expect(await offered()).toBe(0);
    await button('Back to the chat').click();
    await pane.page.locator('.cm-content').click();
    await finish(() => pane.command(id));
    expect(disk('command.md')).toContain(day);
    expect(await pane.page.locator('.cm-content:focus').count()).toBe(1);
  }
});

test('a new note can be seen rendered and a canvas is a picture, with nothing loaded', async () => {
  pane.api.reply([
    toolUse('write', { path: 'New.md', content: '---\ntags: [a]\n---\n# Title\n\nSome **bold** words.\n' }),
    toolUse('write', { path: 'Map.canvas', content: JSON.stringify(CANVAS, null, 2) }),
  ]);
  await pane.send('Make them');
  await button('Show rendered', pane.card()).click();
  await pane.card().locator('strong', { hasText: 'bold' }).waitFor();
  await pane.card().getByRole('img', { name: 'Canvas. Nodes: 3, connections: 1' }).scrollIntoViewIfNeeded();
  expect(await pane.card().locator('.csl-canvas .csl-remark').allTextContents()).toEqual([
    '2 nodes overlap.',
    'Not in the vault now: Gone.md',
  ]);
  expect(await pane.page.locator('.csl-pane img').count()).toBe(0);
  expect(await button('Open file').first().textContent()).toBe('Open file');
  await button('Show source', pane.card()).last().click();
  await pane.card().getByText('"nodes": [').waitFor();
});

test('a canvas misses only what its card does not put in place, and its waiting chip has the whole picture', async () => {
  const nodes = ['Made.md', 'Arrived.md', 'Gone.md'].map((file, at) => card(file, at * 300, { type: 'file', file }));
  pane.api.reply([
    toolUse('write', { path: 'Made.md', content: 'New.\n' }),
    toolUse('move', { from: 'one.md', to: 'Arrived.md' }),
    toolUse('write', { path: 'Plan.canvas', content: JSON.stringify({ nodes, edges: [] }) }),
  ]);
  await pane.send('Make them');
  const missing = (paths: string) => pane.card().getByText(`Not in the vault now: ${paths}`, { exact: true }).waitFor();
  await missing('Gone.md');
  const body = pane.thread().locator('.csl-file-body:has(.csl-canvas)');
  const [outer, picture] = [(await body.boundingBox())!, (await body.locator('.csl-canvas-plane').boundingBox())!];
  expect(picture.y + picture.height).toBeLessThanOrEqual(outer.y + outer.height);
  expect(outer.height).toBeLessThan(120);
  expect(await body.getByText('Not in the vault').isVisible()).toBe(false);
  expect(await body.locator('[data-fault="missing"]').allTextContents()).toEqual(['Gone.md']);
  await pane.card().getByRole('checkbox', { name: 'Made.md' }).click();
  await missing('Made.md, Gone.md');
});
