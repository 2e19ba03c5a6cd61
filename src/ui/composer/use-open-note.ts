import { useState } from 'preact/hooks';
import type { Attachment } from '../../chat/draft';
import { useListeners } from '../base/hooks';
import { useServices } from '../context';
import { openNoteAttachments } from './open-note';

/** Tracks the open note and its selection. The returned function refreshes them, for changes that fire no event. */
export function useOpenNote(): [Attachment[], () => void] {
  const { app } = useServices();
  const [open, setOpen] = useState(() => openNoteAttachments(app));
  const refresh = (): void => {
    const now = openNoteAttachments(app);
    setOpen((before) => (JSON.stringify(before) === JSON.stringify(now) ? before : now));
  };
  useListeners([app], (owner) => {
    const { workspace, vault } = app;
    owner.registerEvent(workspace.on('file-open', refresh));
    owner.registerEvent(workspace.on('active-leaf-change', refresh));
    owner.registerEvent(workspace.on('editor-change', refresh));
    owner.registerEvent(vault.on('rename', refresh));
    owner.registerEvent(vault.on('delete', refresh));
    // Deferred, because the editor updates its selection from the same event.
    owner.registerDomEvent(workspace.containerEl.doc, 'selectionchange', () => window.setTimeout(refresh));
  });
  return [open, refresh];
}
