import { useLayoutEffect, useState } from 'preact/hooks';
import type { Attachment } from '../../chat/draft';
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
  useLayoutEffect(() => {
    const { workspace, vault } = app;
    const inWorkspace = [
      workspace.on('file-open', refresh),
      workspace.on('active-leaf-change', refresh),
      workspace.on('editor-change', refresh),
    ];
    const inVault = [vault.on('rename', refresh), vault.on('delete', refresh)];
    const { doc } = workspace.containerEl;
    // Deferred, because the editor updates its selection from the same event.
    const onSelection = (): void => void window.setTimeout(refresh);
    doc.addEventListener('selectionchange', onSelection);
    return () => {
      for (const ref of inWorkspace) workspace.offref(ref);
      for (const ref of inVault) vault.offref(ref);
      doc.removeEventListener('selectionchange', onSelection);
    };
  }, [app]);
  return [open, refresh];
}
