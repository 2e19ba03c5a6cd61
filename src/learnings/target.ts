/** Which note a fact is saved in. A learning is its note, and each name that the model may know it by leads there. */
import type { TextFile } from '../files/plan-write';
import { parseWikiLink } from '../markdown/link-syntax';
import { asVaultPath, fileStemFor, isWithin, titleOf } from '../paths';
import { textOf } from '../text/file-text';
import type { CallContext } from '../tools/tool';
import { isSealed, type Place } from '../vault/place';
import type { Vault } from '../vault/vault';
import { parseLearning, saysTheSame, titleIn, type LearningNote } from './learning-note';

export interface Target {
  place: Place;
  existing?: TextFile & { note: LearningNote };
}

const MAX_NAMESAKES = 100;

/** Never a name that Windows keeps for a device, or that agents read as instructions. */
function fileNameOf(title: string): string {
  const name = fileStemFor(title.normalize('NFC').replace(/\p{C}/gu, ' '));
  return /^(con|prn|aux|nul|com\d|lpt\d|agents|claude)(\.|$)|^$/i.test(name) ? `Learning ${name}`.trim() : name;
}

/** Marks that only part words make no other subject. `C#` is not `C`. */
function isSameName(a: string, b: string): boolean {
  const plain = (name: string): string =>
    name
      .normalize('NFKC')
      .replace(/[\\/:"|[\]]/g, ' ')
      .trim();
  return saysTheSame(plain(a), plain(b));
}

export async function learningAt(place: Place, vault: Vault): Promise<Required<Target> | undefined> {
  if (place.kind !== 'file' || isSealed(place)) return undefined;
  const bytes = await vault.read(place.path);
  const text = textOf(bytes);
  return text === null ? undefined : { place, existing: { bytes, text, note: await parseLearning(text) } };
}

/** The learning of this name, else the one that already says this, else a new note. A merely similar one is not reused. */
export async function findTarget(
  { title, content }: { title: string; content: string },
  similar: readonly string[],
  folderName: string,
  vault: Vault,
  context: CallContext,
): Promise<Target> {
  const folder = await vault.locate(folderName);
  if (isSealed(folder) || folder.kind === 'file') {
    throw new Error('The learnings folder is private or is not a folder, so nothing can be saved. Tell the user.');
  }
  const name = (parseWikiLink(title)?.path ?? title).replace(/\.md$/i, '');
  const isPathOf = (path: string): boolean => isSameName(path.replace(/\.md$/i, ''), name);
  const isNameOf = (path: string): boolean => isPathOf(path) || isSameName(titleOf(path), name);
  const isTitleOf = ({ existing }: Required<Target>): boolean => isSameName(existing.note.title ?? '\0', title);
  // A file name that only abridges another title counts once the model has been shown it.
  const isNamed = (target: Required<Target>): boolean => {
    const { place, existing } = target;
    const isAbridged =
      existing.note.title !== undefined && titleOf(place.path).startsWith(fileNameOf(existing.note.title));
    return isTitleOf(target) || isPathOf(place.path) || (!isAbridged && isNameOf(place.path));
  };
  const load = async (paths: readonly string[]): Promise<Required<Target>[]> => {
    const places = await vault.locateAll(paths.map(asVaultPath));
    const learnings = places.filter(({ path }) => isWithin(path, folder.path));
    return (await Promise.all(learnings.map((place) => learningAt(place, vault)))).filter((each) => each !== undefined);
  };

  const listed = (await vault.notes(context.signal)).notes.filter(
    ({ path, properties }) =>
      isWithin(path, folder.path) && (isNameOf(path) || isSameName(titleIn(properties) ?? '\0', title)),
  );
  const known = await load([...listed.map(({ path }) => path), ...similar]);
  const followed = await Promise.all(
    context.seenPaths.filter(isNameOf).map(async (path) => context.followSeen?.(path)),
  );
  const shown = (await load(followed.flatMap((path) => path ?? []))).at(-1);
  const found = known.find(isTitleOf) ?? shown ?? known.find(isNamed);
  if (found) return found;

  for (let number = 1; number <= MAX_NAMESAKES; number++) {
    const place = await vault.locate(`${folder.path || '.'}/${fileNameOf(title)}${number > 1 ? ` ${number}` : ''}.md`);
    if (place.kind === 'absent' && !isSealed(place))
      return known.find(({ existing }) => saysTheSame(existing.note.body, content)) ?? { place };
    // Obsidian may not have listed it yet.
    const target = await learningAt(place, vault);
    if (target && isNamed(target)) return target;
  }
  throw new Error('Too many learnings have a title like this one. Choose a more exact title.');
}
