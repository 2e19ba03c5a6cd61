/** Recognises a note by its text, for when another program has both renamed it and saved it as a new file. */
import { readFile } from 'node:fs/promises';
import { isPlaceholder } from '../../platform/node/placeholder';
import { extensionOf, hasDotName } from '../../paths';
import { tryOr } from '../../platform/errors';
import { mapYielding, yieldToUi } from '../../platform/yield-to-ui';
import { textOrEmpty } from '../../text/file-text';
import { isOutside, type LostFile, MAX_TEXT_BYTES, type PathState } from '../store';
import { readBlob } from './blobs';
import type { OpenStore } from './capture';
import { isText } from './entry';

/** Each word or Japanese clause with the one before it in its line. Unrelated texts share few of these. */
function phrasesIn(bytes: Uint8Array | null): Set<string> {
  const lines = textOrEmpty(bytes).normalize().split('\n');
  return new Set(
    lines.flatMap(
      (line) => line.match(/[^\s、。]+/g)?.map((word, at, words) => `${words[at - 1] ?? ''} ${word}`) ?? [],
    ),
  );
}

/** 1 where there are no phrases. */
const shareIn = (found: Set<string>, phrases: string[]): number =>
  phrases.length === 0 ? 1 : phrases.filter((phrase) => found.has(phrase)).length / phrases.length;

/** See `CheckpointStore.findLookalikes`. */
export async function findLookalikes({ log, tree }: OpenStore, lost: LostFile[]): Promise<(string | null)[]> {
  const phrasesOf = async (state: PathState): Promise<Set<string>> =>
    phrasesIn(state.kind === 'file' && state.hash ? await readBlob(log, state.hash) : null);
  const sought = await mapYielding(lost, async ({ path, before, after, since }) => {
    const [old, all] = [await phrasesOf(before), [...(await phrasesOf(after))]];
    const added = all.filter((phrase) => !old.has(phrase));
    return { extension: extensionOf(path), since, all, added, best: { path: null as string | null, share: 0 } };
  });
  const earliest = lost.reduce((time, { since }) => Math.min(time, since), Infinity);
  for (const [path, entry] of [...log.index.entries]) {
    if (entry.kind !== 'file' || entry.ctime < earliest || entry.size > MAX_TEXT_BYTES) continue;
    if (!isText(path) || isOutside(path) || hasDotName(path)) continue;
    const stats = tryOr(undefined, () => tree.lstat(tree.absolute(path)));
    if (!stats || stats.birthtimeMs < earliest || isPlaceholder(stats)) continue;
    const found = phrasesIn(await readFile(tree.absolute(path)).catch(() => null));
    for (const { extension, since, all, added, best } of sought) {
      await yieldToUi();
      if (all.length === 0 || stats.birthtimeMs < since || extensionOf(path) !== extension) continue;
      const share = shareIn(found, added) >= 0.5 ? shareIn(found, all) : 0;
      if (share >= 0.5 && share > best.share) Object.assign(best, { path, share });
    }
  }
  return sought.map(({ best }) => best.path);
}
