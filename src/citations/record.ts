import { extensionOf } from '../paths';
import { decodeText } from '../text/file-text';
import type { Passage } from '../tools/sources';
import type { FileSeen, ToolOutput } from '../tools/tool';
import type { Vault } from '../vault/vault';
import { withoutCutMarks } from './anchor';
import { fingerprintOf } from './fingerprint';
import { passagesIn } from './readings';

/** A fingerprint takes five characters a line in the chat's log. */
const MAX_LINES = 10_000;

/** Undefined unless the passages stand at their lines, since the note may have changed after it was indexed. */
async function fingerprintFor(vault: Pick<Vault, 'read'>, path: string, all: Passage[]): Promise<string | undefined> {
  const passages = all.filter((passage) => passage.path === path);
  if (passages.length === 0 || extensionOf(path) !== 'md') return undefined;
  const text = await vault.read(path).then(decodeText, () => '');
  const now = text.split('\n');
  const stands = ({ text, lines: [first] = [0, 0] }: Passage): boolean =>
    text.split('\n').every((line, index) => now[first - 1 + index]?.includes(withoutCutMarks(line.trim())));
  return now.length <= MAX_LINES && passages.every(stands) ? fingerprintOf(text) : undefined;
}

/** Adds the fingerprint of each note of which only some passages were given. */
export const fingerprinted = (vault: Pick<Vault, 'read'>, saw: FileSeen[], passages: Passage[]): Promise<FileSeen[]> =>
  Promise.all(
    saw.map(async (file) => {
      const fingerprint = file.version && !file.part ? undefined : await fingerprintFor(vault, file.path, passages);
      return fingerprint ? { ...file, fingerprint } : file;
    }),
  );

export const withFingerprints = async (vault: Pick<Vault, 'read'>, output: ToolOutput): Promise<ToolOutput> =>
  output.saw && output.passages
    ? { ...output, saw: await fingerprinted(vault, output.saw, passagesIn(output)) }
    : output;
