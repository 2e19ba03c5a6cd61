/** Updates the settings that name files and folders when those move. */
import { folderOf, isWithin, tidyFolder, zoneKey } from '../paths';
import { isWithinAny } from '../paths/ancestors';
import type { Settings } from '../settings/settings';
import { TRASH } from '../vault/place';
import { moveLookup } from './journal';
import type { Move } from './match';

export type PathSettings = Pick<
  Settings,
  | 'privateFolders'
  | 'keptPrivate'
  | 'heldBack'
  | 'lostFolders'
  | 'editRules'
  | 'learningsFolder'
  | 'commandsFolder'
  | 'skillsFolder'
>;

export interface DetectedChanges {
  /** Includes the files and folders that moved with their parent. */
  moves: Move[];
  /** Obsidian reported the moves, so nothing is about to be saved under the old names. */
  reported: boolean;
  deleted: string[];
  /** The new paths of private files and folders. */
  stillPrivate: string[];
  /** New files that may be private ones. */
  possiblyPrivate: string[];
  /** Files that are not known to be private, at a path that another file has left. */
  namesakes: string[];
  /** Private folders that vanished with their files. */
  lost: string[];
}

/** `isPrivate` must use the settings from before the changes. */
export function followSettings(
  old: PathSettings,
  changes: DetectedChanges,
  isPrivate: (path: string) => boolean,
): PathSettings {
  const movedTo = moveLookup(changes.moves, zoneKey);
  const deleted = keysOf(changes.deleted);
  const isDeleted = (path: string): boolean => deleted.has(zoneKey(path));
  const isTrashed = (path: string): boolean => isWithin(movedTo(path) ?? '', TRASH);
  const follow = (setting: string): string => {
    const path = tidyFolder(setting);
    return isTrashed(path) ? setting : (movedTo(path) ?? setting);
  };

  const privateFolders = [...new Set(old.privateFolders.map(follow))];
  // A plugin such as Daily notes may make the folder again under its old name, which therefore stays private.
  const oldNames = old.privateFolders.filter((path) => follow(path) !== path).map(tidyFolder);
  const stays = (path: string): boolean =>
    isWithin(path, TRASH) ? !movedTo(path) && !isDeleted(path) : !(changes.reported && movedTo(path));
  const kept = old.keptPrivate.filter(stays);
  const folders = keysOf(privateFolders.map(tidyFolder));
  const byKept = keysOf(old.keptPrivate);
  // What is in the trash gets its own entry, which outlasts the release of a namesake.
  const escaped = changes.stillPrivate.filter(
    (path) => !isPrivate(path) || isWithin(path, TRASH) || isWithinAny(zoneKey(path), byKept),
  );
  const keptPrivate = outermost([...kept, ...oldNames, ...escaped], folders);

  const covered = new Set([...folders, ...keysOf(keptPrivate)]);
  const held = keysOf(old.heldBack);
  const stillHeld = [
    ...old.heldBack.filter((path) => !movedTo(path) && !isDeleted(path)),
    ...changes.moves.filter(({ from }) => isWithinAny(zoneKey(from), held)).map(({ to }) => to),
  ];
  // A name stays private when its note has gone, since sync may bring that back. Another file that takes it is asked about.
  const [keptNow, confirmed] = [keysOf(keptPrivate), keysOf(changes.stillPrivate)];
  const stillAsked = old.heldBack
    .filter((path) => byKept.has(zoneKey(path)) && !isDeleted(path) && !confirmed.has(zoneKey(path)))
    .map((path) => movedTo(path) ?? path);
  const heldBack = [
    ...outermost([...stillHeld, ...changes.possiblyPrivate], covered).filter((path) => !isPrivate(path)),
    ...new Set([...stillAsked, ...changes.namesakes].filter((path) => keptNow.has(zoneKey(path)))),
  ];

  return {
    privateFolders,
    keptPrivate,
    heldBack,
    lostFolders: outermost([...old.lostFolders.filter((path) => !movedTo(path)), ...changes.lost], new Set()),
    // An edit rule must not pass to a new folder with the same name.
    editRules: [...new Set(old.editRules.filter((path) => !isDeleted(path) && !isTrashed(path)).map(follow))],
    learningsFolder: follow(old.learningsFolder),
    commandsFolder: follow(old.commandsFolder),
    skillsFolder: follow(old.skillsFolder),
  };
}

const keysOf = (paths: readonly string[]): Set<string> => new Set(paths.map(zoneKey));

/** Leaves out the paths that lie in another of them, or in one of `covered`. */
function outermost(paths: string[], covered: Set<string>): string[] {
  const byKey = new Map(paths.map((path) => [zoneKey(path), path]));
  const keys = new Set(byKey.keys());
  return [...byKey].flatMap(([key, path]) =>
    isWithinAny(folderOf(key), keys) || isWithinAny(key, covered) ? [] : path,
  );
}
