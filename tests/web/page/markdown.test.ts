import { sheetsOf } from '../../../src/web/page/css';
import { parse } from '../../../src/web/page/dom';
import * as markdown from '../../../src/web/page/markdown';

function readPage(html: string, url: string) {
  const page = parse(html);
  return markdown.readPage(page, url, sheetsOf(page));
}

const read = (html: string) => readPage(html, 'https://a.example/').text;
const prose = 'Beans lose their aroma within weeks of roasting, so we date every bag. '.repeat(8).trim();

/** A name, a part of a page, and all that it must become. */
const PARTS = [
  [
    'a company profile',
    '<dl><dt>設立</dt><dd>1999年</dd><dt>資本金</dt><dd>1億円</dd></dl>',
    '設立\n: 1999年\n\n資本金\n: 1億円',
  ],
  ['a term with two meanings', '<dl><div><dt>Port<dd>A harbour<dd>A wine</div></dl>', 'Port\n: A harbour\n: A wine'],
  ['powers and indices', '<p>10<sup>6</sup> units of CO<sub>2</sub>', '10<sup>6</sup> units of CO<sub>2</sub>'],
  [
    'a footnote',
    '<p>In 1999<sup><a href="#n1">1</a></sup><ol class="footnotes"><li id="n1">By its own count</ol>',
    'In 1999<sup>1</sup>\n\n1. By its own count',
  ],
  [
    'old and new prices',
    '<p><del>$100</del> <s>$90</s> <ins>$80</ins>',
    '<del>$100</del> <del>$90</del> <ins>$80</ins>',
  ],
  [
    'a price struck by style',
    '<p><span style="text-decoration: line-through">3,000円</span><span>1,980円</span>',
    '<del>3,000円</del>1,980円',
  ],
  [
    'a cancelled row',
    '<table><tr><th>Day<th>Act<tr class="line-through"><td>Mon<td>Trio</table>',
    '| Day | Act |\n| --- | --- |\n| <del>Mon</del> | <del>Trio</del> |',
  ],
  [
    'ruby',
    '<p><ruby>会議<rp>（</rp><rt>かいぎ</rt><rp>）</rp></ruby>は<ruby>明日<rt>あす</ruby>です',
    '会議(かいぎ)は明日(あす)です',
  ],
  [
    'a quotation',
    '<blockquote>It was <q>free</q>.<footer>A guest</footer></blockquote>',
    '> It was “free”.\n> \n> A guest',
  ],
  [
    'merged cells',
    '<table><caption>料金</caption><tr><th>区分<th>平日<th>休日<tr><td>大人<td rowspan=2>500円<td>800円<tr><td>学生<td>600円<tr><td>幼児<td colspan=2>無料</table>',
    '料金\n\n| 区分 | 平日 | 休日 |\n| --- | --- | --- |\n| 大人 | 500円 | 800円 |\n| 学生 | (merged with above) | 600円 |\n| 幼児 | 無料 | (merged with left) |',
  ],
  [
    'two rows of headers',
    '<table><thead><tr><th rowspan=2>City<th colspan=2>Rain<tr><th>May<th>June</thead><tbody><tr><td>Oslo<td><td>70</table>',
    '| City | Rain | (merged with left) |\n| --- | --- | --- |\n| (merged with above) | May | June |\n| Oslo |  | 70 |',
  ],
  [
    'headers at the side',
    '<table><tr><th>重量<td>1.2kg<tr><th>電話<td>03-0000<br>06-0000</table>',
    '| | |\n| --- | --- |\n| 重量 | 1.2kg |\n| 電話 | 03-0000<br>06-0000 |',
  ],
  [
    'plans with icons',
    '<table><tr><th><h3>Free</h3><th>Pro<tr><td><i class="x" aria-label="No"></i><td><svg><title>Yes</title><path d="M0 0"/></svg></table>',
    '| ### Free | Pro |\n| --- | --- |\n| [No] | [Yes] |',
  ],
  ['a table for layout', '<table><tr><td><h2>News</h2>Open<td>Closed</table>', '## News\n\nOpen\n\nClosed'],
  [
    'numbered steps',
    '<ol start=5><li>Grind<ul><li>finely</ul><li><li>Pour<li value=10>Wait</ol>',
    '5. Grind\n\n   - finely\n\n7. Pour\n10. Wait',
  ],
  ['a countdown', '<ol reversed><li>Silver<li>Gold</ol>', '2. Silver\n1. Gold'],
  ['clauses', '<ol type=a start=2><li>Fees<ol type=I start=4><li>Late</ol></ol>', 'b. Fees\n\n   IV. Late'],
  ['details', '<details><summary>送料は？</summary>無料です</details>', '送料は？\n\n無料です'],
  [
    'a folded answer',
    '<h3><button aria-controls="a1">Refunds?</button></h3><div id="a1" hidden>Within 30 days</div>',
    '### Refunds?\n\nWithin 30 days',
  ],
  ['a tab', '<div role="tabpanel" style="display:none">On Linux, use apt.</div>', 'On Linux, use apt.'],
  [
    'a figure',
    '<figure><img src="/c.png" alt="Up 4%" width=20><figcaption>図1 売上</figcaption></figure>',
    '[Image: Up 4%](https://a.example/c.png)\n\n図1 売上',
  ],
  [
    'a chart',
    '<svg viewBox="0 0 9 9"><text>2023</text><text>41%</text><foreignObject><div>Peak</div></foreignObject></svg>',
    '[2023, 41%, Peak]',
  ],
  ['a map', '<iframe title="地図" src="/map"></iframe>', '[Frame: 地図](https://a.example/map)'],
  [
    'dates',
    '<p><time datetime="2024-05-01">2024年5月1日</time>、<time datetime="2024-06-02">昨日</time>更新',
    '2024年5月1日、昨日 (2024-06-02)更新',
  ],
  [
    'short lines',
    '<p class="meta">By the editors<p>定休日<div class="share-price">412</div><aside>Not for children</aside>',
    'By the editors\n\n定休日\n\n412\n\nNot for children',
  ],
  [
    'neighbouring spans',
    '<div><span>Stock</span><span>12</span><span>34</span><span>$5</span><button>Sold out</button></div>',
    'Stock 12 34 $5 Sold out',
  ],
  [
    'one price in several spans',
    '<p><span aria-hidden="true"><span>$</span><span>19</span><span>.99</span></span>',
    '$19.99',
  ],
  [
    'an order form',
    '<form><input type=checkbox checked>Gift <select><option>S<option selected>M</select><input value=2></form>',
    '[x] Gift [S / M (selected)] [2]',
  ],
  [
    'a list of links',
    '<ul class="related"><li><a href="/1">申請書</a><li><a href="/2">記入例</a></ul>',
    '- [申請書](https://a.example/1)\n- [記入例](https://a.example/2)',
  ],
  [
    'highlighted code',
    '<pre><code class="language-py"><span>a</span><span>b</span> = 2\n\n\n  c</code> # end</pre>',
    '```py\nab = 2\n\n\n  c # end\n```',
  ],
  ['code in lines of tags', '<pre><div>a &lt; 1</div><div>b<br>```</div></pre>', '````\na < 1\nb\n```\n````'],
  [
    'MathML',
    '<p><math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>x</mi><mn>10</mn></msup><msqrt><mi>y</mi></msqrt></math>',
    '${1 \\over 2} x^{10} \\sqrt{y}$',
  ],
  [
    'KaTeX',
    '<p><span class="katex-mathml"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></semantics></math></span><span class="katex-html">x2</span>',
    '$x^2$',
  ],
  [
    'a thread',
    '<div class="comment"><p>効きました<footer>投稿1</footer></div><div class="comment"><p>No luck<footer>Post 2</footer></div>',
    '効きました\n\n投稿1\n\nNo luck\n\nPost 2',
  ],
  ['a single post', '<div class="post">Works<footer>Posted in May</footer></div>', 'Works\n\nPosted in May'],
  ['text that fades in', '<p style="opacity:0;transform:translateY(20px)">From $9', 'From $9'],
  [
    'text for wide screens',
    '<style>@media print{.a{display:none}}.b{display:none}.b.on{display:block}</style><p class="hidden md:block">One<p class="a">Two<p class="b on">Three',
    'One\n\nTwo\n\nThree',
  ],
];

describe.each([
  ['main', (html: string) => `<header>Shop</header><nav>Menu</nav><main>${html}</main><footer>Legal</footer>`],
  ['article', (html: string) => `<nav>Menu</nav><article>${html}</article><footer>Legal</footer>`],
  ['form', (html: string) => `<form><input type="hidden" value="state"><div>${html}</div></form>`],
])('inside <%s>', (_, page) => {
  test.each(PARTS)('nothing is lost of %s', (_, html, markdown) => {
    const text = read(page(`<p>${prose}</p><div>${html}</div><p>End</p>`));
    expect(text.slice(prose.length, -'End'.length).trim()).toBe(markdown);
  });
});

test.each([
  ['a short page in a form', '<form id="form1"><h1>予算</h1><p>可決</p></form>', '# 予算\n\n可決'],
  [
    'a headline above main',
    '<header><h1>Recall</h1>Lot 7</header><main>Return it.</main>',
    '# Recall\n\nLot 7\n\nReturn it.',
  ],
  ['an empty main', '<main></main><div>Closed today</div>', 'Closed today'],
  ['several articles', '<article>Question</article><article>Answer</article>', 'Question\n\nAnswer'],
  [
    'a table of contents',
    '<main><h1>目次</h1><nav><a href="/1">第1章 総則</a></nav></main>',
    '# 目次\n\n[第1章 総則](https://a.example/1)',
  ],
  ['a menu that is never closed', '<p>Shop</p><nav><h1>Hours</h1>9 to 5', 'Shop\n\n# Hours\n\n9 to 5'],
  ['a page written for no scripts', '<div id="app"></div><noscript><p>First post</p></noscript>', 'First post'],
  ['a base address', '<base href="/v2/"><a href="x">X</a>', '[X](https://a.example/v2/x)'],
])('%s is read whole', (_, html, markdown) => expect(read(html)).toBe(markdown));

test('a title, author and date are set apart from the text', () => {
  const html =
    '<title>Tea</title><meta name="author" content="編集部"><meta property="article:published_time" content="2024-05-01"><p>Hot';
  expect(readPage(html, 'https://a.example/')).toEqual({
    facts: { title: 'Tea', author: '編集部', published: '2024-05-01' },
    text: 'Hot',
  });
});

test.each([
  '<p hidden>Secret</p>',
  '<P STYLE="transform:none; DISPLAY: none !important">Secret</P>',
  '<p style="visibility:hidden">Secret</p>',
  '<p style="opacity:0">Secret</p>',
  '<p style="font-size:0px">Secret</p>',
  '<p style="position:absolute;left:-9999px">Secret</p>',
  '<p class="note hidden">Secret</p>',
  '<style>/* x */ .a, #b { display: none }</style><p class="a">Secret</p><p id="b">Secret</p>',
  '<!-- Secret --><script>Secret</script><template><p>Secret</p></template><noscript>Secret</noscript>',
  '<dialog>Secret</dialog><input type="HIDDEN" value="Secret"><video>Secret</video><iframe>Secret</iframe>',
  `${'<div>'.repeat(300)}<script>Secret</script><p hidden>Secret</p>`,
])('hidden text stays out (%#)', (html) => expect(read(`<main><p>Shown</p>${html}</main>`)).toBe('Shown'));

describe('a style sheet', () => {
  const under = (css: string, html: string) => read(`<html class="shop"><style>${css}</style><body id="top">${html}`);
  const PRICES =
    '<p class="price"><span class="was sm:x">$20</span> <span class="now">$10</span></p><svg class="was"/>';
  const STRIKE = '{text-decoration:line-through}';

  test.each([
    `.was${STRIKE}`,
    `.shop #top .price > span:first-child{color:red;TEXT-DECORATION-LINE: line-through !important}`,
    `.price span${STRIKE}.price .now{text-decoration:none}`,
    `p .now{text-decoration:none}span${STRIKE}`,
    `.now${STRIKE}.now{text-decoration:none}a:is(b,i),.sm\\:x${STRIKE}`,
    `@layer a{.price{color:red;.was${STRIKE}}}`,
    `.a:after{content:"}/*"}.b{background:url(data:a;b/*)}/* .now${STRIKE} */@media(min-width:1px){.was${STRIKE}}`,
    `.now:hover,.now::before,.now:before,.now:unknown,.now[${STRIKE}@media print{.now${STRIKE}}.was${STRIKE}`,
  ])('strikes out one price with %s', (css) => expect(under(css, PRICES)).toBe('<del>$20</del> $10'));

  test.each([
    '.price .was{display:none}.price{display:flex}',
    '.was{display:inline}.price .was{display:none}',
    '.was{display:none!important}#top span{display:inline}',
    '[class^=was]{visibility:hidden}',
    '.was{position:absolute;left:-9999px}',
  ])('hides one with %s', (css) => expect(under(css, PRICES)).toBe('$10'));

  test.each([
    ['.a{display:none}.b{display:block}', '<p class="a b">Kept'],
    ['.a{display:none}', '<p class="a" style="display:block">Kept'],
    ['.a{display:none}@media(min-width:40em){.a{display:block}}', '<p class="a">Kept'],
    ['@media(max-width:40em){.a{display:none}}', '<p class="a">Kept'],
    ['.a p{display:none}.a.on p{display:block}', '<div class="a"><p>Kept'],
    ['.a{opacity:0;transition:opacity 1s}', '<p class="a">Kept'],
    ['.tab-content>.tab-pane{display:none}', '<div class="tab-content"><p class="tab-pane">Kept'],
    ['.a{display:none}', '<button></button><p class="a">Kept'],
    ['#app{visibility:hidden}body{display:none}', '<div id="app"><main>Kept'],
  ])('leaves what can be seen despite %s', (css, html) => expect(under(css, html)).toBe('Kept'));
});
