/** A mount can guard only what exists. This finds the dot names, and links to protected places, that a command made. */
import { isWithin, nameOf } from '../core/place';
import type { ShellResult } from '../core/system/shell';
import { isUnknown, readsBroadly } from './shell-effects';
import type { ShellPlan } from './shell-plan';
import { isGuarded, type ShellDeps } from './shell-survey';

/** Obsidian, a sync client or an editor can make these at any moment, and would miss them. */
const MADE_BY_OTHERS = /^\.(trash$|st(folder|versions)$|_|~|#|nfs|fuse_hidden)|^\..*\.(icloud|tmp|sw.)$/;

/** Call after the command. Moves them out of the vault. */
export async function setAsidePlanted(
  { vault, system }: ShellDeps,
  { confinement, survey, effects }: ShellPlan,
): Promise<ShellResult['setAside']> {
  if (!confinement?.rules.some(({ path, access }) => path === '' && access === 'write')) return [];
  const before = new Set(survey.dotNamesAndLinks);
  const created = (await system.shell.dotNamesAndLinks()).filter((path) => !before.has(path));
  const places = await vault.locateAll(created.map((path) => `./${path}`));
  const approved = effects.flatMap((effect) =>
    effect.kind === 'write' && isGuarded(effect.place) ? [effect.place.path] : [],
  );
  // It could not write in those that were there, so what is new in them is someone else's.
  const existing = survey.guarded.filter(({ kind }) => kind !== 'absent').map(({ path }) => path);
  // The dot names of a copy, a clone or a checkout are part of what was asked for.
  const isScript = isUnknown(survey) && (!survey.findings.usesGit || readsBroadly(survey));
  const isPlanted = (path: string): boolean =>
    !approved.some((other) => isWithin(path, other) || isWithin(other, path)) &&
    !existing.some((other) => isWithin(path, other)) &&
    (!nameOf(path).startsWith('.') || (isScript && !MADE_BY_OTHERS.test(nameOf(path))));
  return system.shell.setAside(
    created.filter((path, index) => places[index] && isGuarded(places[index]) && isPlanted(path)),
  );
}
