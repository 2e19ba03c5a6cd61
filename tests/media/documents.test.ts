import { openAgent } from '../support/agent';
import { book, deck, run, word, wordHeading, workbook, zip } from '../support/documents';
import { toolUse } from '../support/fake-api';

const FILES = {
  'report.docx': word(
    `<w:p>${run('# of sacks')}</w:p>${wordHeading('予算')}<w:p>${run('Total ')}<w:del>${run('70,000')}</w:del>` +
      `<w:ins>${run('85,000')}</w:ins><w:r><w:ruby><w:rt>${run('えん')}</w:rt><w:rubyBase>${run('円')}</w:rubyBase></w:ruby></w:r>` +
      `<w:r><w:footnoteReference w:id="2"/></w:r></w:p><w:tbl><w:tr><w:tc><w:p>${run('a|b')}</w:p></w:tc><w:tc><w:p/></w:tc></w:tr></w:tbl>`,
  ),
  'sales.xlsx': workbook(
    '売上',
    '<row r="2"><c r="A2" t="s"><v>0</v></c><c r="C2" s="1"><v>46082</v></c><c r="D2"><v>0.30000000000000004</v></c></row>',
  ),
  'pitch.pptx': deck('Welcome', 'Guatemalan harvest', 'Pause here'),
  'cat.epub': book(
    '<h1>一</h1><p><ruby>吾輩<rt>わがはい</rt></ruby>は\n猫&mdash;<a id="x"/>である。</p><ul><li>a</li></ul>',
  ),
};

async function open(files) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  return async (name: string, input: object) => {
    agent.api.reply(toolUse(name, input));
    await agent.run('Go');
    return agent.api.lastToolResults()[0];
  };
}

const withoutNumbers = (text: string) => text.replace(/^\d+\t?/gm, '').replaceAll('\n\n', '\n');

test('each kind is read as Markdown, and found with its heading, sheet or slide', async () => {
  const call = await open(FILES);
  const read = async (path: string) => withoutNumbers((await call('read', { path })).text);
  expect(await read('report.docx')).toBe(
    '\\# of sacks\n# 予算\nTotal 85,000円[^footnote2]\n| a\\|b |  |\n[^footnote2]: Before tax.',
  );
  expect(await read('sales.xlsx')).toBe('# 売上\n| 焙煎 |  | 2026-03-01 | 0.3 |');
  expect(await read('pitch.pptx')).toBe('# Slide 1\nWelcome\n# Slide 2\nGuatemalan harvest\nNotes: Pause here');
  expect(await read('cat.epub')).toBe('# 一\n吾輩は 猫—である。\n- a');
  expect((await call('search', { query: 'Guatemalan' })).text).toMatch(/\[\[pitch\.pptx#Slide 2]][^]*harvest/);
  expect((await call('search', { query: '焙煎' })).text).toMatch(/sales\.xlsx[^]*売上/);
});

test('a Word file comes with what its margins and its watermark say', async () => {
  const header = `<w:p><w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>${run('Superseded')}</w:p>`;
  const call = await open({
    'offer.docx': word(`<w:p>${run('900 euros')}</w:p>`, '', { header, footer: `<w:p>${run('2024-03-01')}</w:p>` }),
  });
  expect(withoutNumbers((await call('read', { path: 'offer.docx' })).text)).toBe(
    '[Page header: DRAFT Superseded]\n[Page footer: 2024-03-01]\n900 euros\n[^footnote2]: Before tax.',
  );
});

test('the clauses of a Word file have the numbers that Word shows', async () => {
  const level = (depth: number, format: string, label: string) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${label}"/></w:lvl>`;
  const list = (id: number, definition: number, more = '') =>
    `<w:num w:numId="${id}"><w:abstractNumId w:val="${definition}"/>${more}</w:num>`;
  const numbering =
    `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '第%1条')}${level(1, 'lowerLetter', '%1(%2)')}` +
    `${level(2, 'upperRoman', '%3.')}</w:abstractNum>` +
    `<w:abstractNum w:abstractNumId="1">${level(0, 'bullet', '•')}</w:abstractNum>${list(1, 0)}${list(2, 1)}` +
    list(3, 0, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>');
  const item = (id: number, depth: number, text: string, more = '') =>
    `<w:p><w:pPr>${more}<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr></w:pPr>${run(text)}</w:p>`;
  const body = [
    item(1, 0, 'Rent', '<w:pStyle w:val="1"/>'),
    item(1, 1, 'Amount'),
    item(1, 1, '', '<w:rPr><w:del/></w:rPr>'),
    item(2, 0, 'Aside'),
    item(1, 1, 'Date'),
    item(1, 2, 'Holidays'),
    `<w:tbl><w:tr><w:tc>${item(1, 0, 'Deposit')}</w:tc></w:tr></w:tbl>`,
    item(1, 0, 'Notice'),
    item(1, 1, 'Form'),
    item(3, 0, 'Annex'),
    item(3, 0, 'Plan'),
  ];
  const call = await open({ 'lease.docx': word(body.join(''), numbering) });
  expect(withoutNumbers((await call('read', { path: 'lease.docx' })).text).split('\n')).toEqual([
    '# 第1条 Rent',
    '  - 1(a) Amount',
    '- Aside',
    '  - 1(b) Date',
    '    - I. Holidays',
    '| 第2条 Deposit |',
    '- 第3条 Notice',
    '  - 3(a) Form',
    '- 第1条 Annex',
    '- 第2条 Plan',
    '[^footnote2]: Before tax.',
  ]);
});

test('a file that cannot be read gets an error that names the cause', async () => {
  const encryption = '<encryption><CipherReference URI="OPS/first%20part.xhtml"/></encryption>';
  const cases: [string, Buffer, string][] = [
    ['cut.docx', FILES['report.docx'].subarray(0, 300), 'damaged or is not in Word format'],
    ['book.pptx', FILES['cat.epub'], 'damaged or is not in PowerPoint format'],
    ['locked.xlsx', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'needs a password'],
    ['stray.xlsx', workbook('S', '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), '20 million cells'],
    ['huge.docx', zip({ 'word/document.xml': ' '.repeat(51 * 2 ** 20) }), 'over 50 MB'],
    ['bought.epub', book('', { 'META-INF/encryption.xml': encryption }), 'copy-protected'],
  ];
  const call = await open(Object.fromEntries(cases));
  for (const [path, , cause] of cases)
    expect(await call('read', { path })).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
});

test('a cell keeps its percent sign or currency, and the exact value where its format rounds', async () => {
  const cells = [
    [2, 0.05],
    [2, 0.0525],
    [3, 85000],
    [4, -1234.5],
    [0, 0.05],
  ].map(([style, value], at) => `<c s="${style}" r="${'BCDEF'[at]}3"><v>${value}</v></c>`);
  const call = await open({ 'rates.xlsx': workbook('R&amp;D', `<row r="3">${cells.join('')}</row>`) });
  expect(withoutNumbers((await call('read', { path: 'rates.xlsx' })).text)).toBe(
    '# R&D\n|  | 5% | 5% (0.0525) | ¥85,000 | -1,234.50 € | 0.05 |',
  );
});

test('pictures and charts leave a marker', async () => {
  const [picture, chart] = ['picture', 'chart'].map((kind) => `[A ${kind}, which is not read.]`);
  const drawn = (xml: string) => `<w:p><w:r><w:drawing><a:graphicData>${xml}</a:graphicData></w:drawing></w:r></w:p>`;
  const call = await open({
    'a.docx': word(`${drawn('<pic:pic/>')}<w:p>${run('Sales')}</w:p>${drawn('<c:chart/>')}`),
    'a.xlsx': workbook(
      'S',
      '<row r="1"><c r="A1"><v>1</v></c></row>',
      '<xdr:graphicFrame><c:chart/></xdr:graphicFrame><xdr:pic/>',
    ),
    'a.pptx': deck('One', 'Two', 'Three', '<p:pic/>'),
  });
  const read = async (path: string) => withoutNumbers((await call('read', { path })).text);
  expect(await read('a.docx')).toContain(`${picture}\nSales\n${chart}`);
  expect(await read('a.xlsx')).toBe(`# S\n| 1 |\n${chart}\n${picture}`);
  expect(await read('a.pptx')).toContain(`# Slide 1\n${picture}\nOne`);
});

test('a book marks its pictures, powers and struck text', async () => {
  const body =
    '<p>森<img src="a.png" alt="鷗"/>外</p><img src="b.png"/><div><svg><image/></svg></div><p>10<sup>6</sup>, <del>5</del></p>';
  const call = await open({ 'a.epub': book(body) });
  const picture = '[A picture, which is not read.]';
  expect(withoutNumbers((await call('read', { path: 'a.epub' })).text).split('\n')).toEqual([
    `森${picture} (鷗)外`,
    picture,
    picture,
    '10<sup>6</sup>, <del>5</del>',
  ]);
});

test("a cell in one of Excel's own currency formats is an amount of money", async () => {
  const cells = '<c r="A1" s="5"><v>1200</v></c><c r="B1" s="6"><v>-3.5</v></c><c r="C1" s="7"><v>0.125</v></c>';
  const call = await open({ 'a.xlsx': workbook('A', `<row r="1">${cells}</row>`) });
  expect((await call('read', { path: 'a.xlsx' })).text).toContain(
    '| 1,200 in local currency | -3.50 in local currency | 0.13 in local currency (0.125) |',
  );
});
