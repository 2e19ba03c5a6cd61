import { folderOf, foldPath, nameOf } from '../paths';
import { getOrSet } from '../platform/collections';
import { linkKey } from './link-syntax';

/** One end of a link, before and after the moves. */
interface MovedPath {
  from: string;
  to: string;
}

/**
 * Decides how links must be spelled once files have moved. How Obsidian chooses between files of the same name is
 * not documented, so a link is only written, or kept through a move, in an unambiguous form.
 */
export class LinkSpelling {
  private readonly pathsByName = new Map<string, string[]>();
  /** The old and new names of the files that move. */
  private readonly affectedNames = new Set<string>();

  /** `restored` are files that were hidden until now, as in the trash. */
  constructor(
    targets: readonly string[],
    private readonly moved: (path: string) => string,
    restored: readonly string[] = [],
  ) {
    for (const path of restored) this.affectedNames.add(linkKey(path));
    for (const path of [...targets, ...restored]) {
      const now = moved(path);
      if (now !== path) this.affectedNames.add(linkKey(path)).add(linkKey(now));
      getOrSet(this.pathsByName, linkKey(now), () => []).push(foldPath(now));
    }
  }

  /** The text for a link from `sourcePath` to `targetPath` after the moves. Null if no link can reach it. */
  respell(written: string, sourcePath: string, targetPath: string): string | null {
    const source = { from: sourcePath, to: this.moved(sourcePath) };
    const target = { from: targetPath, to: this.moved(targetPath) };
    if (folderOf(source.from) === folderOf(source.to) && !this.affectedNames.has(linkKey(written))) return written;
    return this.spell(written, source, target);
  }

  /** The same, in the style of `written`, for a link whose ends change as given. */
  spell(written: string, source: MovedPath, target: MovedPath): string | null {
    const bare = (path: string): string => (/\.md$/i.test(written) ? path : path.replace(/\.md$/i, ''));
    const forms = [...inSameStyle(written, source, target), target.to, `/${target.to}`];
    const found = [...forms.map(bare), ...forms].find(
      (form) => !/[#|]|\[\[|\]\]/.test(form) && this.unambiguousTarget(form, source.to) === foldPath(target.to),
    );
    if (found === undefined) return null;
    // A link written in another case stays so, unless the file's own spelling is what changes.
    const isRespelled = target.from !== target.to && foldPath(target.from) === foldPath(target.to);
    return foldPath(found) === foldPath(written) && !isRespelled ? written : found;
  }

  /** The folded path of the one file that a link can mean after the moves. */
  unambiguousTarget(link: string, sourcePath: string): string | undefined {
    const files = this.pathsByName.get(linkKey(link)) ?? [];
    const folded = foldPath(link);
    const isWhole = nameOf(folded).includes('.') && files.some((file) => nameOf(file) === nameOf(folded));
    const wanted = isWhole ? folded : `${folded}.md`;
    const at = (path: string): string | undefined => files.find((file) => file === path);
    const beside = joinPath(foldPath(folderOf(sourcePath)), wanted);
    if (isRelative(wanted)) return at(beside);
    if (wanted.startsWith('/')) return at(wanted.slice(1));
    const ending = files.filter((file) => file.endsWith(`/${wanted}`));
    return at(wanted) ?? at(beside) ?? (ending.length === 1 ? ending[0] : undefined);
  }
}

const isRelative = (link: string): boolean => /^\.\.?\//.test(link);

function inSameStyle(written: string, source: MovedPath, target: MovedPath): string[] {
  const means = (path: string): boolean => [path, `${path}.md`].map(foldPath).includes(foldPath(target.from));
  const relative = relativePath(folderOf(source.to), target.to);
  const dotted = isRelative(relative) ? relative : `./${relative}`;
  if (written.startsWith('/')) return [`/${target.to}`];
  if (isRelative(written)) return written.startsWith('./') ? [dotted] : [relative, dotted];
  if (!written.includes('/')) return [nameOf(target.to)];
  if (means(written)) return [target.to];
  if (means(joinPath(folderOf(source.from), written))) return [relative, dotted];
  return [target.to.split('/').slice(-written.split('/').length).join('/')];
}

function joinPath(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${path}`.split('/')) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return names.join('/');
}

function relativePath(folder: string, path: string): string {
  const [from, to] = [folder ? folder.split('/') : [], path.split('/')];
  let shared = 0;
  while (shared < from.length && shared < to.length - 1 && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}
