import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

const { raw } = String;

const PARSERS = [
  raw`/^---\n[^]*?\n---/.exec(text)`,
  `lines.indexOf('---', 1)`,
  `import { parse } from 'yaml'`,
  `void import('yaml')`,
  `import { getFrontMatterInfo } from 'obsidian'`,
  raw`/\[\[(.+?)\]\]/g`,
  raw`new RegExp('\\[\\[(.+?)\\]\\]')`,
  'String.raw`\\]\\((.+?)\\)`',
  `link.split('#', 1)`,
  `link.split(/[#|]/)`,
  `/^#{1,6} (.*)/`,
  raw`/^- \[([ xX])\]/`,
  `const { nodes } = JSON.parse(json)`,
];
const OTHERS = ['`[[${path}]]`', `tag.replace(/^#/, '')`, `JSON.parse(settings)`, raw`/\$(?!\[\[)./`];

/** In a process of its own, since Jest cannot load ESLint's configuration, which is an ES module. */
const LINT = `
  import { ESLint } from 'eslint';
  const eslint = new ESLint({
    ruleFilter: ({ ruleId }) => ruleId === 'notes/one-parser',
    overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
  });
  const [filePath, ...lines] = process.argv.slice(1);
  const [{ messages }] = await eslint.lintText(lines.join(';\\n'), { filePath });
  console.log(JSON.stringify(messages.map(({ ruleId, line, message }) => (ruleId ? lines[line - 1] : message))));`;

function refusedIn(file: string): unknown {
  const args = ['--input-type=module', '-e', LINT, file, ...PARSERS, ...OTHERS];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: resolve(__dirname, '../..'), encoding: 'utf8' }));
}

test('the linter refuses a parser of notes outside src/markdown, and only there', () => {
  expect(refusedIn('src/search/second.ts')).toEqual(PARSERS);
  expect(refusedIn('src/markdown/second.ts')).toEqual([]);
});
