import { closeSync, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isPlaceholder } from '../../platform/node/placeholder';
import { StatCache } from '../../platform/node/stat-cache';
import { decodeText } from '../../text/file-text';
import { hasUnclosedProperties, hasPrivateMark } from '../private-mark';

const head = new Uint8Array(2048);

/** Usually reads only the start of the file. Null after an error that may be temporary. */
function fileHasPrivateMark(location: string): Promise<boolean> | null {
  let text: string;
  let file: number | undefined;
  try {
    file = openSync(location, 'r');
    const length = readSync(file, head, 0, head.length, 0);
    text = decodeText(head.subarray(0, length));
    if (length === head.length && hasUnclosedProperties(text)) text = decodeText(readFileSync(file));
  } catch (error) {
    // A note that cannot be opened cannot leak.
    return ['ENOENT', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '') ? Promise.resolve(false) : null;
  } finally {
    if (file !== undefined) closeSync(file);
  }
  return hasPrivateMark(text);
}

/** Caches which notes have the `private` property. */
export class PrivateMarkCache {
  private readonly known = new StatCache<Promise<boolean>>();

  async has(location: string, stats: Stats | undefined): Promise<boolean> {
    if (!stats?.isFile()) return false;
    // A file that cannot be downloaded, or that is locked by a sync client, counts as private.
    if (isPlaceholder(stats))
      return readFile(location).then(
        (bytes) => hasPrivateMark(decodeText(bytes)),
        () => true,
      );
    return this.known.get(location, stats, () => fileHasPrivateMark(location)) ?? true;
  }
}
