import js from '@eslint/js';
import obsidianmd from 'eslint-plugin-obsidianmd';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** For each folder of `src`: the folders and the packages that it may import. See docs/architecture.md. */
const layers = {
  core: { folders: [], packages: ['yaml'] },
  i18n: { folders: [], packages: [] },
  conversation: { folders: ['core'], packages: ['fast-deep-equal'] },
  identity: { folders: ['core'], packages: ['fast-deep-equal'] },
  permissions: { folders: ['core'], packages: [] },
  shell: { folders: ['core'], packages: ['unbash'] },
  changes: { folders: ['core'], packages: ['diff', 'yaml'] },
  checkpoints: { folders: ['core', 'changes'], packages: [] },
  planted: { folders: ['core'], packages: [] },
  knowledge: { folders: ['core'], packages: ['minisearch', 'comlink', 'porter2', 'yaml'] },
  tools: { folders: ['core', 'shell', 'changes', 'knowledge'], packages: ['zod', 'yaml'] },
  agent: { folders: ['core', 'conversation', 'permissions', 'changes'], packages: [] },
  // Any package that works in Node, but not Obsidian.
  system: { folders: ['core'], packages: ['(?!obsidian$).*'] },
  // Any package that works in a page.
  adapters: { folders: ['core', 'changes', 'knowledge', 'identity', 'i18n'], packages: ['(?!node:).*'] },
  ui: { folders: ['core', 'conversation', 'changes', 'i18n'], packages: ['(?!node:|@anthropic-ai/).*'] },
};

const restrict = (patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });

const importRules = Object.entries(layers).map(([layer, { folders, packages }]) => {
  const forbidden = [...Object.keys(layers), 'wiring', 'main'].filter(
    (name) => name !== layer && !folders.includes(name),
  );
  const allowed = [...packages.map((name) => `${name}($|/)`), '@anthropic-ai/sdk', '\\.'];
  return {
    files: [`src/${layer}/**`],
    rules: restrict([
      {
        // A folder may have a sub-folder named like a layer, which is reached with "./".
        regex: `^(\\.\\./)+(${forbidden.join('|')})($|/)`,
        message: `src/${layer} may import only from: ${folders.join(', ') || 'itself'}.`,
      },
      { regex: `^(?!${allowed.join('|')})`, message: `src/${layer} may not import this package.` },
      { regex: 'timers/promises$', message: 'These can wait for ever in Obsidian. Use src/system/pause.ts.' },
      { regex: '^(\\.\\./)+(scripts|tests)/', message: 'The plugin knows nothing of its scripts and tests.' },
      ...(layer === 'adapters'
        ? []
        : [{ regex: '^@anthropic-ai/sdk', allowTypeImports: true, message: 'Only adapters run the SDK.' }]),
    ]),
  };
});

export default defineConfig(
  { ignores: ['main.js', 'dist', '**/node_modules', 'helper/dist', 'scripts/preview/sample-vault', 'tests/fixtures'] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [obsidianmd.configs.recommended],
    languageOptions: { parserOptions: { projectService: true }, globals: globals.browser },
  },
  { files: ['src/system/**'], languageOptions: { globals: globals.node } },
  {
    files: ['{scripts,helper,tests}/**/*.{ts,tsx,mjs,cjs}', '*.mjs'],
    extends: [js.configs.recommended, tseslint.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['tests/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['{src,scripts,helper}/**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  importRules,
  { files: ['helper/**'], rules: restrict([{ regex: '/src/', message: 'The helper stands alone.' }]) },
  {
    files: ['scripts/preview/**'],
    rules: restrict([{ regex: '/src/(?!system|core/system)', message: 'The preview knows only src/system.' }]),
  },
);
