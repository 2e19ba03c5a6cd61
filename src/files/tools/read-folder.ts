import { asObsidianSpells, asVaultPath, extensionOf } from '../../paths';
import { withoutBom } from '../../text/bom';
import { textOf, versionOf } from '../../text/file-text';
import { numberLines } from '../../text/numbered-lines';
import { textOutput, type FileSeen, type ToolOutput } from '../../tools/tool';
import { isOpen } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import { plural } from '../access';
import { filtered } from './list';

/** No one note may take more of the room than this. */
const LARGEST_SHARE = 1 / 4;

interface FolderRequest {
  /** The first note to return, from 1. */
  offset?: number;
  maxCharacters: number;
}

/** The notes under a folder, each whole, as many as fit. */
export async function readFolder(
  vault: Vault,
  folder: string,
  { offset, maxCharacters }: FolderRequest,
  signal: AbortSignal,
): Promise<ToolOutput> {
  const { notes } = await filtered(vault, { folder: asObsidianSpells(folder) }, false, signal);
  const paths = notes.flatMap(({ path }) => (extensionOf(path) === 'md' ? path : [])).sort();
  const passages: NonNullable<ToolOutput['passages']> = [];
  const saw: FileSeen[] = [];
  let body = '';
  let next = (offset || 1) - 1;
  for (const path of paths.slice(next)) {
    signal.throwIfAborted();
    // Only this sees a private mark that has been typed and not yet saved.
    const place = await vault.locate(asVaultPath(path));
    if (isOpen(place) && place.kind === 'file') {
      const bytes = await vault.read(place.path);
      const text = textOf(bytes);
      const lines = text === null ? undefined : withoutBom(text).trimEnd().split(/\r?\n/);
      const numbered = lines && numberLines(lines.join('\n'), 1);
      const fits = numbered !== undefined && numbered.length <= maxCharacters * LARGEST_SHARE;
      const part = fits ? numbered : '[Too long or not UTF-8: read it by itself.]';
      if (body.length + path.length + part.length > maxCharacters) break;
      body += `${path}\n`;
      if (lines && fits) {
        passages.push({ path, lines: [1, lines.length], span: [body.length, body.length + part.length] });
        saw.push({ path: place.path, version: await versionOf(bytes) });
      }
      body += `${part}\n\n`;
    }
    next++;
  }
  const footer =
    next < paths.length
      ? `[Incomplete: ${plural(paths.length - next, 'note')} to go. To continue, read with offset: ${next + 1}.]`
      : `[${body ? 'End of the folder' : 'No notes here'}. list shows its other files.]`;
  return textOutput(body + footer, { passages, saw });
}
