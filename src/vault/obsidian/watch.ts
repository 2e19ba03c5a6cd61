import { TFile, type App } from 'obsidian';
import type { VaultEvent } from '../vault';

/** Files only: when a folder is moved or deleted, Obsidian reports each file in it too. */
export function watchFiles({ vault, workspace }: App, listener: (event: VaultEvent, file: TFile) => void): () => void {
  const tell = (file: unknown, event: VaultEvent): void => {
    if (file instanceof TFile) listener(event, file);
  };
  const references = [
    // Until the layout is ready, this fires for every file that is already there.
    vault.on('create', (file) => workspace.layoutReady && tell(file, { kind: 'changed', path: file.path })),
    vault.on('modify', (file) => tell(file, { kind: 'changed', path: file.path })),
    vault.on('delete', (file) => tell(file, { kind: 'deleted', path: file.path })),
    vault.on('rename', (file, from) => tell(file, { kind: 'renamed', path: file.path, from })),
  ];
  return () => references.forEach((reference) => vault.offref(reference));
}
