/** Ten everyday jobs through the pane, with a scripted model, on the sample vault and on a real personal one. */
import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { sampleVault, type VaultFiles } from '../../scripts/preview/scratch-vault';
import { toolUse, type Script } from '../support/fake-api';
import { japanesePdf } from '../support/japanese-pdf';
import { describeWithData, sharedPath } from '../support/shared-data';
import { tempVault } from '../support/temp-vault';
import { edit, eventually, read, sharedPane } from './shared-pane';

const ARCHIVE = 'data/vaults/kepano.tar.gz';
const IMPORTED = (n: number) => `---\r\n# imported\r\nzip: "007"\r\npublish: true\r\n---\r\nNote ${n}\r\n`;
const ADDED = {
  'Notes/Lisbon decision.md': '# Lisbon\n\nPlans.\n\nWe chose the night train because flights were dear.\n',
  'Notes/Kyoto ideas.md': 'See the moss garden.\n',
  'Notes/Index.md': '[[Kyoto ideas]], [[References/Blade Runner|that film]] and [[Fushimi Inary]]\n',
  'Notes/挨拶.md': '見出し\nおはようございます\n',
  'Daily/2026-03-30.md': 'Fixed the bike.\n',
  'Daily/2026-03-31.md': 'Priced a box.\n',
  'Daily/2026-04-01.md': 'Read a novel.\n',
  'Daily/2026-04-08.md': 'Too late for the review.\n',
  'Inbox/Untitled.md': 'Soup: miso, tofu.\n',
  'Inbox/無題.md': '金曜に電話する\n',
  'Attachments/報告.pdf': japanesePdf('はじめに', '売上は二割増えた'),
  ...Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`Imported/${n}.md`, IMPORTED(n)])),
};

/** What the jobs rely on in the real vault, and the sample vault lacks. */
const REFERENCES = {
  'References/Blade Runner.md': '---\ncategories:\n  - "[[Movies]]"\n---\n',
  'References/Out of Control.md': '---\ncategories:\n  - "[[Books]]"\n---\n',
  'References/Kyoto.md': 'A city of temples.\n',
  'References/Fushimi Inari.md': 'A shrine in [[Kyoto]].\n',
};

describe('on the sample vault', () => jobs(sampleVault, { ...ADDED, ...REFERENCES }));

describeWithData(ARCHIVE, 'on a real vault', () => {
  const unpacked = tempVault();
  execFileSync('tar', ['-xzf', sharedPath(ARCHIVE), '-C', unpacked]);
  jobs(`${unpacked}/kepano`, ADDED);
});

function jobs(copyOf: string, files: VaultFiles) {
  const pane = sharedPane({ copyOf, files });
  const { button, disk } = pane;
  const shown = () => pane.api.requests.flatMap(({ toolResults }) => toolResults.map(({ text }) => text)).join('\n');
  const opened = () =>
    pane.page.evaluate(() => [
      app.workspace.getActiveFile()?.path,
      app.workspace.activeEditor?.editor?.getCursor().line,
    ]);
  beforeAll(() => pane.preview.indexed());

  /** The job must take exactly these approvals. */
  async function job(message: string, approvals: string[], ...replies: Script[]) {
    const first = pane.api.requests.length;
    for (const reply of replies) pane.api.reply(reply);
    await pane.send(message);
    for (const title of approvals) {
      await pane.card().getByText(title).waitFor();
      await button(/^Allow( once)?$/, pane.card()).click();
    }
    await pane.idle();
    expect(
      pane.api.requests.slice(first).flatMap(({ toolResults }) => toolResults.filter(({ isError }) => isError)),
    ).toEqual([]);
  }

  test('recall a past decision with its source', async () => {
    await job(
      'Why the train?',
      [],
      toolUse('search', { query: 'why train Lisbon' }),
      'Flights were dear [[Notes/Lisbon decision.md#L5]].',
    );
    expect(shown()).toContain('5\tWe chose the night train');
    await pane.thread().getByText('Where this came from').waitFor();
    await pane.thread().getByRole('link', { name: 'Lisbon decision' }).first().click();
    await eventually(async () => expect(await opened()).toEqual(['Notes/Lisbon decision.md', 4]));
  });

  test('reorganise a folder with its links intact', async () => {
    const moves = [
      { from: 'References/Blade Runner.md', to: 'References/Movies/' },
      { from: 'References/Out of Control.md', to: 'References/Books/' },
    ];
    await job(
      'Sort References',
      ['files. Apply these changes?'],
      toolUse('list', { folder: 'References', properties: ['categories'] }),
      toolUse('move', { moves }),
      'Moved.',
    );
    expect(shown()).toMatch(/Blade Runner\.md\t.*Movies/);
    expect(disk('References/Books/Out of Control.md')).not.toBeNull();
    expect(disk('Notes/Index.md')).toContain('[[References/Movies/Blade Runner|that film]]');
  });

  test('merge two duplicate notes', async () => {
    const kyoto = disk('References/Kyoto.md');
    await job(
      'Merge the Kyoto notes',
      ['3 files. Apply these changes?'],
      [read('References/Kyoto.md'), read('Notes/Kyoto ideas.md'), toolUse('graph', { entity: 'Kyoto ideas' })],
      [
        toolUse('write', { path: 'References/Kyoto.md', content: `${kyoto}\nSee the moss garden.\n` }),
        edit('Notes/Index.md', '[[Kyoto ideas]]', '[[Kyoto]]'),
        toolUse('delete', { path: 'Notes/Kyoto ideas.md' }),
      ],
      'Merged.',
    );
    expect([disk('Notes/Kyoto ideas.md'), disk('References/Kyoto.md')]).toEqual([
      null,
      `${kyoto}\nSee the moss garden.\n`,
    ]);
  });

  test('clean the properties of 200 notes with one approval, and undo it with one click', async () => {
    const all = () => Array.from({ length: 200 }, (_, n) => disk(`Imported/${n}.md`));
    const before = all();
    await job(
      'Clean up',
      ['200 files. Apply these changes?'],
      toolUse('set_properties', { paths: ['Imported'], remove: ['publish'], set: { status: 'kept' } }),
      'Cleaned.',
    );
    expect(all()).toEqual(before.map((text) => text!.replace('publish: true', 'status: kept')));
    await button('Undo').click();
    await button('Undone').waitFor();
    expect(all()).toEqual(before);
  });

  test('write a weekly review from daily notes', async () => {
    await job(
      'Review the week of 30 March',
      ['wants to edit Notes/2026-W14.md'],
      [
        toolUse('skill', { name: 'daily-notes' }),
        toolUse('list', { folder: 'Daily', date_from: '2026-03-30', date_to: '2026-04-05' }),
      ],
      (request) => request.toolResults[1].text.match(/^Daily\S+/gm)!.map(read),
      (request) =>
        toolUse('write', {
          path: 'Notes/2026-W14.md',
          content: request.toolResults.map(({ text }) => text.replace(/^\d+\t/, '- ').split('\n')[0]).join('\n'),
        }),
      'Written.',
    );
    expect(disk('Notes/2026-W14.md')).toBe('- Fixed the bike.\n- Priced a box.\n- Read a novel.');
  });

  test('summarise a PDF with page links', async () => {
    await job('報告を要約して', [], read('Attachments/報告.pdf'), '売上が増えました [[報告.pdf#page=2]]');
    expect(shown()).toContain('[Page 2 of 2]\n売上は二割増えた');
    await pane.thread().locator('.csl-markdown').getByRole('link').click();
    await eventually(async () => expect((await opened())[0]).toBe('Attachments/報告.pdf'));
  });

  test('sort an inbox', async () => {
    const moves = [
      toolUse('move', { from: 'Inbox/Untitled.md', to: 'References/Miso soup.md' }),
      toolUse('move', { from: 'Inbox/無題.md', to: 'Notes/電話.md' }),
    ];
    await job(
      'Sort my inbox',
      ['2 files. Apply these changes?'],
      toolUse('grep', { pattern: '.', path: 'Inbox' }),
      moves,
      'Sorted.',
    );
    expect([disk('References/Miso soup.md'), disk('Notes/電話.md'), disk('Inbox/無題.md')]).toEqual([
      ADDED['Inbox/Untitled.md'],
      ADDED['Inbox/無題.md'],
      null,
    ]);
  });

  test('repair broken links', async () => {
    const report = toolUse('graph', { report: 'broken_links', folder: 'Notes' });
    await job(
      'Repair links',
      ['wants to edit Notes/Index.md'],
      report,
      edit('Notes/Index.md', 'Inary', 'Inari'),
      report,
      'Repaired.',
    );
    expect(pane.api.requests.slice(-3).map(({ toolResults }) => toolResults[0].text.includes('Fushimi Inary'))).toEqual(
      [true, false, false],
    );
  });

  test('research on the web and learn from it', async () => {
    const server = createServer((_, response) =>
      response
        .setHeader('content-type', 'text/html')
        .end('<title>Tea</title><article><p>Gyokuro is brewed at fifty degrees.</p></article>'),
    );
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening).unref());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/tea`;
    const learn = toolUse('learn', {
      title: 'Gyokuro',
      content: 'Gyokuro is brewed at fifty degrees.',
      sources: [url],
    });
    await job(
      `Read ${url} and remember it`,
      ['Open this address?', 'Save to the knowledge base?'],
      toolUse('fetch', { url }),
      learn,
      'Saved.',
    );
    server.close();
    expect(disk('Consilience/Learnings/Gyokuro.md')).toContain(url);
    await pane.command('new-chat');
    await pane.page.locator('.csl-welcome').waitFor();
    await job('How is gyokuro brewed?', [], 'Cool.');
    expect(pane.api.lastRequest.userText).toContain('fifty degrees');
  });

  test('translate a selection', async () => {
    await pane.open('挨拶');
    await pane.page.evaluate(() =>
      app.workspace.activeEditor.editor.setSelection({ line: 1, ch: 0 }, { line: 1, ch: 9 }),
    );
    await job(
      'Translate this',
      ['wants to edit Notes/挨拶.md'],
      (request) => edit('Notes/挨拶.md', /<selection.*\n2\t(.*)/.exec(request.userText)![1], 'Good morning'),
      'Done.',
    );
    expect(disk('Notes/挨拶.md')).toBe('見出し\nGood morning\n');
  });
}
