import { type App, debounce, type EventRef, type TAbstractFile, TFile } from 'obsidian';
import { useLayoutEffect, useState } from 'preact/hooks';
import { getOrSet } from '../../platform/collections';
import { FileNames } from './file-names';

/** Keeps a `FileNames` in step with the vault. */
class LiveFiles {
  readonly names = new FileNames();
  readonly listeners = new Set<() => void>();
  private readonly events: EventRef[];
  /** Moving a folder fires one event for each of its files. */
  private readonly announce = debounce(() => this.listeners.forEach((listener) => listener()), 50);

  constructor(private readonly vault: App['vault']) {
    this.events = [
      vault.on('create', (file) => this.update(file.path, file)),
      vault.on('delete', (file) => this.update(file.path, null)),
      vault.on('rename', (file, from) => this.update(from, file)),
    ];
    for (const { path } of vault.getFiles()) this.names.add(path);
  }

  stop(): void {
    for (const event of this.events) this.vault.offref(event);
  }

  private update(from: string, to: TAbstractFile | null): void {
    for (const path of [from, to?.path ?? from]) this.names.remove(path);
    if (to instanceof TFile) this.names.add(to.path);
    this.announce();
  }
}

/** Shared by all replies on screen, and dropped with the last of them. */
const live = new WeakMap<App, LiveFiles>();

const liveFiles = (app: App): LiveFiles => getOrSet(live, app, () => new LiveFiles(app.vault));

/** The vault's files as they are now. The function that it returns is a new one whenever they have changed. */
export function useFileNames(app: App): () => FileNames {
  const [current, setCurrent] = useState({ names: () => liveFiles(app).names });
  useLayoutEffect(() => {
    const files = liveFiles(app);
    const listener = (): void => setCurrent({ names: () => files.names });
    files.listeners.add(listener);
    return () => {
      files.listeners.delete(listener);
      // Not at once: when one reply replaces another, the new one is drawn before it starts to listen.
      queueMicrotask(() => {
        if (files.listeners.size > 0 || live.get(app) !== files) return;
        files.stop();
        live.delete(app);
      });
    };
  }, [app]);
  return current.names;
}
