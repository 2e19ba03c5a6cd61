import type { App, Plugin, TFile, WorkspaceLeaf } from 'obsidian';
import type { Location } from '../../tools/sources';
import type { PaletteCommand, Workspace } from '../workspace';

/** Obsidian does not say when a command has finished, so it counts as done once nothing has changed for this long. */
const QUIET_MS = 500;
const LONGEST_MS = 10_000;
/** For a command whose promise is pending or whose dialog is open. Some never settle when their dialog is cancelled. */
const LONGEST_BUSY_MS = 120_000;
const BUSY_POLL_MS = 100;
const CALLBACKS = ['callback', 'checkCallback', 'editorCallback', 'editorCheckCallback'] as const;

type Callbacks = Partial<Record<(typeof CALLBACKS)[number], (...args: unknown[]) => unknown>>;

/** Not in the documented API, which has no way to run a command. */
interface Commands {
  commands?: Record<string, PaletteCommand & Callbacks>;
  executeCommandById?(id: string): boolean;
}

/** What is done in the settings is the user's own work. */
const openDialogs = (): Element[] => [...activeDocument.querySelectorAll('.modal:not(.mod-settings), .prompt')];

/** Obsidian drops what a command returns, though an `async` one thereby says when it ends. */
function runCommand(command: Callbacks, execute: () => boolean): { ran: boolean; isPending: () => boolean } {
  const originals = CALLBACKS.flatMap((name) => (command[name] ? [{ name, callback: command[name] }] : []));
  let pending = 0;
  for (const { name, callback } of originals)
    command[name] = (...args) => {
      const result = callback.apply(command, args);
      if (result instanceof Promise) {
        pending++;
        void result.catch(console.error).finally(() => pending--);
      }
      return result;
    };
  try {
    return { ran: execute(), isPending: () => pending > 0 };
  } finally {
    for (const { name, callback } of originals) command[name] = callback;
  }
}

function untilQuiet({ vault, workspace }: App, isBusy: () => boolean, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const busyDeadline = Date.now() + LONGEST_BUSY_MS;
    let deadline = Date.now() + LONGEST_MS;
    let timer = 0;
    const wait = (): void => {
      window.clearTimeout(timer);
      timer = window.setTimeout(finish, Math.min(QUIET_MS, deadline - Date.now()));
    };
    const files = [
      vault.on('create', wait),
      vault.on('modify', wait),
      vault.on('delete', wait),
      vault.on('rename', wait),
    ];
    const editors = workspace.on('editor-change', wait);
    const busy = window.setInterval(() => {
      if (!isBusy() || Date.now() > busyDeadline) return;
      deadline = Date.now() + LONGEST_MS;
      wait();
    }, BUSY_POLL_MS);
    function finish(): void {
      window.clearInterval(busy);
      window.clearTimeout(timer);
      for (const listener of files) vault.offref(listener);
      workspace.offref(editors);
      signal.removeEventListener('abort', finish);
      resolve();
    }
    signal.addEventListener('abort', finish);
    wait();
  });
}

/** `placeIn` gives the state that scrolls a view to a location. */
export function createWorkspace(
  { app, manifest }: Plugin,
  placeIn: (app: App, file: TFile, location: Location) => Promise<Record<string, unknown>>,
): Workspace {
  const { workspace } = app;
  const palette = (app as { commands?: Commands }).commands;
  return {
    activePath: () => workspace.getActiveFile()?.path,
    async show(location) {
      const file = app.vault.getFileByPath(location.path);
      if (!file) return false;
      const eState = await placeIn(app, file, location);
      const showing: WorkspaceLeaf[] = [];
      workspace.iterateAllLeaves((leaf) => {
        const { type, state } = leaf.getViewState();
        // Backlinks and the outline name a file too.
        if (state?.file === file.path && /^(markdown|canvas|bases|pdf|image)$/.test(type)) showing.push(leaf);
      });
      // A tab of its own, so that the note which the user is reading stays open.
      const leaf = showing[0] ?? workspace.getLeaf('tab');
      await leaf.openFile(file, { active: false, eState });
      workspace.setActiveLeaf(leaf, { focus: false });
      return true;
    },
    commands: () =>
      Object.values(palette?.commands ?? {}).flatMap(({ id, name }) =>
        id.startsWith(`${manifest.id}:`) ? [] : { id, name },
      ),
    async run(id, signal) {
      const before = openDialogs();
      const execute = (): boolean => palette?.executeCommandById?.(id) ?? false;
      const { ran, isPending } = runCommand(palette?.commands?.[id] ?? {}, execute);
      if (!ran) return false;
      await untilQuiet(app, () => isPending() || openDialogs().some((dialog) => !before.includes(dialog)), signal);
      return true;
    },
  };
}
