/** What the build changes in libraries. A new version that a patch no longer fits fails the build. */
import type { Metafile, Plugin } from 'esbuild';
import { readFileSync } from 'node:fs';

export interface LibraryPatch {
  name: string;
  files: RegExp;
  /** Gives the text unchanged where the patch does not fit. */
  apply(text: string): string;
}

const LETTER = String.raw`[\\p{Alphabetic}\\p{Number}]`;
const NOT_JAPANESE = String.raw`(?![\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}])`;

/** The SDK's own agent loop and its readers of credential files, which its client imports though ours never calls them. */
const UNUSED_OF_SDK = [
  'lib.tools.BetaToolRunner',
  'lib.threads.',
  'lib.internal.threads.',
  'lib.credentials.credential-chain',
  'internal.secure-fs.',
];

export const LIBRARY_PATCHES: LibraryPatch[] = [
  ...UNUSED_OF_SDK.map((path) => ({
    name: `without-unused ${path}`,
    files: new RegExp(`@anthropic-ai.sdk.${path}`),
    apply: () => '',
  })),
  // The merge view widens each change to the nearest characters that are no letters, which in Japanese is most of a
  // clause. It has no option for that, and the changes that we give it are whole words already.
  {
    name: 'merge-view-for-japanese',
    files: /@codemirror.merge.dist.index\.js$/,
    apply: (text) => text.replace(LETTER, NOT_JAPANESE + LETTER),
  },
  // Where it finds a window, the MCP library leaves out the headers that CORS would block. Our requests meet no CORS.
  {
    name: 'mcp-without-cors',
    files: /@modelcontextprotocol.client.dist.public-.*\.mjs$/,
    apply: (text) => text.replace('function detectProbeEnvironment() {', '$& return "node";'),
  },
];

/** `isRequired` is false for a build of some other entry than the plugin's, which need not hold the library. */
export const patching = (patch: LibraryPatch, isRequired: boolean): Plugin => ({
  name: patch.name,
  setup(bundler) {
    let hasFitted = false;
    bundler.onLoad({ filter: patch.files }, ({ path }) => {
      const text = readFileSync(path, 'utf8');
      const contents = patch.apply(text);
      hasFitted ||= contents !== text;
      return { contents, loader: contents ? 'js' : 'empty' };
    });
    bundler.onEnd(() => ({
      errors: isRequired && !hasFitted ? [{ text: `The patch "${patch.name}" no longer fits its library.` }] : [],
    }));
  },
});

/** Modules that libraries import, and ours that stand in for them. Each of ours says why. */
export const REPLACED_MODULES = {
  '@modelcontextprotocol/client/_shims': './src/mcp/shims.ts',
  'cssomnom/parse': './src/web/page/left-out.ts',
  'dom-serializer': './src/web/page/left-out.ts',
};

export function assertReplaced(metafiles: Metafile[]): void {
  const imports = metafiles.flatMap(({ inputs }) => Object.values(inputs)).flatMap((input) => input.imports);
  for (const name of Object.keys(REPLACED_MODULES))
    if (!imports.some(({ original }) => original === name)) throw new Error(`No library imports "${name}" any more.`);
}
