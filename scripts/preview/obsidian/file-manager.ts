import type { App } from './app';
import { TFile, withDescendants, type TAbstractFile, type TFolder } from './file-tree';
import { referencesIn } from './metadata-cache';
import { Modal } from './modal';
import { getLinkpath } from './paths';

export class FileManager {
  constructor(private readonly app: App) {}

  /** Follows "Default location for new notes". */
  getNewFileParent(sourcePath: string): TFolder {
    const { vault } = this.app;
    const location = vault.getConfig('newFileLocation');
    const chosen = vault.getConfig('newFileFolderPath');
    if (location === 'current') return vault.getFileByPath(sourcePath)?.parent ?? vault.getRoot();
    return (location === 'folder' && typeof chosen === 'string' && vault.getFolderByPath(chosen)) || vault.getRoot();
  }

  /** It is not documented whether a file that is no note gets a link or an embed. */
  generateMarkdownLink(file: TFile, sourcePath: string): string {
    const { vault, metadataCache } = this.app;
    const isWiki = !vault.getConfig('useMarkdownLinks');
    const name = metadataCache.fileToLinktext(file, sourcePath, isWiki);
    const link = isWiki ? `[[${name}]]` : `[${file.basename}](${name.replaceAll(' ', '%20')})`;
    return file.extension === 'md' ? link : `!${link}`;
  }

  /** Follows the user's preference, which can be deletion for good. */
  trashFile(file: TAbstractFile): Promise<void> {
    const { vault } = this.app;
    return vault.getConfig('trashOption') === 'none' ? vault.delete(file, true) : vault.trash(file);
  }

  /** Unless the vault updates links automatically, this waits for the user's answer. */
  async renameFile(file: TAbstractFile, path: string): Promise<void> {
    const { vault, metadataCache } = this.app;
    await metadataCache.settled();
    const moved = new Set(withDescendants(file));
    const links = vault.getMarkdownFiles().flatMap((note) =>
      referencesIn(metadataCache.getFileCache(note)).flatMap(({ link, original }) => {
        const linkpath = getLinkpath(link);
        const target = linkpath && metadataCache.getFirstLinkpathDest(linkpath, note.path);
        return target instanceof TFile && moved.has(target) ? [{ note, original, linkpath, target }] : [];
      }),
    );
    await vault.rename(file, path);
    const broken = links.filter(
      ({ note, linkpath, target }) => metadataCache.getFirstLinkpathDest(linkpath, note.path) !== target,
    );
    if (broken.length === 0 || !(vault.getConfig('alwaysUpdateLinks') || (await this.askToUpdateLinks()))) return;
    for (const { note, original, target } of broken) {
      const isWiki = /^!?\[\[/.test(original);
      const name = metadataCache.fileToLinktext(target, note.path, isWiki);
      const updated = isWiki
        ? original.replace(/(?<=\[\[)[^#|\\\]]*/, () => name)
        : original.replace(/(?<=\]\(<?)[^#>)]*/, () => name.replaceAll(' ', '%20'));
      await vault.process(note, (text) => text.replace(original, () => updated));
    }
  }

  private askToUpdateLinks(): Promise<boolean> {
    return new Promise((resolve) => {
      const modal = new Modal(this.app).setTitle('Update links').setCloseCallback(() => resolve(false));
      const buttons = modal.modalEl.createDiv('modal-button-container');
      buttons.createEl('button', { text: 'Just once', cls: 'mod-cta' }).onclick = () => resolve(true);
      buttons.createEl('button', { text: 'Do not update' });
      buttons.onclick = () => modal.close();
      modal.open();
    });
  }
}
