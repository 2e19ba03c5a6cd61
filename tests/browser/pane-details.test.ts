import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { hold, httpError, stop, text, toolUse } from '../support/fake-api';
import { edit, eventually, read, sharedPane } from './shared-pane';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const NINE = Array.from({ length: 9 }, (_, n) => `N${n}`);
const pane = sharedPane({
  files: {
    'Pricing.md': 'A bag costs 1,800 yen.\n',
    'Roast profiles.md': '---\naliases: [Curves]\n---\nFirst crack at 196.\n',
    'Secret.md': '---\nprivate: true\n---\nHidden.\n',
    'Empty.md': '',
    'Typed.md': 'Typed text.\n',
    'Cited.md': 'Mine.[^1] More.\n\n[^1]: My source.\n',
    'Trip.md': '# Trip\n\n## Costs\nDear.\n',
    'Old.md': 'old\n',
    'Draft.md': 'one\n',
    'List.md': '- a\n\t- b\n',
    'Long.md': Array.from({ length: 60 }, (_, n) => `Line ${n} of the plan.\n`).join(''),
    'photo.png': Buffer.from(PIXEL, 'base64'),
    ...Object.fromEntries(NINE.map((name) => [`${name}.md`, `Text of ${name}\n`])),
  },
});
const { box, button, turn } = pane;
const all = (selector: string) => pane.page.locator(selector);
const pills = () => all('.csl-composer .csl-pill');
const reply = () => all('.csl-reply').last();
const rows = (title: string) => all('.csl-history-row').filter({ hasText: title });
const sent = () => JSON.stringify(pane.api.lastRequest.body.messages);
const failure = () => httpError(400, { message: 'No.' });
const newChat = () => pane.command('new-chat');

async function pick(typed: string) {
  await box().pressSequentially(typed);
  await pane.page.getByRole('option').first().click();
}

async function fromRowMenu(title: string, entry: string) {
  await rows(title)
    .getByRole('button', { name: /^Actions/ })
    .click();
  await pane.choose(entry);
}

test('an image that is merely open says so, and is sent once it is attached', async () => {
  await pane.open('photo.png');
  await pills().getByText('name only').waitFor();
  await pick('@photo');
  await eventually(async () => expect(await pills().allInnerTexts()).toEqual(['photo.png']));
  await turn('Look', 'Red.');
  expect(sent()).toContain('"type":"image"');
  await pane.page.evaluate(() => app.workspace.detachLeavesOfType('image'));
});

test('the ninth note says that only its name is sent, and a private one is not counted', async () => {
  await pick('@Secret');
  await all('.csl-pill.is-withheld').waitFor();
  for (const name of NINE) await pick(`@${name}`);
  expect(await pills().filter({ hasText: 'name only' }).allInnerTexts()).toEqual([expect.stringContaining('N8')]);
  await turn('Compare', 'Alike.');
  expect(NINE.filter((name) => !sent().includes(`Text of ${name}`))).toEqual(['N8']);
});

test.each(['@Roast prof', '@curv', '[[Curv'])('%s completes', async (typed) => {
  await pick(typed);
  expect(await box().inputValue()).toBe('[[Roast profiles]] ');
  await turn('Go', 'Done.');
  expect(sent()).toContain('First crack');
});

test('a typed link attaches its note, unless that is private or its pill is removed', async () => {
  await box().fill('[[pricing#Bags|it]], [[Secret]], [[N1]] and [[Nothing]].');
  await button('Remove N1').click();
  await turn(await box().inputValue(), 'Done.');
  expect(sent()).toContain('1,800 yen');
  expect(sent()).not.toMatch(/Hidden|Secret\.md|Text of N1/);
});

test('a double click on Send runs the turn, and what a failure left in the queue goes first', async () => {
  const gate = hold();
  pane.api.reply(gate, failure());
  await box().fill('Start');
  await button('Send').dblclick({ delay: 60 });
  await pane.send('Apple');
  await all('.csl-queue').waitFor();
  gate.release();
  await all('.csl-ending[data-kind=failed]').waitFor();
  await turn('Banana', 'Both.');
  expect(sent()).toMatch(/Start.*Apple.*Banana/);
  expect(await all('.csl-bubble').allInnerTexts()).toEqual(['Start', 'Apple', 'Banana']);
});

test('a continued reply is one text, and replies are inserted in order', async () => {
  await turn('Code', ['```\nconst ans', stop('max_tokens')], 'wer = 42;\n```');
  expect(await all('.csl-reply pre').allInnerTexts()).toEqual(['const answer = 42;']);
  await turn('More', 'Second.');
  await pane.open('Empty.md');
  for (const one of await all('.csl-turn').all()) {
    await one.hover();
    await button('Insert at cursor', one).click();
  }
  await eventually(() => expect(pane.disk('Empty.md')).toBe('```\nconst answer = 42;\n```\n\nSecond.'));
});

test('a chat that fails out of sight says so, and its export has the failure and the attachments', async () => {
  const gate = hold();
  pane.api.reply(gate, failure());
  await pick('@Secret');
  await pick('@Pricing');
  await pane.send('Doomed');
  await eventually(() => expect(pane.api.unplayed).toBe(0));
  await newChat();
  gate.release();
  await all('.notice').getByText('“Doomed” failed.').waitFor();
  await pane.page.evaluate(() => document.querySelector('.notice')?.remove());
  await button('Chat history').click();
  await rows('Doomed').getByText('Failed').waitFor();
  await fromRowMenu('Doomed', 'Export to a note');
  await eventually(() => expect(pane.disk('Doomed.md')).toContain('Attached: (name withheld), ` Pricing.md `'));
  expect(pane.disk('Doomed.md')).toContain('> Failed: ');
});

test('a chat keeps its date when it is renamed, and an unused fork is not kept', async () => {
  await turn('Older', 'Yes.');
  await newChat();
  await turn('Newer', 'Yes.');
  await all('.csl-user').hover();
  await button('Edit or rewind from this message').click();
  await pane.choose('Edit and resend this message');
  await eventually(async () => expect(await box().inputValue()).toBe('Newer'));
  const folder = join(pane.preview.vault, '.consilience/chats');
  const logs = () => readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  await button('Chat history').click();
  await eventually(async () => expect(await rows('Newer').count()).toBe(2));
  const withFork = logs().length;
  await newChat();
  await eventually(() => expect(logs()).toHaveLength(withFork - 1));
  for (const name of logs()) utimesSync(join(folder, name), 1, 1);
  await button('Chat history').click();
  await fromRowMenu('Older', 'Rename');
  await pane.page.getByLabel('Chat title').fill('Renamed');
  await pane.page.keyboard.press('Enter');
  await rows('Renamed').waitFor();
  expect((await all('.csl-history-row button.csl-plain').allInnerTexts()).slice(0, 2)).toEqual(['Newer', 'Renamed']);
});

test('a hit in the history opens at its match', async () => {
  const filler = 'Filler.\n\n'.repeat(40);
  await turn('Animals', `${filler}A Quokka smiles.\n\n${filler}`);
  await turn('More', filler);
  await newChat();
  await button('Chat history').click();
  await pane.page.getByLabel('Search chats').fill('quokka');
  await all('.csl-history-excerpt').waitFor();
  await button('Animals').click();
  await button('Jump to the latest').waitFor();
  expect(await all('[data-match]').innerText()).toBe('A Quokka smiles.');
  const [match, thread] = [(await all('[data-match]').boundingBox())!, (await pane.thread().boundingBox())!];
  expect(Math.abs(match.y - thread.y - thread.height / 2)).toBeLessThan(50);
});

test('calls of one kind share a chip, a learning starts closed and reads as text, and silence is explained', async () => {
  const lists = Array.from({ length: 8 }, () => toolUse('list'));
  await pane.setMode('Auto-edit');
  await turn('Go', lists, toolUse('learn', { title: 'Tea', content: 'Aya prefers tea.' }), 'Done.');
  expect(await all('.csl-chip-toggle').allInnerTexts()).toEqual([expect.stringMatching(/ \(8 times\)$/), 'Learned']);
  expect(await all('.csl-chip-body').count()).toBe(0);
  await button('Learned').click();
  expect(await all('.csl-chip-body').innerText()).toMatch(/^Aya prefers tea\.\s+\S*Tea\S*\s+Allowed/);
  await turn('And?', text(' '));
  await pane.thread().getByText('without a reply').waitFor();
});

test('LaTeX delimiters, lists from right to left, footnotes and code are drawn', async () => {
  const source = String.raw`Area \(\pi r^2\)[^1], not \[1\].

\[
a
- b
\]

- שלום

- עולם

[^1]: Of a circle.`;
  await turn('Go', `${source}\n\n\`\`\`js\nconst a = "<b>"; // one\n\`\`\``);
  await eventually(async () => expect(await reply().locator('[role=math] mjx-math').count()).toBe(2));
  expect(await reply().innerText()).toContain('not [1].');
  expect(await reply().locator('li:dir(rtl)').count()).toBe(2);
  expect(await reply().locator('.csl-footnote').allInnerTexts()).toEqual(['[1]', '[1]']);
  const colourOf = (selector: string) =>
    reply()
      .locator(selector)
      .evaluate((one) => getComputedStyle(one).color);
  expect(await colourOf('[data-token=keyword]')).not.toBe(await colourOf('pre'));
  expect(await reply().locator('pre').innerText()).toBe('const a = "<b>"; // one');
});

test('a full stop stays on the line of its pill at any width', async () => {
  await turn('Go', read('Pricing.md'), '一袋の値段はこのノートに書いてあります[[Pricing#L1]]。');
  await reply().locator('.is-citation').waitFor();
  const widthsThatBreak = await reply()
    .locator('p')
    .evaluate((paragraph) =>
      Array.from({ length: 300 }, (_, n) => 120 + n).filter((width) => {
        paragraph.style.width = `${width}px`;
        return (
          paragraph.getBoundingClientRect().bottom -
            paragraph.querySelector('.is-citation')!.getBoundingClientRect().bottom >
          12
        );
      }),
    );
  expect(widthsThatBreak).toEqual([]);
});

test('in a window 800 px high, a card shows three changes and leaves some thread', async () => {
  await pane.page.setViewportSize({ width: 1280, height: 800 });
  const edits = [5, 25, 45].map((n) => ({ old_text: `Line ${n} of`, new_text: `Row ${n} of` }));
  pane.api.reply(toolUse('edit', { path: 'Long.md', edits }));
  await pane.send('Edit');
  await pane.card().getByLabel('Change 3').waitFor();
  const [body, last] = [(await all('.csl-card-body').boundingBox())!, (await all('.csl-hunk').nth(2).boundingBox())!];
  expect(last.y + last.height).toBeLessThanOrEqual(body.y + body.height);
  expect((await pane.thread().boundingBox())!.height).toBeGreaterThan(80);
});

test('an export explains a turn without a reply', async () => {
  await turn('Silent', text(' '));
  await button('Chat history').click();
  await fromRowMenu('Silent', 'Export to a note');
  await eventually(() => expect(pane.disk('Silent.md')).toMatch(/## Consilience\s+> .*without a reply/));
});

test('a footnote leads to its text in the same reply, and back', async () => {
  await turn('First', 'One[^my-note].\n\n[^my-note]: Earlier.');
  await turn('Second', `Two[^my-note], not [^a-z].\n\n${'Filler.\n\n'.repeat(60)}[^my-note]: Later.`);
  const focused = () =>
    all('.csl-footnote > :focus').evaluate((link) => {
      const { x, y } = link.getBoundingClientRect();
      return document.elementFromPoint(x + 4, y + 4) === link && link.closest('p')!.innerText;
    });
  await reply().locator('sup a').click();
  expect(await focused()).toBe('[my-note] Later.');
  await pane.page.keyboard.press('Enter');
  expect(await focused()).toBe('Two[my-note], not [^a-z].');
});

test('a full diff links to its note after a rename, and not to a namesake', async () => {
  await pane.setMode('Auto-edit');
  await turn('Go', read('Draft.md'), edit('Draft.md', 'one', 'two'), 'Done.');
  await pane.page.evaluate(async () => {
    await app.vault.rename(app.vault.getFileByPath('Draft.md'), 'Final.md');
    await app.vault.create('Draft.md', 'Another.');
  });
  await all('.csl-preview-toggle').click();
  for (const place of ['.csl-chip-body', '.csl-changes']) {
    await button('Open the full diff', all(place)).click();
    await all('.csl-full-diff-head').getByRole('link', { name: 'Final.md' }).click();
    await all('.cm-content').getByText('two').waitFor();
    await pane.page.evaluate(() => {
      for (const type of ['markdown', 'consilience-diff']) app.workspace.detachLeavesOfType(type);
    });
  }
});

test('an inline edit outdents and rewords a line that is selected without its indent', async () => {
  await pane.open('List.md');
  await pane.page.evaluate(() =>
    app.workspace.activeEditor.editor.setSelection({ line: 1, ch: 1 }, { line: 1, ch: 4 }),
  );
  pane.api.reply(({ system }) => (system.includes('<passage>') ? '<passage>- B</passage>' : '- B'));
  await pane.command('edit-selection');
  await all('.csl-edit input').fill('Outdent, in capitals');
  await pane.page.keyboard.press('Enter');
  await button('Accept').click();
  await eventually(() => expect(pane.disk('List.md')).toBe('- a\n- B\n'));
});

test('a link to a note that the turn changed is not doubted, unless it cites lines', async () => {
  await pane.setMode('Auto-edit');
  const extract = toolUse('extract', { path: 'Trip.md', heading: 'Costs', to: 'Costs.md' });
  await turn('Go', extract, 'See [[Costs|new]], [[Costs#L2|line]] and [[N1|other]].');
  await eventually(async () => expect(await reply().locator('.is-unread').allInnerTexts()).toEqual(['line', 'other']));
});

test('a summary links to no namesake of a deleted note, and to a new note again after a redo', async () => {
  await pane.setMode('Full access');
  await turn(
    'Go',
    [toolUse('delete', { path: 'Old.md' }), toolUse('write', { path: 'Made.md', content: 'new' })],
    'Done.',
  );
  const linked = (...paths: string[]) =>
    eventually(async () => expect(await all('.csl-changed-path a').allInnerTexts()).toEqual(paths));
  await button('Undo').click();
  await linked('Old.md');
  await button('Redo').click();
  await linked('Made.md');
  await pane.page.evaluate(async () => void (await app.vault.create('Old.md', 'Another.')));
  await all('.csl-preview-toggle').click();
  await all('.csl-changes .csl-file').first().waitFor();
  await linked('Made.md');
});

test('a typed link keeps its note through a rename', async () => {
  await box().fill('See [[Typed]].');
  await pills().getByText('Typed').waitFor();
  await pane.page.evaluate(() => app.vault.rename(app.vault.getFileByPath('Typed.md'), 'Retitled.md'));
  await pills().getByText('Retitled').waitFor();
  await turn('See [[Typed]].', 'Seen.');
  expect(sent()).toContain('Typed text.');
});

test('a reply that is inserted within a line keeps its blocks, and leaves the note its footnotes', async () => {
  await turn('Go', '# Theirs[^1]\n\n[^1]: Their source.');
  await pane.open('Cited.md');
  await pane.page.evaluate(() => app.workspace.activeEditor.editor.setCursor({ line: 0, ch: 10 }));
  await button('Insert at cursor').click();
  const expected = 'Mine.[^1] \n\n# Theirs[^1-2]\n\n[^1-2]: Their source.\n\nMore.\n\n[^1]: My source.\n';
  await eventually(() => expect(pane.disk('Cited.md')).toBe(expected));
});

test('a note that goes with several queued messages is sent once, and counts once', async () => {
  const gate = hold();
  pane.api.reply(gate, 'Yes.').reply('Read.');
  await pane.send('Start');
  for (const name of NINE.slice(0, 8)) await pane.send(`[[Pricing]] or [[${name}]]?`);
  await eventually(async () => expect(await all('.csl-queue').getByText('Queued').count()).toBe(8));
  gate.release();
  await pane.idle();
  expect(sent().match(/1,800 yen/g)).toHaveLength(1);
  expect(sent().match(/Text of N/g)).toHaveLength(7);
});

test('a typed link to a private note takes no place among the first eight', async () => {
  await box().fill(['Secret', ...NINE].map((name) => `[[${name}]]`).join(' '));
  await eventually(async () => expect(await pills().allInnerTexts()).toEqual(['Secret', ...NINE.slice(0, 8)]));
});

test('an export keeps the footnotes of its replies apart', async () => {
  await turn('Notes', 'One[^1]\n\n[^1]: First.');
  await turn('More', 'Two[^1]\n\n[^1]: Second.');
  await button('Chat history').click();
  await fromRowMenu('Notes', 'Export to a note');
  await eventually(() => expect(pane.disk('Notes.md')).toContain('Two[^1-2]\n\n[^1-2]: Second.'));
  expect(pane.disk('Notes.md')).toContain('One[^1]\n\n[^1]: First.');
});
