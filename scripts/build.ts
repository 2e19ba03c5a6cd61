import { build, buildSync, type BuildOptions, type Metafile, type Plugin, transform } from 'esbuild';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { join, resolve } from 'node:path';
import loadWabt from 'wabt';
import { assertReplaced, LIBRARY_PATCHES, patching, REPLACED_MODULES } from './library-patches';
import { noticesFor } from './notices';

export const projectRoot = resolve(__dirname, '..');
const MAIN = 'src/main.ts';

/** All that Obsidian needs of a plugin, by file name. */
export type PluginFiles = Record<'main.js' | 'styles.css' | 'manifest.json', string>;

export interface PluginBuild {
  /** The module whose default export is the plugin. */
  entry?: string;
  /** A module to bundle in place of `src/plugin/node/system.ts`. */
  system?: string;
  minify?: boolean;
}

// JSX is set here because esbuild ignores tsconfig.json once this package is installed under node_modules.
const common = {
  absWorkingDir: projectRoot,
  bundle: true,
  write: false,
  metafile: true,
  minify: true,
  target: 'es2022',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'silent',
} satisfies BuildOptions;

const textOf = (result: { outputFiles: { text: string }[] }): string => result.outputFiles[0]?.text ?? '';

/** The files of which something is left in a bundle. */
const sourcesOf = ({ outputs }: Metafile): string[] =>
  Object.values(outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([path, { bytesInOutput }]) => (bytesInOutput > 0 ? resolve(projectRoot, path) : []));

/** A module and all that it imports, as one classic script. What went into it is added to `metafiles`. */
export function bundleScript(entry: string, metafiles: Metafile[] = []): string {
  const script = buildSync({
    ...common,
    entryPoints: [entry],
    format: 'iife',
    charset: 'utf8',
    alias: REPLACED_MODULES,
  });
  metafiles.push(script.metafile);
  return textOf(script);
}

const workersAsText = (metafiles: Metafile[]): Plugin => ({
  name: 'workers-as-text',
  setup(bundler) {
    bundler.onResolve({ filter: /^worker:/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.slice('worker:'.length)),
      namespace: 'worker',
    }));
    bundler.onLoad({ filter: /./, namespace: 'worker' }, ({ path }) => ({
      contents: bundleScript(path, metafiles),
      loader: 'text',
    }));
  },
});

/** WebAssembly's text format, assembled. */
export async function assemble(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const module = (await loadWabt()).parseWat(path, readFileSync(path, 'utf8'));
  module.validate();
  return new Uint8Array(module.toBinary({}).buffer);
}

const assembledAsBytes: Plugin = {
  name: 'assembled-as-bytes',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.wat$/ }, async ({ path }) => ({ contents: await assemble(path), loader: 'binary' })),
};

/**
 * Parsing is nearly all of our load time. When esbuild minifies as it bundles, it wraps each module that is loaded
 * later in an arrow function, and V8 parses those in full. Unminified, the wrapper is a method named after the module's
 * path, which V8 only skims. So the bundle is minified afterwards, less those names.
 */
async function minified(bundle: string): Promise<string> {
  const nameless = bundle.replace(/(= __(?:esm|commonJS)\(\{\n\s*(?:async )?)"[^"\n]+"/g, '$1_');
  // V8 copies a template twice as it scans it, and the workers' text would be written as one.
  const supported = { 'template-literal': false };
  return (await transform(nameless, { minify: true, format: 'cjs', target: common.target, charset: 'utf8', supported }))
    .code;
}

const replaceSystem = (replacement: string): Plugin => ({
  name: 'replace-system',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]src[\\/]plugin[\\/]node[\\/]system\.ts$/ }, () => ({
      contents: `export * from ${JSON.stringify(replacement)};`,
      resolveDir: projectRoot,
    }));
  },
});

/** Every stylesheet under a folder, in path order. */
export async function bundleStyles(folder: string): Promise<string> {
  const imports = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.css'))
    .map((path) => `@import "./${path.replaceAll('\\', '/')}";`)
    .sort();
  const stdin = { contents: imports.join('\n'), resolveDir: folder, loader: 'css' } as const;
  return textOf(await build({ ...common, stdin, minify: false, charset: 'utf8' }));
}

/** The parts that Obsidian supplies. The merge view is not one of them, so it is bundled against these. */
const CODEMIRROR = [
  '@codemirror/state',
  '@codemirror/view',
  '@codemirror/language',
  '@codemirror/commands',
  '@lezer/*',
];

async function bundleMain({ entry = MAIN, system, minify = true }: PluginBuild): Promise<string> {
  const metafiles: Metafile[] = [];
  const bundle = await build({
    ...common,
    entryPoints: [entry],
    plugins: [
      workersAsText(metafiles),
      assembledAsBytes,
      ...LIBRARY_PATCHES.map((patch) => patching(patch, entry === MAIN)),
      ...(system ? [replaceSystem(system)] : []),
    ],
    nodePaths: [join(projectRoot, 'node_modules')],
    minify: false,
    minifySyntax: minify,
    format: 'cjs',
    // Obsidian's page has both a DOM and Node, so each library's default build is taken, not the one for either.
    platform: 'neutral',
    mainFields: ['module', 'main'],
    alias: {
      ...REPLACED_MODULES,
      // Both SDKs then share the copy that the project's root finds.
      '@opentelemetry/api': '@opentelemetry/api',
    },
    // Escaped, Japanese text takes twice the room.
    charset: 'utf8',
    external: ['obsidian', 'electron', ...CODEMIRROR, 'node:*', ...builtinModules],
    // A real `import('node:fs')` would reach the browser's loader and fail.
    supported: { 'dynamic-import': false },
  });
  metafiles.push(bundle.metafile);
  if (entry === MAIN) assertReplaced(metafiles);
  const code = minify ? await minified(textOf(bundle)) : textOf(bundle);
  // Obsidian installs no other file that could hold them.
  const notices = noticesFor(metafiles.flatMap(sourcesOf)).replaceAll('*/', '* /');
  return `${code}\n/*! Third-party notices\n\n${notices}*/\n`;
}

/** Builds in memory; nothing is written. */
export async function buildPlugin(options: PluginBuild = {}): Promise<PluginFiles> {
  const [main, styles] = await Promise.all([bundleMain(options), bundleStyles(join(projectRoot, 'src/ui'))]);
  return {
    'main.js': main,
    'styles.css': `/* Generated by "npm run build" from the stylesheets under src/ui. Edit those instead. */\n${styles}`,
    'manifest.json': readFileSync(join(projectRoot, 'manifest.json'), 'utf8'),
  };
}

/** Each file is replaced whole, so a running Obsidian never loads half of one and a symbolic link is not followed. */
export function writePlugin(files: PluginFiles, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    const draft = join(folder, `.${name}.${process.pid}`);
    writeFileSync(draft, text);
    renameSync(draft, join(folder, name));
  }
}
