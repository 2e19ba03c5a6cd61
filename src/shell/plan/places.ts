/** Resolves the paths in a command's text to places on disk. */
import { maskIfSealed } from '../../files/access';
import { isWithin, nameOf } from '../../paths';
import { isSealed, type Place } from '../../vault/place';
import type { Vault } from '../../vault/vault';
import type { Access } from '../classifier/findings';
import { BELOW, displayed, isLiteral, joinPath, knownFolder, nameMatcher, parentOf } from '../classifier/text';
import type { ShellSystem } from '../shell';

export interface Touch extends Pick<Access, 'mode' | 'reach'> {
  place: Place;
  /** The absolute path as the command spells it, where all of it is known. */
  asked?: string;
  /** It concerns some of what lies in this folder, and the text does not tell which. */
  within?: boolean;
  /** A glob matches something private or ours here. `place` has the glob's name, not the match's. */
  sealedMatch?: boolean;
}

export const isChange = ({ mode }: Pick<Access, 'mode'>): boolean => mode === 'write' || mode === 'delete';

/** Whether a touch of a folder extends to a path in it. */
export function reaches({ place, reach, within, mode }: Touch, path: string): boolean {
  if (place.zone === 'outside' || !isWithin(path, place.path) || path === place.path) return false;
  const rest = path.slice(place.path.length).replace(/^\//, '');
  if (within || reach === 'tree') return true;
  if (reach === 'visible') return !/(^|\/)\./.test(rest);
  return reach === 'children' && mode === 'list' && !rest.includes('/');
}

export class PathResolver {
  constructor(
    private readonly vault: Vault,
    private readonly shell: Pick<ShellSystem, 'names'>,
    private readonly root: string,
  ) {}

  /** A sealed place keeps the name that was asked for. */
  async locate(path: string): Promise<Place> {
    return maskIfSealed(
      await this.vault.locate(path),
      path.startsWith(`${this.root}/`) ? path.slice(this.root.length + 1) : path,
    );
  }

  async touches({ mode, reach, path, child }: Access): Promise<Touch[]> {
    if (!isLiteral(path)) return this.matches({ mode, reach, path });
    const place = await this.locate(path);
    if (child && place.kind === 'folder') return this.touches({ mode, reach, path: joinPath(path, child) });
    if (mode !== 'delete' || !place.symlink || /\/\.?$/.test(path)) return [{ mode, reach, place, asked: path }];
    // `rm` takes the link, and leaves what it leads to.
    const folder = await this.locate(parentOf(path));
    const link = {
      ...folder,
      path: folder.path ? joinPath(folder.path, nameOf(path)) : nameOf(path),
      kind: 'file' as const,
    };
    return [{ mode, reach: 'itself', place: link }, ...(place.zone === 'protected' ? [{ mode, reach, place }] : [])];
  }

  /** Expands a glob. The result includes sealed paths, so it must not reach the model. */
  async expand(pattern: string): Promise<string[]> {
    if (isLiteral(pattern)) return [pattern];
    const folder = knownFolder(pattern);
    const [segment = '', ...rest] = pattern.slice(folder.length).replace(/^\//, '').split('/');
    const names = (await this.shell.names(folder)).filter(nameMatcher(segment));
    const paths = await Promise.all(names.map((name) => this.expand([joinPath(folder, name), ...rest].join('/'))));
    return paths.flat();
  }

  async nearestFolder(path: string): Promise<string> {
    const absolute = joinPath(this.root, path);
    const place = await this.vault.locate(absolute);
    return place.kind === 'folder' || absolute === '/' ? place.path : this.nearestFolder(parentOf(absolute));
  }

  private async matches({ mode, reach, path }: Access): Promise<Touch[]> {
    const folder = await this.locate(knownFolder(path));
    const whole: Touch = { mode, reach, place: folder, within: true };
    // Before approval, these folders are not even listed.
    if (
      isSealed(folder) ||
      folder.zone === 'outside' ||
      path.includes(BELOW) ||
      /\/\.\.(\/|$)/.test(path.slice(knownFolder(path).length))
    ) {
      const climbs = path
        .slice(knownFolder(path).length)
        .split('/')
        .filter((name) => name === '..').length;
      return [climbs > 0 ? { ...whole, place: await this.locate(knownFolder(path) + '/..'.repeat(climbs)) } : whole];
    }
    const found = await this.vault.locateAll(await this.expand(path));
    const pattern = await this.locate(displayed(path));
    const sealed = found.find(isSealed);
    return [
      ...found.filter((place) => !isSealed(place)).map((place) => ({ mode, reach, place })),
      ...(sealed ? [{ mode, reach, place: { ...pattern, zone: sealed.zone }, sealedMatch: true }] : []),
      // It may also make a name that does not exist yet.
      ...(mode === 'write' ? [{ mode, reach, place: pattern }] : []),
    ];
  }
}
