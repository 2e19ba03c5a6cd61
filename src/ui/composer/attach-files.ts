import { type App, arrayBufferToBase64, Notice, type TAbstractFile } from 'obsidian';
import type { Attachment } from '../../chat/draft';
import { composerText } from '../../i18n/composer';
import { parseWikiLink } from '../../markdown/link-syntax';
import { documentKind } from '../../media/media';
import { extensionOf, foldPath } from '../../paths';
import { messageOf } from '../../platform/errors';
import { hasPrivateMark } from '../../privacy/private-mark';
import { bytesOf, sameBytes, textOf } from '../../text/file-text';
import type { Services } from '../services';

/** Images are scaled down before they are sent; a PDF must fit a 32 MB request once encoded. */
const LIMIT_MB = { image: 30, pdf: 20, document: 100, text: 1 };
const MAX_FILES = 20;
/** In characters. A text field lays all of its text out again at every key. */
const MAX_PASTED_LENGTH = 30_000;
const IMAGE_EXTENSIONS = ['png', 'jpg', 'jpeg', 'gif', 'webp', 'bmp', 'avif'];

class Unattachable extends Error {}

function kindOf({ name, type }: File): keyof typeof LIMIT_MB {
  if (type === 'application/pdf' || extensionOf(name) === 'pdf') return 'pdf';
  if (documentKind(name)) return 'document';
  const isImage =
    (type.startsWith('image/') && type !== 'image/svg+xml') || IMAGE_EXTENSIONS.includes(extensionOf(name));
  return isImage ? 'image' : 'text';
}

/** Windows gives a CSV file the type of an Excel one. */
const isText = ({ name, type }: File): boolean => type.startsWith('text/') || /\.([ct]sv|txt|md)$/i.test(name);

/** A dropped file has no path, so vault files are matched by name and content. A private match wins. */
async function pathInVault({ app, vault }: Services, file: File): Promise<string | undefined> {
  const name = foldPath(file.name);
  const namesakes = app.vault.getFiles().filter((one) => one.stat.size === file.size && foldPath(one.name) === name);
  let found: string | undefined;
  for (const namesake of namesakes) {
    if ((await vault.locate(namesake.path)).zone === 'private') return namesake.path;
    const bytes = new Uint8Array(await app.vault.readBinary(namesake));
    if (sameBytes(bytes, new Uint8Array(await file.arrayBuffer()))) found ??= namesake.path;
  }
  return found;
}

async function toAttachment(services: Services, file: File): Promise<Attachment> {
  // As a note it meets the same privacy check as any other.
  const path = await pathInVault(services, file);
  if (path) return { kind: 'note', path, at: Date.now() };
  const { name } = file;
  const kind = kindOf(file);
  if (file.size > LIMIT_MB[kind] * 2 ** 20)
    throw new Unattachable(composerText.tooLarge({ name, limit: LIMIT_MB[kind] }));
  const buffer = await file.arrayBuffer();
  if (kind === 'image') return { kind, name, ...(await services.media.fitImage(new Uint8Array(buffer))) };
  if (kind === 'pdf') {
    // One that the API cannot open would make every later request of the chat fail.
    await services.media.pdfText(new Uint8Array(buffer.slice(0)), [1, 1]);
    return { kind, name, base64: arrayBufferToBase64(buffer) };
  }
  const format = documentKind(name);
  const bytes = new Uint8Array(buffer);
  const text = format ? await services.media.documentText(bytes, format) : textOf(bytes);
  if (text === null) throw new Unattachable((isText(file) ? composerText.notUtf8 : composerText.unsupported)({ name }));
  if (bytesOf(text).length > LIMIT_MB.text * 2 ** 20)
    throw new Unattachable(composerText.tooMuchText({ name, limit: LIMIT_MB.text }));
  if (await hasPrivateMark(text)) throw new Unattachable(composerText.privateNote({ path: name }));
  return { kind: 'text', name, text };
}

/** Each file that cannot be attached gets a notice that says why. */
export async function readAttachments(services: Services, files: File[], present: Attachment[]): Promise<Attachment[]> {
  const room = Math.max(0, MAX_FILES - present.filter((attachment) => 'name' in attachment).length);
  if (files.length > room) new Notice(composerText.tooMany({ limit: MAX_FILES }));
  const attachments: Attachment[] = [];
  for (const file of files.slice(0, room)) {
    try {
      attachments.push(await toAttachment(services, file));
    } catch (error) {
      const detail = messageOf(error);
      new Notice(error instanceof Unattachable ? detail : composerText.unreadable({ name: file.name, detail }));
    }
  }
  return attachments;
}

/** What a paste attaches. None when it is text for the message. */
export function pastedFiles(data: DataTransfer): File[] {
  const text = data.getData('text/plain');
  if (text.length > MAX_PASTED_LENGTH) return [new File([text], composerText.pastedText())];
  // Office programs put a picture of the copied text beside the text.
  return text !== '' && data.types.includes('text/html') ? [] : [...data.files];
}

/** Obsidian's own drags carry one line per item: an `obsidian://` address, a link, or a folder's path. */
export function draggedVaultFiles({ vault, metadataCache }: App, text: string): TAbstractFile[] {
  const files = text
    .trim()
    .split('\n')
    .map((line) => {
      const address = /^obsidian:\/\/open\?(.*)/.exec(line)?.[1];
      const link = address ? new URLSearchParams(address).get('file') : parseWikiLink(line)?.path;
      if (!link) return vault.getFolderByPath(line);
      return metadataCache.getFirstLinkpathDest(link, '');
    });
  return files.every((file) => file !== null) ? files : [];
}
