import { build } from 'esbuild';
import { isBuiltin } from 'node:module';
import { dependencies, files } from '../../package.json';
import { projectRoot } from '../../scripts/build';

// The installed command builds the plugin and the host from source, with no development packages at hand.
test('the package holds every file, and depends on every package, that its command needs', async () => {
  const { metafile } = await build({
    absWorkingDir: projectRoot,
    entryPoints: ['scripts/cli/main.ts', 'scripts/preview/page/*.ts', 'src/**/*.ts', 'src/**/*.tsx'],
    bundle: true,
    loader: { '.wat': 'text' },
    packages: 'external',
    platform: 'node',
    metafile: true,
    write: false,
    outdir: 'unused',
    logLevel: 'silent',
  });
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.map(({ path }) => path))
    .filter((path) => !isBuiltin(path) && !/^(worker:|obsidian$|electron$)/.test(path))
    .map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)![0]);
  const reachedOtherwise = ['tsx', 'pdfjs-dist'];
  // To mend: npm install --save-prod NAME
  expect([...new Set([...imported, ...reachedOtherwise])].filter((name) => !(name in dependencies))).toEqual([]);

  const packed = [...files, 'package.json'].filter((pattern) => !pattern.startsWith('!'));
  expect(Object.keys(metafile.inputs).filter((path) => !packed.some((start) => path.startsWith(start)))).toEqual([]);
});
