import { useState } from 'preact/hooks';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { draggedVaultFiles, readAttachments } from './attach-files';
import { attachmentFor } from './open-note';

export function useAttachFiles(): (files: Iterable<File>) => void {
  const services = useServices();
  const pane = usePane();
  return (files) => {
    // The pane may show another chat by the time that the files are read.
    const { input } = pane;
    const given = [...files];
    showErrors(input.attachOnceRead(readAttachments(services, given, input.draft.attachments), given.length));
    pane.focus();
  };
}

interface FileDrop {
  over: boolean;
  handlers: Record<'onDragOver' | 'onDragLeave' | 'onDrop', (event: DragEvent) => void>;
}

/** Makes the whole pane take files, from the system or from Obsidian's file list. */
export function useFileDrop(): FileDrop {
  const { app } = useServices();
  const pane = usePane();
  const attachFiles = useAttachFiles();
  const [over, setOver] = useState(false);
  const handlers: FileDrop['handlers'] = {
    onDragOver(event) {
      if (!event.dataTransfer?.types.some((type) => type === 'Files' || type === 'text/plain')) return;
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false);
      const files = [...(event.dataTransfer?.files ?? [])];
      const inVault = draggedVaultFiles(app, event.dataTransfer?.getData('text/plain') ?? '');
      if (inVault.length > 0) pane.attach(inVault.map(attachmentFor));
      else if (files.length > 0) attachFiles(files);
      else return;
      // Otherwise Obsidian would open the file in this leaf.
      event.preventDefault();
      event.stopPropagation();
    },
  };
  return { over, handlers };
}
