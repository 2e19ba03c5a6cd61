import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Change, FileEdit } from '../../src/diff/changes';
import type { ConflictChoices, Keystroke } from '../../src/undo/checkpoints';
import { createCheckpoints } from '../../src/undo/create-checkpoints';
import { createCheckpointStore } from '../../src/undo/node';
import { type Limits, LIMITS } from '../../src/undo/node/entry';
import { folderVault } from '../support/folder-vault';

type Content = string | Uint8Array;

export const idsOf = (...batches: Change[][]) => batches.flat().map(({ id }) => id);

/** Every name, kind, mode and byte under a folder, less our own. */
export function snapshot(root: string, folder = ''): Record<string, string> {
  const tree = {};
  for (const name of fs.readdirSync(join(root, folder)).filter((each) => each !== '.consilience')) {
    const path = folder ? `${folder}/${name}` : name;
    const stats = fs.lstatSync(join(root, path));
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isSymbolicLink()) tree[path] = `-> ${fs.readlinkSync(join(root, path))}`;
    else if (stats.isDirectory()) Object.assign(tree, { [path]: `folder ${mode}` }, snapshot(root, path));
    else tree[path] = `${mode} ${fs.readFileSync(join(root, path), 'latin1')}`;
  }
  return tree;
}

/** One Obsidian window on the vault at `root`. */
export function openWindow(root: string, limits: Partial<Limits> = {}) {
  const store = createCheckpointStore({ vaultRoot: root, configDir: '.obsidian' }, { ...LIMITS, ...limits });
  const vault = { privateOnDisk: async () => ['Private'], watch: () => () => {}, ...folderVault(root) };
  const listeners = new Set<(key: Keystroke) => void>();
  const errors: unknown[] = [];
  const checkpoints = createCheckpoints({
    system: { checkpoints: store },
    vault,
    watchTyping: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    onError: (error) => errors.push(error),
  });
  const at = (path: string) => resolve(root, path);
  const bytes = (path: string) => (fs.existsSync(at(path)) ? fs.readFileSync(at(path)) : null);
  const signal = new AbortController().signal;
  const succeeded = ({ changes, error }: { changes: Change[]; error?: unknown }) => {
    if (error) throw error;
    return changes;
  };

  function tryTool(edits: FileEdit[], chatId = 'chat') {
    const moves = edits.filter((edit) => edit.kind === 'move').map(({ from, to }) => ({ from, to }));
    const paths = edits.flatMap((edit) => (edit.kind === 'move' ? [edit.from, edit.to] : [edit.path]));
    return checkpoints.record(chatId, { kind: 'files', paths, moves, edits }, () => vault.apply(edits), signal);
  }
  const tool = (edits: FileEdit[], chatId?: string) => tryTool(edits, chatId).then(succeeded);
  const writing = (path: string, content: Content, source = path): FileEdit => ({
    kind: 'write',
    path,
    before: bytes(source),
    after: Buffer.from(content),
  });
  function put(path: string, content: Content) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  }

  return {
    ...{ root, store, vault, checkpoints, errors, at, put, tool, tryTool, writing },
    text: (path: string) => bytes(path)?.toString() ?? null,
    tree: () => snapshot(root),
    /** The user types, and the editor saves. */
    type(path: string, text: string) {
      const before = bytes(path)?.toString() ?? '';
      for (const listener of listeners) listener({ path, before: () => before, after: () => text });
      put(path, text);
    },
    write: (path: string, content: Content, chatId?: string) => tool([writing(path, content)], chatId),
    move: (from: string, to: string) => tool([{ kind: 'move', from, to }]),
    remove: (path: string) => tool([{ kind: 'delete', path, before: null }]),
    command: (act: () => unknown, named: string[] = [], chatId = 'chat') =>
      checkpoints.record(chatId, { kind: 'scan', named }, async () => void (await act()), signal).then(succeeded),
    async steps(changes: Change[]) {
      const { steps } = await checkpoints.planUndo(idsOf(changes));
      return steps.map(({ action, path, to }) => [action, path, to].filter(Boolean).join(' '));
    },
    async undo(changes: Change[], choice?: ConflictChoices[string]) {
      const plan = await checkpoints.planUndo(idsOf(changes));
      const choices = choice ? Object.fromEntries(plan.steps.map(({ path }) => [path, choice])) : {};
      const result = await checkpoints.undo('chat', plan, choices);
      if (result.kind !== 'done' || result.failed) throw new Error(`The undo failed: ${JSON.stringify(result)}`);
      return result.restored;
    },
  };
}

export type Window = ReturnType<typeof openWindow>;

/** A vault and a data folder of their own, side by side in `base`. */
export function workbench(files: Record<string, Content> = {}, limits: Partial<Limits> = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'checkpoints-')));
  const data = join(base, 'data');
  process.env.CONSILIENCE_DATA_DIR = data;
  fs.mkdirSync(join(base, 'vault'));
  const windows: Window[] = [];
  const open = (root = join(base, 'vault'), own = limits) => windows[windows.push(openWindow(root, own)) - 1];
  const first = open();
  for (const [path, content] of Object.entries(files)) first.put(path, content);
  const storeFolder = () => {
    const stores = join(data, 'checkpoints');
    return join(
      stores,
      fs.readdirSync(stores).find((name) => name !== 'lock'),
    );
  };
  return {
    ...first,
    ...{ base, data, open, storeFolder },
    async close() {
      for (const { store } of windows) await store.dispose();
      fs.rmSync(base, { recursive: true, force: true });
    },
  };
}

export type Workbench = ReturnType<typeof workbench>;

/** Makes workbenches that are cleaned up after each test. */
export function useWorkbench(): typeof workbench {
  const open: Workbench[] = [];
  afterEach(async () => {
    for (const bench of open.splice(0)) await bench.close();
  });
  return (files, limits) => open[open.push(workbench(files, limits)) - 1];
}
