/** Builds the sandbox rules, which give a command only what it declared. */
import { foldPath, isWithin, nameOf } from '../../paths';
import { isSealed } from '../../vault/place';
import type { Confinement, SandboxRule } from '../shell';
import { allTouches, folderChanged, isUnknown, readsBroadly } from './effects';
import { isChange, type Touch } from './places';
import type { CommandAnalysis } from './analyze';

/** Search programs need them to pass over what the user ignores. */
const IGNORE_FILES = ['.gitignore', '.ignore', '.rgignore', '.fdignore'];
/** The files in the folder are named too, since each may be a symlink to somewhere else. */
const GIT_SETTINGS = ['.gitconfig', ...['', '/config', '/ignore', '/attributes'].map((name) => `.config/git${name}`)];

const rule =
  (access: SandboxRule['access']) =>
  (path: string): SandboxRule => ({ path, access });

/** Git alone may see the plugin's folder, which it would otherwise record as deleted. */
function hiddenOwnFolders(analysis: CommandAnalysis): string[] {
  const [chats, plugin] = analysis.ours;
  return analysis.findings.usesGit && !readsBroadly(analysis) ? [chats] : [chats, plugin];
}

/** Throws if the command would make a copy or a commit from which the sandbox silently leaves notes out. */
export function assertWholeCopies(analysis: CommandAnalysis): void {
  const concealed = [
    ...analysis.privatePaths,
    ...(analysis.findings.usesGit ? hiddenOwnFolders(analysis).slice(1) : []),
  ];
  const folder = analysis.copied.find((copied) => concealed.some((path) => path !== copied && isWithin(path, copied)));
  if (folder === undefined) return;
  throw new Error(
    `Nothing was run. ${folder || 'The vault'} holds files that are hidden from commands, so a copy, archive or commit of ` +
      'all of it would lack them or record them as deleted. Name the files or folders that you mean, run git in a call ' +
      'of its own, or ask the user to run the command.',
  );
}

/** Most programs replace a file by renaming another over it, which takes its folder. A script gets only the file. */
async function writableFor(touch: Touch, analysis: CommandAnalysis, declared: string[]): Promise<string | null> {
  const { place, within } = touch;
  if (declared.includes(place.path) || (isUnknown(analysis) && place.kind === 'file' && touch.mode === 'write'))
    return place.path;
  if (place.zone === 'outside') return analysis.resolver.nearestFolder(folderChanged(touch));
  const guard = analysis.guarded.find(({ path }) => isWithin(place.path, path));
  if (!guard) return null;
  if (guard.path === place.path || guard.kind === 'absent') return guard.path;
  return analysis.resolver.nearestFolder(within ? place.path : folderChanged(touch));
}

/** `declared` are the places that the call's `write_outside` names, and `locked` those that it may only read. */
export async function confinementOf(
  analysis: CommandAnalysis,
  declared: string[],
  locked: string[],
): Promise<Confinement> {
  const { findings, status, guarded, dotPlaces, privatePaths } = analysis;
  const touches = allTouches(analysis).filter(
    ({ place }) => !isSealed(place) && !/^\/(proc|dev(?!\/shm))(\/|$)/.test(place.path),
  );
  const changed = touches.filter(isChange);
  const writesVault = isUnknown(analysis) || changed.some(({ place }) => place.zone !== 'outside');
  const writable = (await Promise.all(changed.map((touch) => writableFor(touch, analysis, declared)))).filter(
    (path) => path !== null,
  );
  const readable = touches
    .filter(
      (touch) =>
        !isChange(touch) && (touch.place.zone === 'outside' || touch.place.hidden) && touch.place.kind !== 'absent',
    )
    .map(({ place }) => place.path)
    .filter(
      (path) => !writable.some((folder) => folder.startsWith('/') === path.startsWith('/') && isWithin(path, folder)),
    );
  const isDeclared = (path: string): boolean =>
    changed.some(
      ({ place }) =>
        isWithin(foldPath(place.path), foldPath(path)) ||
        (place.zone === 'protected' && isWithin(foldPath(path), foldPath(place.path))),
    );
  return {
    // Of two rules for one path, the later holds.
    rules: [
      { path: '', access: writesVault ? 'write' : 'read' },
      ...guarded.map(({ path }) => rule('read')(path)),
      ...locked.map(rule('read')),
      ...dotPlaces.filter(({ path }) => !IGNORE_FILES.includes(nameOf(path))).map(({ path }) => rule('none')(path)),
      ...(findings.usesGit ? GIT_SETTINGS.map((name) => rule('read')(`${status.home}/${name}`)) : []),
      ...readable.map(rule('read')),
      ...writable.map(rule('write')),
      ...analysis.ours.map((path) => rule(hiddenOwnFolders(analysis).includes(path) ? 'none' : 'read')(path)),
      ...privatePaths.map(rule('secret')),
    ],
    reserved: writesVault
      ? [...new Set([...guarded.map(({ path }) => path), ...analysis.guardedNames])].filter((path) => !isDeclared(path))
      : [],
    network: findings.contacts.length > 0,
  };
}
