import { build } from 'esbuild';
import { projectRoot } from '../scripts/build';
import { assertReplaced, type LibraryPatch, patching } from '../scripts/library-patches';

async function bundleWith(files: RegExp, apply: LibraryPatch['apply']): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: projectRoot,
    entryPoints: ['scripts/lint/folders.mjs'],
    plugins: [patching({ name: 'trial', files, apply }, true)],
    write: false,
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

test('a patch is applied, and fails the build once its file or its text is gone', async () => {
  expect(await bundleWith(/folders/, () => 'export const patched = 1;')).toContain('patched');
  await expect(bundleWith(/gone/, () => '')).rejects.toThrow('"trial" no longer fits');
  await expect(bundleWith(/folders/, (text) => text)).rejects.toThrow('"trial" no longer fits');
});

test('a replaced module that nothing imports fails the build', () => {
  expect(() => assertReplaced([{ inputs: {}, outputs: {} }])).toThrow('No library imports');
});
