import { hold, text } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const pane = sharedPane({ files: { 'a.md': '' } });
const reply = () => pane.page.locator('.csl-reply').last();
const diagram = (code: string) => `\`\`\`mermaid\n${code}\n\`\`\``;
const drawn = (selector: string, count: number) =>
  eventually(async () => expect(await reply().locator(selector).count()).toBe(count));

const FORMULAS = String.raw`$e^{i\pi} + 1 = 0$, $\textcolor{red}{\cancel{x}}$ and $\ce{2H2 + O2 -> 2H2O}$ cost $5 and $10.

$$
\begin{aligned} f(x) &= \int_0^\infty \frac{\sin t}{t}\,dt \\g &= \begin{pmatrix}a&b\\c&d\end{pmatrix} \end{aligned}
$$`;

const DIAGRAMS = [
  'flowchart LR\n  A["焙煎<br/>a < b & c"] <-->|<b>yes</b>| B{Good?}\n  B ~~~ C\n  style A fill:#f9f,stroke:#333;',
  'sequenceDiagram\n  Ann->>Bo: Hello\n  Bo-->>Ann: Hi',
  'classDiagram\n  Animal <|-- Duck\n  class Animal {\n    <<interface>>\n    List~int~ legs\n  }',
  'stateDiagram-v2\n  [*] --> Still\n  Still --> [*]',
  'erDiagram\n  CUSTOMER ||--o{ ORDER : places',
  '%% The plan\ngantt\n  dateFormat YYYY-MM-DD\n  section A\n  Task :a1, 2026-01-01, 30d',
  'pie title Beans\n  "Guji" : 60\n  "Huila" : 40',
  'timeline\n  2025 : Opened\n  2026 : Kyoto',
];

test('formulas are typeset, and prices and broken formulas stay text', async () => {
  await pane.turn('Go', `$\\frac{1$ ${FORMULAS}`);
  await drawn('[role=math] mjx-math', 4);
  expect(await reply().innerText()).toMatch(/\$\\frac\{1\$[^]*cost \$5 and \$10\./);
});

test('diagrams become pictures once they are whole, and keep their code at hand', async () => {
  const rest = hold();
  pane.api.reply(text(`$x$\n\n${diagram('flowchart TD\n  A -->')}\n\n\`\`\`mermaid\npie\n "a": 1\n`, rest, '```\n'));
  await pane.send('Go');
  await drawn('.csl-code-block pre', 2);
  rest.release();
  await pane.idle();
  await drawn('img', 1);
  await pane.button('Show the code').click();
  await drawn('.csl-code-block pre', 2);
  expect(await pane.page.locator('.csl-diagram-bench, [id$=csl-diagram]').count()).toBe(0);

  await pane.turn('More', DIAGRAMS.map(diagram).join('\n\n'));
  await drawn('img', DIAGRAMS.length);
  const decoded = (images: HTMLImageElement[]) => Promise.all(images.map((i) => i.decode().then(() => i.width > 50)));
  expect(await reply().locator('img').evaluateAll(decoded)).not.toContain(false);
});

test('the thread stays at its bottom when a reply shrinks and grows again within a frame', async () => {
  await pane.turn('Go', 'Line\n\n'.repeat(80));
  await reply().evaluate(async (element) => {
    const block = element.createDiv({ attr: { style: 'height: 300px' } });
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    block.remove();
    await Promise.resolve();
    // As Mermaid does, measuring one diagram just after another has replaced its source.
    element.getBoundingClientRect();
    element.createDiv({ attr: { style: 'height: 400px' } });
  });
  const below = (log: Element) => log.scrollHeight - log.scrollTop - log.clientHeight;
  await eventually(async () => expect(await pane.page.getByRole('log').evaluate(below)).toBeLessThan(2));
});

test('a diagram is drawn in the language that it was measured in, since that picks the font', async () => {
  await pane.page.evaluate(() => (document.documentElement.lang = 'ja'));
  await pane.turn('Go', diagram('flowchart TD\n  A[2026-03-31]'));
  await drawn('img', 1);
  expect(decodeURIComponent((await reply().locator('img').getAttribute('src'))!)).toMatch(/<svg[^>]* lang="ja"/);
});

test('no formula or diagram loads, links, runs or defines anything', async () => {
  const url = `${pane.api.url}/pixel.png`;
  const formulas = String.raw`\href{${url}}{x}
    \require{html}
    \style{background:url(${url})}{x}
    \bbox[background:url(${url})]{x}
    \unicode[a;background:url(${url})]{x41}
    \color{red;background:url(${url})}x
    \cancel[mathbackground=url(${url})]{x}
    \mmlToken{mglyph}[src="${url}"]{}
    \\\href{${url}}{x}
    \def\pi{3}
    \DeclareMathOperator{\sin}{cos}`.split(/\n\s*/);
  // Without a scheme, so that each is stopped for what it is and not for its address.
  const diagrams = [
    `flowchart TD\n A["<img src='pixel.png' onerror='window.ran=1'>"]`,
    'flowchart TD\n A["`![](pixel.png)`"]',
    'flowchart TD\n A@{ img: "pixel.png" }',
    'flowchart TD\n A\n click A "pixel.png"\n click A call print()',
    `flowchart TD\n A["#60;img src='pixel.png'#62;"]`,
    'stateDiagram-v2\n classDef c background:url(pixel.png)\n A:::c',
    'stateDiagram-v2\n classDef c background:\\75rl(pixel.png)\n A:::c',
    `classDiagram\n class A {\n +List~img src='pixel.png'~ b\n }`,
    'sequenceDiagram\n participant A\n properties A: {"icon": "pixel.png"}\n A->>A: x',
    'flowchart TD\n%%{init: {"themeCSS": "* { background: url(pixel.png) }"}}%%\n A',
    '---\nconfig:\n  themeCSS: "* { background: url(pixel.png) }"\n---\nflowchart TD\n A',
  ];
  const requests: string[] = [];
  pane.page.on('request', (request) => requests.push(request.url()));
  const parts = [...formulas.map((tex) => `$$${tex}$$`), ...diagrams.map(diagram), '$\\pi$'];
  await pane.turn('Go', parts.join('\n\n'));
  // Drawings are made in order, so this one is the last.
  await reply().locator('[aria-label="$\\\\pi$"] .mjx-c1D70B').waitFor({ state: 'attached' });

  expect(await reply().locator('[role=math]').count()).toBe(1);
  expect(await reply().locator('a, foreignObject, img:not([src^="data:"])').count()).toBe(0);
  expect(requests.filter((address) => !address.startsWith('data:') && address.includes('pixel'))).toEqual([]);
  expect(await pane.page.evaluate(() => 'ran' in window)).toBe(false);
});

test('where Obsidian asks before it runs Mermaid, a diagram waits for that consent or for a click', async () => {
  await pane.page.evaluate(`app.host.apiVersion = '1.13.0'`);
  await pane.turn('Go', `${diagram(DIAGRAMS[1])}\n\n${diagram(DIAGRAMS[6])}`);
  await pane.button('Show the diagram', reply()).last().click();
  await drawn('img', 1);
  expect(await reply().locator('pre').innerText()).toContain('sequenceDiagram');
  await pane.page.evaluate(() => app.saveLocalStorage('mermaid-vault-trust', true));
  await pane.turn('Again', diagram(DIAGRAMS[1]));
  await drawn('img', 1);
});
