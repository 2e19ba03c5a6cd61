/** Turns an analysed command into effects for the permission check. */
import { isWithin, overlap } from '../../paths';
import type { CommandLabel, Effect, FetchEffect } from '../../permissions/effects';
import { distinctBy } from '../../platform/collections';
import { isInGit } from '../../privacy/private-copies';
import type { CallContext } from '../../tools/tool';
import { isSealed, type Place } from '../../vault/place';
import { grantKeys, labelsOf, ranked } from '../classifier/classify';
import type { NetworkAccess } from '../classifier/findings';
import { parentOf } from '../classifier/text';
import type { Losses } from './losses';
import { isChange, reaches, type Touch } from './places';
import type { CommandAnalysis } from './analyze';

export const isUnknown = ({ findings }: CommandAnalysis): boolean => findings.unknownReasons.size > 0;

/** Besides git, something in it reads files that it does not name. */
export function readsBroadly(analysis: CommandAnalysis): boolean {
  const { findings, touches } = analysis;
  return (
    findings.parts.some(({ name, labels }) => labels.has('unknown') && !name.startsWith('git ')) ||
    (!findings.established && !isUnknown(analysis)) ||
    touches.some(
      ({ mode, reach, within, place }) => mode === 'read' && place.kind === 'folder' && (within || reach !== 'itself'),
    )
  );
}

/** The places that it names, plus those inside the folders that it names. */
export function allTouches(analysis: CommandAnalysis): Touch[] {
  const { status, findings, touches, privatePaths, ours, guarded, dotPlaces, copied } = analysis;
  const sandboxed = status.sandbox !== null;
  const along = touches.flatMap((touch): Touch[] => {
    if (touch.place.kind === 'file') return [];
    // The sandbox already blocks what a command reaches only indirectly.
    if (sandboxed && (touch.within || !isChange(touch))) return [];
    const inside = (places: Place[]): Touch[] =>
      places.filter(({ path }) => reaches(touch, path)).map((place) => ({ mode: touch.mode, reach: 'tree', place }));
    if (!isChange(touch)) return touch.mode === 'read' ? inside(dotPlaces) : [];
    const zone = privatePaths.some((path) => reaches(touch, path))
      ? 'private'
      : ours.some((path) => reaches(touch, path))
        ? 'ours'
        : null;
    if (zone && !touch.within) return [{ ...touch, place: { ...touch.place, zone } }];
    return inside(guarded.filter(({ kind }) => kind !== 'absent' || touch.mode === 'write'));
  });
  // Git would take a folder that it cannot see for a deleted one, and a copy would lack it.
  const revealed = dotPlaces.flatMap((place): Touch[] => {
    if (findings.usesGit) return [{ mode: 'list', reach: 'itself', place }];
    return copied.some((folder) => isWithin(place.path, folder)) ? [{ mode: 'read', reach: 'tree', place }] : [];
  });
  const named = touches.filter((touch) => !touch.sealedMatch || (!sandboxed && isChange(touch)));
  return [...named, ...along, ...revealed];
}

/** An unknown program can read `.git`, and so everything that was ever committed. */
export function mayReadAnyHistory({ findings, touches, dotPlaces }: CommandAnalysis): boolean {
  const isGit = ({ path }: Place): boolean => isInGit(path);
  const opensGit = findings.usesGit ? dotPlaces.some(isGit) : touches.some(({ place }) => isGit(place));
  return opensGit && findings.parts.some(({ name, labels }) => labels.has('unknown') && name !== 'git commit');
}

function mayReadPrivate(analysis: CommandAnalysis): boolean {
  const { status, findings, touches, privatePaths, ours, history } = analysis;
  // No sandbox can hide a note inside git's own files.
  if (history.some((folder) => privatePaths.some((path) => overlap(path, folder)))) return true;
  if (mayReadAnyHistory(analysis) && privatePaths.length > 0) return true;
  if (status.sandbox) return false;
  if (!findings.established && privatePaths.length > 0) return true;
  return touches.some((touch) => {
    const { place, mode, reach, within } = touch;
    if (touch.sealedMatch) return mode === 'read' || place.zone === 'private';
    if (place.kind === 'file') return false;
    if (place.zone !== 'outside')
      return [...privatePaths, ...(mode === 'list' ? [] : ours)].some((path) => reaches(touch, path));
    const above = place.path.replace(/\/$/, '');
    const holdsAppData =
      `${status.home}/`.startsWith(`${above}/`) ||
      /^\/(\.|Library|AppData|snap)/.test(place.path.replace(status.home, ''));
    const goesDeep = place.kind === 'folder' && (Boolean(within) || reach === 'tree' || reach === 'visible');
    if (!goesDeep) return false;
    return status.vaultRoot.startsWith(`${above}/`)
      ? mode !== 'list' || privatePaths.length > 0
      : holdsAppData && mode === 'read';
  });
}

function fetches(analysis: CommandAnalysis, context: Pick<CallContext, 'userWrote'>): FetchEffect[] {
  const { contacts } = analysis.findings;
  // Once the network is open, a part that is unknown can use it too.
  const isOpen = isUnknown(analysis) && (contacts.length > 0 || !analysis.status.sandbox);
  const all: NetworkAccess[] = [...contacts, ...(isOpen ? [{ url: null, host: null, sends: true }] : [])];
  const effects = all.map(({ url, host, sends }): FetchEffect => {
    const userSupplied = url !== null && !sends && context.userWrote(url);
    return { kind: 'fetch', url, host, userSupplied, local: host !== null && analysis.localHosts.includes(host) };
  });
  return distinctBy(effects, JSON.stringify);
}

function placeEffects(analysis: CommandAnalysis, touches: Touch[]): Effect[] {
  // Listing a dot-folder needs no approval, unless another part of the command could read the files.
  const onlyListsNames = ({ mode, place }: Touch): boolean =>
    mode !== 'read' && place.hidden && !isSealed(place) && !readsBroadly(analysis);
  const effects = touches.flatMap((touch): Effect[] => {
    const { mode, place } = touch;
    if (mode === 'write' || mode === 'delete') return [{ kind: mode, place }];
    return onlyListsNames(touch) ? [] : [{ kind: 'read', place }];
  });
  return distinctBy(effects, JSON.stringify);
}

/** The folder that must be writable for a change. */
export const folderChanged = ({ place, within }: Touch): string => (within ? place.path : parentOf(place.path));

interface EffectFacts extends Losses {
  /** Folders outside that the sandbox will let it write. */
  granted: string[];
  /** See `Exposure`. */
  leaks: boolean;
  /** See `CommandEffect`. */
  unsaved: string[];
  seesPrivateNames: boolean;
}

export function effectsOf(
  command: string,
  analysis: CommandAnalysis,
  { granted, leaks, unsaved, seesPrivateNames, overwrites, losesUnsaved }: EffectFacts,
  context: Pick<CallContext, 'userWrote' | 'webSources'>,
): Effect[] {
  const { findings, status, learnings } = analysis;
  const sandboxed = status.sandbox !== null;
  const touches = allTouches(analysis);
  const changed = touches.filter(isChange);
  const isOutside = ({ place }: Touch): boolean => place.zone === 'outside';
  // Write labels come from the resolved paths, which account for symlinks.
  const labels = ranked([
    ...labelsOf(findings).filter((label) => label !== 'read-only' && !label.startsWith('writes-')),
    ...(losesUnsaved ? ['destructive' as const] : []),
    ...changed.map((touch): CommandLabel => (isOutside(touch) ? 'writes-outside' : 'writes-workspace')),
  ]);
  const network = fetches(analysis, context);
  const isLost = (touch: Touch): boolean =>
    isOutside(touch) || (touch.mode === 'delete' && (touch.place.hidden || Boolean(touch.within)));
  const seesHistory = findings.history.length > 0 || mayReadAnyHistory(analysis);
  const mayLearn = !sandboxed && isUnknown(analysis) && context.webSources.length > 0;
  return [
    {
      kind: 'command',
      command,
      labels,
      outside: [...new Set([...changed.filter(isOutside).map(folderChanged), ...granted])].sort(),
      overwrites,
      ...(unsaved.length > 0 && { unsaved }),
      grantKeys: grantKeys(command, findings, labels, overwrites),
      sandboxed,
      established: findings.established,
      mayReadPrivate: leaks || mayReadPrivate(analysis),
      ...(seesPrivateNames && { seesPrivateNames }),
      undoable:
        !findings.irreversible &&
        !losesUnsaved &&
        network.length === 0 &&
        !changed.some(isLost) &&
        !(isUnknown(analysis) && labels.includes('destructive')),
    },
    ...placeEffects(analysis, touches),
    ...(seesHistory ? [{ kind: 'read-history' as const }] : []),
    ...network,
    ...(mayLearn ? [{ kind: 'write' as const, place: learnings }] : []),
  ];
}
