import { openVault, placesOf } from '../support/open-vault';
import { quoteLines } from '../../src/text/numbered-lines';
import { tempVault } from '../support/temp-vault';

const continuation = (text: string) => {
  const [, offset, column] = /read with offset: (\d+)(?:, column: (\d+))?/.exec(text) ?? [];
  return offset ? { offset: Number(offset), column: Number(column ?? 1) } : undefined;
};

describe('read', () => {
  test('gives numbered lines that can be cited, however the note was saved', async () => {
    const { prepare, run } = await openVault({ 'ガイド #1 100%.md': '\uFEFFone\r\n\ttwo 🙂\r\nthree\r\n' });
    const output = await run(await prepare('read', { path: 'ガイド #1 100%.md'.normalize('NFD'), offset: 2 }));
    expect(output.text).toBe('2\t\ttwo 🙂\n3\tthree');
    expect(output.passages).toEqual([{ path: 'ガイド #1 100%.md', lines: [2, 3], span: [0, output.text.length] }]);
    expect(output.saw).toMatchObject([{ path: 'ガイド #1 100%.md', version: expect.any(String), part: true }]);
  });

  test('a folder gives each of its open notes once, in parts', async () => {
    const many = Array.from({ length: 30 }, (_, n) => [`Work/Deep/${n}.md`, `note-${n}. ${'x'.repeat(2000)}`]);
    const { prepare, run, call } = await openVault({
      ...Object.fromEntries(many),
      'Work/A.md': '\uFEFFone\r\ntwo\r\n',
      'Work/Big.md': 'x'.repeat(20_000),
      'Work/Diary.md': '---\nprivate: true\n---\nSECRET',
      'Work/data.csv': 'CELL',
      'Workshop/B.md': 'OTHER',
    });
    const { text, passages, saw } = await run(await prepare('read', { path: 'Work' }));
    expect(text).toMatch(/^Work\/A.md\n1\tone\n2\ttwo\n\nWork\/Big.md\n\[Too long/);
    expect([passages![0], saw![0]]).toEqual([
      { path: 'Work/A.md', lines: [1, 2], span: [10, 21] },
      { path: 'Work/A.md', version: expect.any(String) },
    ]);
    const whole = text + (await call('read', { path: 'Work', ...continuation(text) }));
    expect(whole.match(/note-\d+/g)!.sort()).toEqual(many.map((_, n) => `note-${n}`).sort());
    expect(whole).toMatch(/End of the folder/);
    expect(whole).not.toMatch(/SECRET|Diary|CELL|OTHER/);
  });

  test('a huge note comes as a bounded excerpt with a way to continue', async () => {
    const { call } = await openVault({
      'big.txt': 'a line of some length\n'.repeat(480_000),
      'line.txt': 'x'.repeat(5e6),
    });
    for (const path of ['big.txt', 'line.txt']) {
      const text = await call('read', { path });
      expect(text.length).toBeLessThan(60_000);
      expect(text).toContain('[Incomplete');
      expect(continuation(await call('read', { path, ...continuation(text) }))).not.toEqual(continuation(text));
    }
  });

  test('following the continuations gives every character once', async () => {
    const whole = ['start', `a${'🙂'.repeat(50_000)}`, ...Array.from({ length: 2500 }, (_, n) => `line ${n}`)].join(
      '\n',
    );
    const { call } = await openVault({ 'a.txt': whole });
    let joined = '';
    for (let next: ReturnType<typeof continuation> = { offset: 1, column: 1 }; next;) {
      const text = await call('read', { path: 'a.txt', ...next });
      joined += (joined && next.column === 1 ? '\n' : '') + quoteLines(text, [1, Infinity]);
      next = continuation(text);
    }
    expect(joined === whole).toBe(true);
  });

  test('explains what it cannot read', async () => {
    const { call } = await openVault({
      'Notes/Meeting notes.md': 'x',
      'empty.md': '',
      '名簿.csv': Buffer.from([0x96, 0xbc, 0x95, 0xeb]),
    });
    await expect(call('read', { path: 'meeting-notes' })).rejects.toThrow('Did you mean:\nNotes/Meeting notes.md');
    await expect(call('read', { path: 'Notes/Meeting notes.md', offset: 5 })).rejects.toThrow('only 1 line');
    await expect(call('read', { path: '名簿.csv' })).rejects.toThrow('encoding');
    expect(await call('read', { path: '名簿.csv', encoding: 'shift_jis' })).toBe('1\t名簿');
    expect(await call('read', { path: 'empty.md' })).toContain('is empty');
  });

  test('gives PDFs by page and images as images', async () => {
    const texts = ['first', '', null, ...Array<string>(27).fill('more')];
    const { prepare, run, call } = await openVault(
      { 'a.pdf': 'pdf', 'a.png': 'png' },
      {
        media: {
          pdfText: async (_, [first, last] = [1, 30]) => ({
            pageCount: 30,
            pages: texts.map((text, n) => ({ number: n + 1, text })).slice(first - 1, last),
          }),
          fitImage: async (bytes) => ({ mediaType: 'image/png', base64: Buffer.from(bytes).toString('base64') }),
        },
      },
    );
    const { text, passages } = await run(await prepare('read', { path: 'a.pdf' }));
    expect(text).toMatch(/scan[^]*could not be read[^]*pages: "21-"/);
    expect([passages![0]!.subpath, text.slice(...passages![0]!.span)]).toEqual(['#page=1', 'first']);
    expect(await call('read', { path: 'a.pdf', pages: 30 })).toBe('[Page 30 of 30]\nmore\n\n[End of the PDF.]');
    await expect(call('read', { path: 'a.pdf', pages: '5-2' })).rejects.toThrow('one range');
    expect((await run(await prepare('read', { path: 'a.png' }))).content).toEqual([
      { type: 'image', mediaType: 'image/png', base64: 'cG5n' },
    ]);
  });
});

describe('list', () => {
  const files = {
    'Work/march.md': '---\ncreated: 2026-03-31T23:30\nStatus: Draft\ntags: [project/alpha]\nup: "[[Home|top]]"\n---\n',
    'Work/april.md': '---\ncreated: 2026-04-01\nstatus: draft\n---\n#project',
    'Daily/2026-03-05.md': 'text #projection',
    'Daily/和暦.md': '---\ndate: 2026年3月9日\nstatus:\n---\n',
    'pic.png': 'x',
  };
  const paths = (text: string) =>
    text
      .split('\n\n')[0]!
      .split('\n')
      .map((line) => line.split('\t')[0]);

  test('a date range is a real filter, and waits for the index', async () => {
    const { call } = await openVault(files, { metadataDelayMs: 300 });
    const march = { date_from: '2026-03', date_to: '2026-03' };
    expect(paths(await call('list', march))).toEqual(['Daily/2026-03-05.md', 'Daily/和暦.md', 'Work/march.md']);
    expect(await call('list', { ...march, where: { status: 'draft' }, properties: ['status'] })).toBe(
      'Work/march.md\t2026-03-31\t{"status":"Draft"}\n\n[1 in all.]',
    );
    await expect(call('list', { date_from: '03/01/2026' })).rejects.toThrow('YYYY-MM-DD');
  });

  test('a date with its year last is read, unless it could be either of two days', async () => {
    const due = (date: string) => `---\ndue: "${date}"\n---\n`;
    const inMarch = ['March 1st, 2026', 'Sunday, 1 Mar 2026', '25/03/2026', '3/25/2026', '03.03.2026'];
    const others = ['03/04/2026', '04/03/2026', 'April 3, 2026', 'Market 3, 2026', '13/13/2026'];
    const { call } = await openVault(
      Object.fromEntries([...inMarch, ...others].map((date, n) => [`${n}.md`, due(date)])),
    );
    const found = await call('list', { date_field: 'due', date_from: '2026-03', date_to: '2026-03' });
    expect(paths(found)).toEqual(inMarch.map((_, n) => `${n}.md`));
  });

  test('filters by folder, glob, tag and property', async () => {
    const { call } = await openVault(files);
    const expected: [object, string[]][] = [
      [{ folder: 'work/' }, ['Work/april.md', 'Work/march.md']],
      [{ glob: '*.{png,jpg}' }, ['pic.png']],
      [{ glob: '**/2026-??-*' }, ['Daily/2026-03-05.md']],
      [{ glob: '**/2026-{03-0*,W*}.md' }, ['Daily/2026-03-05.md']],
      [{ glob: '2026-03-0[3-9].md' }, ['Daily/2026-03-05.md']],
      [{ tag: '#Project' }, ['Work/april.md', 'Work/march.md']],
      [{ where: { up: 'Home' } }, ['Work/march.md']],
      [{ where: { status: '*' }, sort: 'created' }, ['Work/april.md', 'Work/march.md']],
      [{ where: { status: null }, path: 'Daily' }, ['Daily/2026-03-05.md', 'Daily/和暦.md']],
    ];
    for (const [filter, found] of expected)
      expect([filter, paths(await call('list', filter))]).toEqual([filter, found]);
  });

  test('is bounded and resumable, and shows the folders that a page leaves out', async () => {
    const { call, app } = await openVault(files);
    await app.vault.createFolder('Inbox');
    expect(await call('list', { limit: 1 })).toMatch(
      /offset: 1\.\]\nFolders:\nDaily\/\t2 files\nInbox\/\t0 files\nWork\/\t2 files$/,
    );
    expect(paths(await call('list', { offset: 3 }))).toEqual(['Work/march.md', 'pic.png']);
    expect(await call('list')).toContain('Empty folders:\nInbox/');
  });
});

describe('grep', () => {
  test('takes an emoji for one character', async () => {
    const { call } = await openVault({ 'a.md': 'a😀b\n', 'b.md': 'a-xb\n' });
    for (const pattern of ['a.b', 'a[^x]b', 'a\\Sb']) expect(await call('grep', { pattern })).toContain('a😀b');
    expect(await call('grep', { pattern: 'a..b' })).not.toContain('a😀b');
    expect(await call('grep', { pattern: 'a\\-.b' })).toContain('a-xb');
  });

  test('finds lines in notes as people save them, and follows changes', async () => {
    const { call, prepare, run } = await openVault({
      'a.md': '\uFEFFGuide\r\nother\r\nthe guide\r\n',
      'b.md': 'ガイド\n'.normalize('NFD'),
      'long.txt': `${'x'.repeat(5e6)} guide`,
      'c.bin': 'guide\0',
    });
    const { text, passages } = await run(await prepare('grep', { pattern: 'guide$|^ガイド' }));
    expect(text).toMatch(
      /^a\.md\n1\tGuide\n3\tthe guide\n\nb\.md\n1\tガイド\n\nlong\.txt\n1\t\[from column \d+\]…x+ guide\n\n\[4 matching lines in 3 files\.\]$/,
    );
    expect(passages!.slice(0, 2).map(({ span }) => text.slice(...span))).toEqual(['1\tGuide', '3\tthe guide']);
    expect(await call('grep', { pattern: 'guide\\s+other' })).toBe('[No matches.]');
    expect(await call('grep', { pattern: 'Guide', case_sensitive: true, context: 1 })).toContain(
      'a.md\n1\tGuide\n2\tother\n\n',
    );

    await call('write', { path: 'a.md', content: 'a (guide' });
    await call('move', { from: 'a.md', to: 'z.md' });
    expect(await call('grep', { pattern: '(guide', literal: true, files_only: true })).toBe(
      'z.md\t1\n\n[1 matching line in 1 file.]',
    );
  });

  test('pages through many matches', async () => {
    const { call } = await openVault({ 'a.md': 'x1\nx2\nx3', 'b.md': 'x4\nx5' });
    expect(await call('grep', { pattern: 'x', offset: 2, limit: 2 })).toMatch(
      /^a\.md\n3\tx3\n\nb\.md\n1\tx4\n\n.*offset: 4/,
    );
    expect(await call('grep', { pattern: 'x', path: 'b.md' })).toContain('2 matching lines');
  });

  test('a pattern that would never end is stopped, and the next search works', async () => {
    const { call, prepare, run } = await openVault({ 'a.md': `${'a'.repeat(60)}!` });
    await expect(call('grep', { pattern: '(' })).rejects.toThrow('literal');
    await expect(call('grep', { pattern: '^(?=(a+)+$)' })).rejects.toThrow('Simplify the pattern');
    await expect(
      run(await prepare('grep', { pattern: '^(?=(a+)+$)' }, AbortSignal.timeout(300))),
    ).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    expect(await call('grep', { pattern: 'a!' })).toContain('1 matching line');
  });
});

describe('what the model may not see', () => {
  const files = {
    'Diary/Hush plan.md': 'hush [[open]]',
    'Hush marked.md': '---\nprivate: true\n---\nhush [[open]]',
    'open.md': 'text',
  };

  test('no name or content of a private note is in any answer', async () => {
    const { call } = await openVault(files);
    const answers = [
      await call('list', { properties: true }),
      await call('grep', { pattern: '.' }),
      await call('read', { path: 'plan' }).catch(String),
      await call('read', { path: 'marked.md' }).catch(String),
      await call('write', { path: 'hush-marked.md', content: '' }).then((text) => text.replace('hush-marked', '')),
      await call('move', { from: 'open.md', to: 'moved.md' }),
      await call('delete', { path: 'moved.md' }),
    ];
    expect(answers.join('\n')).not.toMatch(/hush|diary/i);
  });

  test('a call on a private place looks the same whether or not it exists', async () => {
    const { prepare } = await openVault(files);
    for (const path of ['diary/hush plan.md', 'diary/nothing.md']) {
      const calls = {
        read: { path },
        list: { folder: path },
        grep: { pattern: 'x', path },
        write: { path, content: '' },
        edit: { path, edits: [{ old_text: 'zzz', new_text: '' }] },
        delete: { path },
        move: { from: path, to: 'x.md' },
        set_properties: { paths: [path], set: { a: 1 } },
      };
      for (const [name, input] of Object.entries(calls)) {
        const prepared = await prepare(name, input);
        expect(placesOf(prepared)[0]).toEqual({ path, zone: 'private', kind: 'absent', hidden: false });
        expect(prepared.edits).toBeUndefined();
        await expect(prepared.run({} as never)).rejects.toThrow('off limits');
      }
    }
  });

  test('an edit tells nothing of an outside or hidden file until the gate has allowed reading it', async () => {
    const outside = `${tempVault({ 'o.md': 'token abc' })}/o.md`;
    const { prepare, run } = await openVault({ '.env': 'token abc' });
    for (const path of [outside, '.env', '.missing']) {
      const wrong = await prepare('edit', { path, edits: [{ old_text: 'token  abc', new_text: '' }] });
      const right = await prepare('edit', { path, edits: [{ old_text: 'token abc', new_text: '' }] });
      expect(wrong.effects.map(({ kind }) => kind)).toEqual(['no-change', 'read']);
      expect(right.effects.at(-1)).toEqual(wrong.effects.at(-1));
      await expect(run(wrong)).rejects.toThrow(/token abc|was not found|does not exist/);
    }
  });

  test('a note that becomes private while the call waits is not read', async () => {
    const { prepare, run, app } = await openVault({ 'a.md': 'text' });
    const prepared = await prepare('read', { path: 'a.md' });
    await app.vault.adapter.write('a.md', files['Hush marked.md']);
    await expect(run(prepared)).rejects.toThrow('changed while');
  });
});

test('a mistyped name is answered with the one that was meant', async () => {
  const { call } = await openVault({ 'Work/Pricing.md': '', 'Work/Printers.md': '', 'Diary/Pricing.md': '' });
  await expect(call('read', { path: 'Pricnig.md' })).rejects.toThrow(/Did you mean:\nWork\/Pricing\.md$/);
});

test('grep says that it tells the two widths of a digit apart, where Japanese notes use both', async () => {
  const { call } = await openVault({ 'a.md': '定員は３０名' });
  expect(await call('grep', { pattern: '30名' })).toMatch(/^\[No matches\.\]\n.*one width only/);
  expect(await call('grep', { pattern: '[3３][0０]名' })).toBe('a.md\n1\t定員は３０名\n\n[1 matching line in 1 file.]');
});
