import { openVault } from '../support/open-vault';
import { addedContent } from '../../src/files/plan-write';

const U = 'https://example.test/p';
const canvas = (node: object) => JSON.stringify({ nodes: [node] });

const cases: [adds: string | undefined, after: string, before?: string, path?: string][] = [
  ['script', '```dataviewjs\nrun()\n```'],
  ['script', '> [!note]\n> ~~~~ DataviewJS\n> run()'],
  ['script', '- item\n\t```js-engine\n\trun()\n\t```'],
  ['script', 'Total `$= run()`'],
  ['script', '```\n$= run()\n```'],
  ['script', 'x <code>$= run()</code>'],
  ['script', '<%* run() %>'],
  ['script', '```tasks\nfilter by function run()\n```'],
  ['script', '````ad-note\n```dataviewjs\nrun()\n```\n````'],
  ['script', '<img src=x onerror=run()>'],
  ['script', '```dataviewjs\nother()\n```', '```dataviewjs\nrun()\n```'],
  ['script', '```dataviewjs\nrun()\n```', '````md\n```dataviewjs\nrun()\n```\n````'],
  ['script', 'run()', undefined, 'a.js'],
  ['script', canvas({ type: 'text', text: '`$= run()`' }), undefined, 'a.canvas'],
  ['remote-embed', `![](${U})`],
  ['remote-embed', `![a](<${U}> "t")`],
  ['remote-embed', `[![a](${U})](b.md)`],
  ['remote-embed', '![](//example.test/p)'],
  ['remote-embed', '![](h&#116;tps://example.test/p)'],
  ['remote-embed', `![a][r]\n\n[r]: ${U}`, `[a][r]\n\n[r]: ${U}`],
  ['remote-embed', `![](${U}?secret)`, `![](${U})`],
  ['remote-embed', `![](${U})`, `\`![](${U})\``],
  ['remote-embed', `<div>\n![](${U})\n</div>`],
  ['remote-embed', `text\n\n    ![](${U})`],
  ['remote-embed', `%%\n\`\`\`\n%%\n![](${U})`],
  ['remote-embed', `<IMG\nSRC="ht&#x74;ps://example.test/p">`],
  ['remote-embed', `<img srcset="a.png 1x, ${U} 2x">`],
  ['remote-embed', `<iframe src=${U}></iframe>`],
  ['remote-embed', `<td background="${U}">`],
  ['remote-embed', `<svg><image href="${U}"/></svg>`],
  ['remote-embed', `<p style="background: url('${U}')">`],
  ['remote-embed', '<p style="background: \\75rl(//example.test)">'],
  ['remote-embed', `x <style>@import "${U}";</style>`],
  ['remote-embed', `---\nbanner: ${U}\n---\n`],
  ['remote-embed', `---\nx:\n  - "![](${U})"\n---\n`],
  ['remote-embed', '```dataview\nTABLE "![](ht" + "tps://example.test/" + x + ")"\n```'],
  ['remote-embed', canvas({ type: 'link', url: U }), undefined, 'a.canvas'],
  ['remote-embed', `formulas:\n  x: image("${U}")`, undefined, 'a.base'],
  ['remote-embed', `a { background: url(${U}) }`, undefined, 'a.css'],
  [undefined, `[a link](${U}), <${U}>, <a href="${U}">and</a> ${U}`],
  [undefined, '![](local.png) ![[a.png]] <img src="data:image/png;base64,AA">'],
  [undefined, `\`\`\`html\n<img src="${U}">\n\`\`\`\n\`![](${U})\` and \`<img src="${U}">\``],
  [undefined, '```js\nrun()\n```\n```dataview\nLIST FROM #a\n```\n```tasks\nnot done\n```\nCosts $5, `= this.x`'],
  [undefined, `---\nsource: ${U}\ncover: "[[a.png]]"\nicon: "lucide:star"\n---\n`],
  [
    undefined,
    `New text for $5\n\n![](${U})\n\`\`\`dataviewjs\nrun()\n\`\`\`\nMore`,
    `![](${U})\n\`\`\`dataviewjs\nrun()\n\`\`\`\n`,
  ],
  [undefined, 'Costs $5\n\nIt says `$= run()` here', 'It says `$= run()` here'],
  [undefined, `![](${U})`, undefined, 'a.txt'],
];

test('a write declares the code and the remote embeds that it adds, and only those', async () => {
  const { vault } = await openVault();
  const found = [];
  for (const [, text, before, path = 'a.md'] of cases) {
    found.push([await addedContent(vault, before === undefined ? null : { path, text: before }, { path, text }), text]);
  }
  expect(found).toEqual(cases.map(([adds, text]) => [adds, text]));
});

test('an embed put together over several edits, or woken by a new extension, is declared', async () => {
  const { prepare, call } = await openVault({ 'a.md': 'x', 'b.txt': '`$= run()`' });
  await call('edit', { path: 'a.md', edits: [{ old_text: 'x', new_text: `X[](${U})` }] });
  const { effects } = await prepare('edit', { path: 'a.md', edits: [{ old_text: 'X', new_text: '!' }] });
  expect(effects).toMatchObject([{ kind: 'write', adds: 'remote-embed' }]);
  expect((await prepare('move', { from: 'b.txt', to: 'b.md' })).effects).toMatchObject([
    { kind: 'move' },
    { kind: 'write', adds: 'script' },
  ]);
});
