/**
 * ESLint rules for what may import what. Unlike `import/no-cycle` and `no-restricted-imports`, they see type imports,
 * `import()` and `worker:` alike.
 */
import { readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ts from 'typescript';
import { FOLDERS } from './folders.mjs';

const root = resolve(import.meta.dirname, '../..');

/** The preview replaces this one module, so all that needs Node must lie behind it. */
const SYSTEM = 'src/plugin/node/system.ts';
/** A library that Obsidian happens to supply. */
const MOMENT = 'src/vault/obsidian/moment.ts';

const statOf = (path) => statSync(path, { throwIfNoEntry: false });
const fromRoot = (path) => relative(root, path).replaceAll(sep, '/');

/** Each import of a module, with the `file` that it names unless it is a package. Paths are from the project's root. */
function importsOf(path, text) {
  return ts.preProcessFile(text).importedFiles.map(({ fileName: name, pos }) => {
    const local = /^(?:worker:)?(\..*)/.exec(name)?.[1];
    const candidates = local
      ? ['', '.ts', '.tsx', '/index.ts'].map((end) => join(root, dirname(path), local) + end)
      : [];
    const file = candidates.find((candidate) => statOf(candidate)?.isFile());
    return { name, at: pos, file: file && fromRoot(file) };
  });
}

/** `problemsIn(path)` gives the function that says what is wrong with an import of that module, if anything. */
const importRule = (problemsIn) => ({
  create: (context) => ({
    Program() {
      const { sourceCode } = context;
      const path = fromRoot(context.filename);
      const problemOf = problemsIn(path);
      for (const imported of importsOf(path, sourceCode.text)) {
        const message = problemOf(imported);
        if (message) context.report({ loc: sourceCode.getLocFromIndex(imported.at), message });
      }
    },
  }),
});

const folderOf = (path) => path.split('/')[1];
const isNodeSide = (path) => path.includes('/node/');
const isObsidianSide = (path) =>
  !isNodeSide(path) && /\/obsidian\/|^src\/(ui\/|plugin\/(?!system\.ts)|main\.ts)/.test(path);

const folders = importRule((path) => ({ file }) => {
  if (!file?.startsWith('src/')) return;
  const [from, to] = [folderOf(path), folderOf(file)];
  if (from !== to && !FOLDERS[from]?.includes(to))
    return `src/${from} may not import src/${to}. See scripts/lint/folders.mjs.`;
});

const hosts = importRule((path) => ({ name, file }) => {
  const needsNode = file ? isNodeSide(file) : isBuiltin(name);
  if (needsNode && !isNodeSide(path) && !(file === SYSTEM && folderOf(path) === 'plugin'))
    return 'Only a node/ folder may import Node, or code that does. Go through System.';
  const needsObsidian = file ? isObsidianSide(file) : /^(obsidian$|@codemirror\/)/.test(name);
  if (needsObsidian && !isObsidianSide(path) && file !== MOMENT)
    return 'Only an obsidian/ folder, ui and plugin may import Obsidian, or code that does.';
});

const importsOnDisk = new Map();

function filesImportedBy(path) {
  const { mtimeMs } = statOf(join(root, path)) ?? {};
  if (mtimeMs === undefined) return [];
  if (importsOnDisk.get(path)?.mtimeMs !== mtimeMs) {
    const files = importsOf(path, readFileSync(join(root, path), 'utf8')).flatMap(({ file }) => file ?? []);
    importsOnDisk.set(path, { mtimeMs, files });
  }
  return importsOnDisk.get(path).files;
}

const noCycle = importRule((path) => {
  const visited = new Set();
  const wayBack = (file) => {
    if (file === path) return [file];
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of filesImportedBy(file)) {
      const rest = wayBack(next);
      if (rest) return [file, ...rest];
    }
  };
  return ({ file }) => {
    const way = file && wayBack(file);
    return way && `Import cycle: ${[path, ...way].join(' → ')}`;
  };
});

export default { rules: { folders, hosts, 'no-cycle': noCycle } };
