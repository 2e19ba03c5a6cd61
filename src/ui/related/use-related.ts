import { debounce, type Events } from 'obsidian';
import { useState } from 'preact/hooks';
import { asVaultPath } from '../../paths';
import type { Found } from '../../search/search';
import { isSealed } from '../../vault/place';
import { useListeners } from '../base/hooks';
import { currentEditor, currentFile } from '../base/notes';
import { useServices } from '../context';
import type { Services } from '../services';
import { paragraphAtCursor } from './cursor';

const PAUSE_MS = 400;

export type Related =
  { kind: 'noNote' | 'private' | 'failed' } | { kind: 'found'; path: string; found: Found; isEditable: boolean };

/** `paragraph` is null without an editor, as in reading view. */
interface Focus {
  path?: string;
  paragraph: string | null;
}

function focusOf({ app }: Services): Focus {
  const editor = currentEditor(app);
  return { path: currentFile(app)?.path, paragraph: editor && paragraphAtCursor(editor) };
}

async function relatedTo(
  { path, paragraph }: Focus,
  { search, vault }: Services,
  signal: AbortSignal,
): Promise<Related> {
  if (!path) return { kind: 'noNote' };
  // Asked first, since search by meaning may send the paragraph to a server.
  if (isSealed(await vault.locate(asVaultPath(path)))) return { kind: 'private' };
  const found = await search.find(paragraph ?? '', signal, { like: path });
  return { kind: 'found', path, found, isEditable: paragraph !== null };
}

/** Follows the open note and the cursor, and the vault. Nothing is searched for while `element` is hidden. */
export function useRelated(element: HTMLElement): Related | undefined {
  const services = useServices();
  const [related, setRelated] = useState<Related>();
  useListeners([services, element], (owner) => {
    const { app, search, settings, vault } = services;
    const { workspace, metadataCache } = app;
    let running = new AbortController();
    let shown: string | undefined;
    const update = (): void => {
      if (!element.isShown()) return;
      const focus = focusOf(services);
      if (shown === JSON.stringify(focus)) return;
      shown = JSON.stringify(focus);
      running.abort();
      const { signal } = (running = new AbortController());
      void relatedTo(focus, services, signal)
        .catch((): Related => ({ kind: 'failed' }))
        .then((result) => signal.aborted || setRelated(result));
    };
    const afterPause = debounce(update, PAUSE_MS, true);
    const vaultChanged = (): void => {
      shown = undefined;
      afterPause();
    };
    owner.registerEvent(workspace.on('file-open', update));
    owner.registerEvent(workspace.on('active-leaf-change', update));
    owner.registerEvent(workspace.on('layout-change', afterPause));
    owner.registerEvent(workspace.on('editor-change', () => afterPause()));
    owner.registerDomEvent(workspace.containerEl.doc, 'selectionchange', afterPause);
    owner.registerEvent(metadataCache.on('resolved', vaultChanged));
    // Undocumented. It tells of a change to "Excluded files".
    owner.registerEvent((app.vault as Events).on('config-changed', vaultChanged));
    owner.register(vault.watch(vaultChanged));
    owner.register(settings.onChange(vaultChanged));
    owner.register(search.onProgress(() => search.progress() ?? vaultChanged()));
    // It fires when a collapsed sidebar or a background tab comes into view.
    const appearing = new ResizeObserver(() => afterPause());
    appearing.observe(element);
    owner.register(() => {
      running.abort();
      afterPause.cancel();
      appearing.disconnect();
    });
    update();
  });
  return related;
}
