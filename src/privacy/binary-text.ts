import { decodeText } from '../text/file-text';
import type { Files } from '../vault/disk';

/** Their text is compressed or drawn, so reading them would only cost time. */
const PACKED = /\.(png|jpe?g|gif|webp|avif|heic|mp[34]|m4a|mov|webm|woff2?|ttf|otf|zip|gz|pdf)$|(^|\/)\.git\//i;
// eslint-disable-next-line no-control-regex -- they are what parts the runs
const RUN = /[^\0-\x1f\ufffd]{4,}/g;

/** The runs of text, one a line, in a file that is not plain UTF-8: a database, an archive, a list parted by NUL, UTF-16. */
export async function textInBinary(files: Pick<Files, 'read'>, path: string): Promise<string> {
  const bytes = PACKED.test(path) ? null : await files.read(path).catch(() => null);
  const readings = bytes ? new Set([new TextDecoder().decode(bytes), decodeText(bytes)]) : [];
  return [...readings].map((text) => text.match(RUN)?.join('\n') ?? '').join('\n');
}
