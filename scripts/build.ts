import { build, buildSync, type BuildOptions, type Plugin } from 'esbuild';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { join, resolve } from 'node:path';

export const projectRoot = resolve(__dirname, '..');

/** All that Obsidian needs of a plugin, by file name. */
export type PluginFiles = Record<'main.js' | 'styles.css' | 'manifest.json', string>;

export interface PluginBuild {
  /** The module whose default export is the plugin. */
  entry?: string;
  /** A module to bundle in place of `src/system/index.ts`. */
  system?: string;
  minify?: boolean;
}

// JSX is set here because esbuild ignores tsconfig.json once this package is installed under node_modules.
const common = {
  absWorkingDir: projectRoot,
  bundle: true,
  write: false,
  minify: true,
  target: 'es2022',
  jsx: 'automatic',
  jsxImportSource: 'preact',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'silent',
} satisfies BuildOptions;

const textOf = (result: { outputFiles: { text: string }[] }): string => result.outputFiles[0]?.text ?? '';

const LEFT_OUT = './src/adapters/web-page/left-out.ts';
const scriptAliases = { 'cssomnom/parse': LEFT_OUT, 'dom-serializer': LEFT_OUT };

/** A module and all that it imports, as one classic script. */
export const bundleScript = (entry: string): string =>
  textOf(buildSync({ ...common, entryPoints: [entry], format: 'iife', charset: 'utf8', alias: scriptAliases }));

const workersAsText: Plugin = {
  name: 'workers-as-text',
  setup(bundler) {
    bundler.onResolve({ filter: /^worker:/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.slice('worker:'.length)),
      namespace: 'worker',
    }));
    bundler.onLoad({ filter: /./, namespace: 'worker' }, ({ path }) => ({
      contents: bundleScript(path),
      loader: 'text',
    }));
  },
};

/** Large libraries, as `src` imports them, that share no object with another. `./three` is the part that we use. */
const DEFERRED = /^(markdown-it|socks-proxy-agent|unbash|yaml|\.\/three)$/;

/**
 * V8 checks the syntax of all of main.js before it runs any, and that is nearly all of our load time. It passes over a
 * string three times as fast, so these modules travel as text and are compiled when they are first imported.
 */
const deferredAsText = (options: BuildOptions & { write: false }): Plugin => ({
  name: 'deferred-as-text',
  setup(bundler) {
    bundler.onResolve({ filter: DEFERRED }, ({ path, resolveDir }) => ({
      path: path.startsWith('.') ? resolve(resolveDir, path) : path,
      namespace: 'deferred',
    }));
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, async ({ path }) => {
      const source = JSON.stringify(textOf(await build({ ...options, entryPoints: [path] })));
      return { contents: `new Function('module', 'exports', 'require', ${source})(module, exports, require);` };
    });
  },
});

const replaceSystem = (replacement: string): Plugin => ({
  name: 'replace-system',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]src[\\/]system[\\/]index\.ts$/ }, () => ({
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

async function bundleMain({ entry = 'src/main.ts', system, minify = true }: PluginBuild): Promise<string> {
  const options: BuildOptions & { write: false } = {
    ...common,
    nodePaths: [join(projectRoot, 'node_modules')],
    minify,
    format: 'cjs',
    // Obsidian's page has both a DOM and Node, so each library's default build is taken, not the one for either.
    platform: 'neutral',
    mainFields: ['module', 'main'],
    alias: {
      '@modelcontextprotocol/client/_shims': './src/adapters/mcp-shims.ts',
      // Both SDKs then share the copy that the project's root finds.
      '@opentelemetry/api': '@opentelemetry/api',
    },
    // Escaped, Japanese text takes twice the room.
    charset: 'utf8',
    external: ['obsidian', 'electron', '@codemirror/*', '@lezer/*', 'node:*', ...builtinModules],
    // A real `import('node:fs')` would reach the browser's loader and fail.
    supported: { 'dynamic-import': false },
  };
  const plugins = [workersAsText, deferredAsText(options), ...(system ? [replaceSystem(system)] : [])];
  return textOf(await build({ ...options, entryPoints: [entry], plugins }));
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
