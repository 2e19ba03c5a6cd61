import js from '@eslint/js';
import obsidianmd from 'eslint-plugin-obsidianmd';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import imports from './scripts/lint/imports.mjs';
import noteSyntax from './scripts/lint/note-syntax.mjs';

const restrict = (patterns) => ({ '@typescript-eslint/no-restricted-imports': ['error', { patterns }] });

const neverInSrc = [
  { regex: 'timers/promises$', message: 'These can wait for ever in Obsidian. Use src/platform/node/pause.ts.' },
  { regex: '^(\\.\\./)+(scripts|tests)/', message: 'The plugin knows nothing of its scripts and tests.' },
];
const anthropicSdk = {
  regex: '^@anthropic-ai/sdk',
  message: 'Only src/model/anthropic knows the SDK. Use the types of src/model.',
};
const openAiSdk = { regex: '^openai(/|$)', message: 'Only src/model/openai knows it. Use the types of src/model.' };

export default defineConfig(
  { ignores: ['main.js', 'dist', '**/node_modules', 'helper/dist', 'scripts/preview/sample-vault', 'tests/fixtures'] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [obsidianmd.configs.recommended],
    languageOptions: { parserOptions: { projectService: true }, globals: globals.browser },
  },
  { files: ['src/*/node/**'], languageOptions: { globals: globals.node } },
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
  { files: ['{src,helper}/**/*.{ts,tsx}'], plugins: { imports }, rules: { 'imports/no-cycle': 'error' } },
  {
    files: ['src/**/*.{ts,tsx}'],
    rules: {
      'imports/folders': 'error',
      'imports/hosts': 'error',
      ...restrict([...neverInSrc, anthropicSdk, openAiSdk]),
    },
  },
  {
    files: ['src/**/*.{ts,tsx}'],
    // Bash has a `[[` of its own.
    ignores: ['src/markdown/**', 'src/shell/classifier/**'],
    plugins: { notes: { rules: { 'one-parser': noteSyntax } } },
    rules: { 'notes/one-parser': 'error' },
  },
  { files: ['src/model/anthropic/**'], rules: restrict([...neverInSrc, openAiSdk]) },
  { files: ['src/model/openai/**'], rules: restrict([...neverInSrc, anthropicSdk]) },
  { files: ['helper/**'], rules: restrict([{ regex: '/src/', message: 'The helper stands alone.' }]) },
  {
    files: ['scripts/preview/**'],
    rules: restrict([{ regex: '/src/(?!plugin/(node/)?system$)', message: 'The preview knows only System.' }]),
  },
);
