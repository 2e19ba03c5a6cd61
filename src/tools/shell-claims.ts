/** How much of what changed while a command ran its text can account for. */
import { ancestorsOf, isWithinAny } from '../core/ancestors';
import type { Claim, Targets } from '../core/checkpoints';
import { isAbsolute, isWithin, nameOf, zoneKey } from '../core/place';
import type { Access } from '../shell/findings';
import { BELOW, GLOB, isLiteral, joinPath, knownFolder, nameMatcher } from '../shell/text';
import { isUnknown } from './shell-effects';
import { changes } from './shell-places';
import { twinsOf, writtenPath } from './shell-spelling';
import type { Survey } from './shell-survey';

/** These cannot make a name that a glob then matches. */
const IN_PLACE = 'sed chmod rm unlink rmdir truncate find'.split(' ');
/** These write where they are told to. Others choose names of their own, as wget does when one is taken. */
const EXACT = [...IN_PLACE, ...'redirection mkdir touch tee cp mv sort uniq awk dd'.split(' ')];

/** A test for each name of a path in the vault, by `zoneKey`. It covers all that is below. */
type Pattern = ((name: string) => boolean)[];

const patternOf = (path: string): Pattern =>
  zoneKey(path)
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.')
    .map((segment) => (isLiteral(segment) ? (name): boolean => name === segment : nameMatcher(segment)));

/** The path is on the way to a match, is one, or lies in one. */
const meets = (pattern: Pattern, names: string[]): boolean =>
  names.every((name, depth) => pattern[depth]?.(name) ?? true);

const writersOf = ({ findings }: Survey): string[] =>
  findings.parts
    .filter(({ labels }) => [...labels].some((label) => label.startsWith('writes-')))
    .map(({ name }) => name);

/** As far as it is known: up to where it may go to any depth, or climb. */
function patternIn(folder: string, rest: string): Pattern {
  const segments = rest.split('/');
  if (segments.includes('..')) return [];
  const deep = segments.findIndex((segment) => segment.includes(BELOW));
  const known = [folder, ...segments.slice(0, deep < 0 ? undefined : deep)].join('/').replace(/\/+$/, '');
  // `find` also yields its starting point, so `{}.bak` can lie beside that.
  const isExtended = deep >= 0 && known !== '' && segments[deep] !== BELOW;
  return patternOf(isExtended ? known + GLOB : known);
}

/** Where in the vault the globs that it writes lead. `makesNames` unless one stands only for files that exist. */
async function globsOf(found: Survey): Promise<{ pattern: Pattern; makesNames: boolean }[]> {
  const { findings, disk, status } = found;
  const inPlace = writersOf(found).every((name) => IN_PLACE.includes(name));
  const read = new Set(findings.accesses.filter(({ mode }) => mode === 'read').map(({ path }) => path));
  const globs = findings.accesses.filter(changes).map(async ({ mode, path: given, child = '' }: Access) => {
    const path = isLiteral(child) ? given : joinPath(given, child);
    if (isLiteral(path)) return [];
    const [folder, rest] = [await disk.locate(knownFolder(path)), path.slice(knownFolder(path).length)];
    if (isAbsolute(folder.path))
      return rest.includes('/..') || status.vaultRoot.startsWith(joinPath(folder.path, ''))
        ? [{ pattern: [], makesNames: true }]
        : [];
    const isListed = !rest.includes(BELOW) && inPlace && (mode === 'delete' || read.has(path));
    return [{ pattern: patternIn(folder.path, rest), makesNames: !isListed }];
  });
  return (await Promise.all(globs)).flat();
}

/** Whether a change could land elsewhere than the text says: by a link, a `cd` that fails, a name cut at a space. */
function mayStray(found: Survey, named: ReadonlySet<string>): boolean {
  const { findings, touches, status, dotNamesAndLinks } = found;
  if (status.dialect !== 'bash' || !findings.established) return true;
  if (!writersOf(found).every((name) => EXACT.includes(name))) return true;
  // To bash a backslash is part of a name, where our own paths take it for a separator.
  if (findings.accesses.some((access) => changes(access) && access.path.includes('\\'))) return true;
  const carries = (access: Pick<Access, 'mode' | 'reach'>): boolean => changes(access) || access.reach === 'tree';
  const risky = touches.some((touch) => {
    const { mode, place } = touch;
    if (mode === 'enter') return place.kind !== 'folder' || isWithinAny(zoneKey(place.path), named);
    // The links in these folders are not listed.
    const isUnlisted = place.kind === 'folder' && (place.hidden || isAbsolute(place.path));
    return carries(touch) && (Boolean(place.symlink) || isUnlisted);
  });
  if (risky) return true;
  // A dot name may be a link, or hold one.
  const links = dotNamesAndLinks.map((path) => zoneKey(path).split('/'));
  return findings.accesses.filter(carries).some(({ path }) => {
    const written = writtenPath(status, path);
    const pattern = patternIn('', written);
    return path.split('/').includes('..') || (!isAbsolute(written) && links.some((link) => meets(pattern, link)));
  });
}

async function claimsOf(found: Survey, paths: string[]): Promise<(path: string) => Claim> {
  const globs = await globsOf(found);
  const named = new Set(paths.map(zoneKey));
  const parents = new Set([...named].flatMap(ancestorsOf));
  const strays = mayStray(found, named);
  const usesSed = writersOf(found).includes('sed');
  // sed leaves its scratch file when it is stopped, and on macOS takes `-i -e` for a backup suffix.
  const isLeftBySed = (key: string): boolean =>
    usesSed && (/^(sed\w{6}$|\.!\d+!)/.test(nameOf(key)) || named.has(key.replace(/-\w+$/, '')));
  return (path) => {
    const key = zoneKey(path);
    const names = key.split('/');
    const met = globs.filter(({ pattern }) => meets(pattern, names));
    if (met.some(({ pattern, makesNames }) => makesNames && names.length >= pattern.length)) return 'likely';
    const isNear = met.length > 0 || isWithinAny(key, named) || parents.has(key) || isLeftBySed(key);
    return strays || isNear || isAbsolute(path) ? 'doubtful' : 'none';
  };
}

/** Signs that a script finds files for itself, or runs code that is not in the command. */
const FINDS_FILES =
  /glob(?!al)|walk|(rm|copy)tree|(list|scan|iter|read|open)_?dir|recurs|extract|\*\.|\/\*|\b(find|fd|ls|dir|rg|xargs|tar|unzip|git|make|npm|npx|gci|get-childitem)\b|\.(py|sh|[cm]?js|ts|rb|pl|ps1)\b/;

/** Whether the text holds the file's name, or that of a folder above it, as a name of its own. */
function mentionsIn(text: string): (path: string) => boolean {
  const holds = (name: string, ending: RegExp): boolean => {
    for (let at = text.indexOf(name); name !== '' && at >= 0; at = text.indexOf(name, at + 1)) {
      const end = at + name.length;
      if (!/[\p{L}\p{N}_.-]/u.test(text.charAt(at - 1)) && ending.test(text.slice(end, end + 2))) return true;
    }
    return false;
  };
  return (path) => {
    const [name = '', ...folders] = zoneKey(path).split('/').reverse();
    return holds(name, /^(?![\p{L}\p{N}_-])/u) || folders.some((folder) => holds(folder, /^\/?(['"\s;{$]|$)/));
  };
}

export async function targetsOf(command: string, found: Survey): Promise<Targets> {
  const { touches, findings, status } = found;
  const changed = touches.filter((touch) => changes(touch) && !touch.within && !touch.sealedMatch);
  const named = [...new Set([...changed.map(({ place }) => place.path), ...twinsOf(found).map(({ asked }) => asked)])];
  // Git changes what it likes.
  if (findings.usesGit) return { named };
  if (isUnknown(found)) {
    const text = zoneKey(command);
    const hasGlobs = findings.accesses.some(({ path }) => !isLiteral(path));
    return hasGlobs || FINDS_FILES.test(text) ? { named } : { named, mentions: mentionsIn(text) };
  }
  const holdsVault = named.some((path) => path === '' || isWithin(status.vaultRoot, path));
  return holdsVault ? { named } : { named, claims: await claimsOf(found, named) };
}
