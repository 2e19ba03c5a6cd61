import { execFileSync, spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

const cwd = resolve(__dirname, '../..');

const CASES: [file: string, code: string, broken: string[]][] = [
  ['src/files/access.ts', "import { nameOf } from '../paths';", []],
  ['src/screen/tool.ts', "import type { Web } from '../web/web';", ['imports/folders']],
  ['src/screen/tool.ts', "void import('../web/web');", ['imports/folders']],
  ['src/screen/tool.ts', "import source from 'worker:../web/page/worker';", ['imports/folders']],
  ['src/unlisted/a.ts', "export { nameOf } from '../paths';", ['imports/folders']],
  ['src/web/node/web.ts', "import 'node:fs';", []],
  ['src/web/tool.ts', "import 'fs';", ['imports/hosts']],
  ['src/web/tool.ts', "import './node/web';", ['imports/hosts']],
  ['src/plugin/services.ts', "import './node/system';", []],
  ['src/plugin/services.ts', "import '../web/node/web';", ['imports/hosts']],
  ['src/vault/obsidian/watch.ts', "import 'obsidian';", []],
  ['src/web/node/web.ts', "import 'obsidian';", ['imports/hosts']],
  ['src/web/tool.ts', "import '../vault/obsidian/watch';", ['imports/hosts']],
  ['src/model/anthropic/client.ts', "import Sdk from '@anthropic-ai/sdk';", []],
  ['src/agent/loop.ts', "import Sdk from '@anthropic-ai/sdk';", ['@typescript-eslint/no-restricted-imports']],
  ['src/chat/log.ts', "import type Sdk from '@anthropic-ai/sdk';", ['@typescript-eslint/no-restricted-imports']],
  ['src/web/web.ts', "import type { FetchDeps } from './tool';", ['imports/no-cycle']],
  ['helper/desktop.ts', "void import('./x11');", ['imports/no-cycle']],
  ['helper/desktop.ts', "import '../src/paths';", ['@typescript-eslint/no-restricted-imports']],
];

/** In a process of its own, since Jest cannot load ESLint's configuration, which is an ES module. */
const LINT = `
  import { ESLint } from 'eslint';
  const eslint = new ESLint({
    ruleFilter: ({ ruleId }) => /^imports.|^@typescript-eslint.no-restricted-imports/.test(ruleId),
    overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
  });
  const found = [];
  for (const [filePath, code] of JSON.parse(process.argv[1])) {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    found.push([filePath, code, messages.map(({ ruleId }) => ruleId)]);
  }
  console.log(JSON.stringify(found));`;

test('the linter refuses each kind of forbidden import, and allows its lawful neighbour', () => {
  const args = ['--input-type=module', '-e', LINT, JSON.stringify(CASES)];
  expect(JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: 'utf8' }))).toEqual(CASES);
});

test('a table of folders that allows a cycle is refused', () => {
  const code = "(await import('./scripts/lint/folders.mjs')).checkedOrder({ a: ['b'], b: ['a'] })";
  const { stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', code], { cwd, encoding: 'utf8' });
  expect(stderr).toContain('Error: a may not import b');
});
