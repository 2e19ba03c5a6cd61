import type { App } from '../obsidian/app';
import { TFile, type TAbstractFile } from '../obsidian/file-tree';
import { Modal } from '../obsidian/modal';
import { Notice } from '../obsidian/notice';

/** Asks for a name without the extension, and renames as Obsidian's own control does, links included. */
export function askToRename(app: App, file: TAbstractFile): void {
  const [name, extension] =
    file instanceof TFile ? [file.basename, file.name.slice(file.basename.length)] : [file.name, ''];
  const folder = file.path.slice(0, -file.name.length);
  const modal = new Modal(app).setTitle('Rename');
  const form = modal.contentEl.createEl('form');
  const input = form.createEl('input', {
    attr: { type: 'text', value: name, required: true, 'aria-label': 'New name' },
  });
  form.onsubmit = (event) => {
    event.preventDefault();
    modal.close();
    const path = folder + input.value.trim() + extension;
    if (path !== file.path) app.fileManager.renameFile(file, path).catch((error: Error) => new Notice(error.message));
  };
  modal.open();
  input.select();
}
