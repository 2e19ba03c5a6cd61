import MarkdownIt from 'markdown-it';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { projectRoot } from '../scripts/build';

const markdown = new MarkdownIt({ html: true });
const inDocs = readdirSync(join(projectRoot, 'docs'), { recursive: true, encoding: 'utf8' });
const pages = ['README.md', 'README.ja.md', 'CHANGELOG.md', ...inDocs.map((name) => join('docs', name))].filter(
  (path) => path.endsWith('.md'),
);

const htmlOf = (file: string) => markdown.render(readFileSync(file, 'utf8'));
const matches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, found]) => found!);

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (file: string) =>
  matches(htmlOf(file), /<h\d>(.*?)<\/h\d>/g).map((heading) =>
    heading
      .toLowerCase()
      .replace(/<.*?>|&\w+;|[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

describe.each(pages)('%s', (page) => {
  const file = join(projectRoot, page);
  const html = htmlOf(file);

  test('its relative links, anchors and images exist', () => {
    const broken = matches(html, / (?:href|src)="(?![a-z]+:)(.*?)"/g)
      .map(decodeURIComponent)
      .filter((link) => {
        const [path, anchor] = link.split('#');
        const target = path ? resolve(dirname(file), path) : file;
        return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
      });
    expect(broken).toEqual([]);
  });

  test('the source paths that it names exist', () => {
    const paths = matches(html, /<code>((?:src|scripts|tests|helper)\/(?!dist)[\w./-]*)<\/code>/g);
    expect(paths.filter((path) => !existsSync(join(projectRoot, path)))).toEqual([]);
  });
});

test('the index of the reference lists every page', () => {
  const folder = join(projectRoot, 'docs/reference');
  const listed = matches(htmlOf(join(folder, 'README.md')), / href="([\w-]+\.md)"/g);
  expect([...listed, 'README.md'].sort()).toEqual(readdirSync(folder).sort());
});
