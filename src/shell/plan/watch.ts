/** Which changes of a command count as planted, and the check that git's settings were not. */
import { isWithin, nameOf } from '../../paths';
import type { WatchScope } from '../../planted/planted';
import { isInGit } from '../../privacy/private-copies';
import type { Confinement } from '../shell';
import { isUnknown, readsBroadly } from './effects';
import { isChange, type Touch } from './places';
import { isGuarded, type ShellDeps, type CommandAnalysis } from './analyze';

/** Approval to create a folder does not cover files put in it. */
const isBareFolder = ({ place, reach, within }: Touch): boolean =>
  reach === 'itself' &&
  !within &&
  (place.kind === 'folder' || (place.kind === 'absent' && !nameOf(place.path).includes('.')));

export function watchScope(analysis: CommandAnalysis, confinement: Confinement | null): WatchScope | null {
  const { touches, guarded, findings } = analysis;
  if (!isUnknown(analysis) && !touches.some((touch) => isChange(touch) && touch.place.zone !== 'outside')) return null;
  const approved = touches.filter((touch) => touch.mode === 'write' && isGuarded(touch.place) && !isBareFolder(touch));
  const opened = confinement?.rules.filter(({ path, access }) => access === 'write' && path !== '');
  // Folders only: a file's mount is lost when the file is replaced from outside the sandbox.
  const closed = guarded.filter(
    ({ kind, path }) => kind === 'folder' && opened?.every((rule) => !isWithin(rule.path, path)),
  );
  return {
    except: [...approved.map(({ place }) => place), ...closed].map(({ path }) => path),
    dotNames: isUnknown(analysis) && (!findings.usesGit || readsBroadly(analysis)),
  };
}

/** Git runs the programs that a repository's settings and hooks name. */
export async function assertGitAccepted({ planted }: ShellDeps): Promise<void> {
  if ((await planted.list()).some(({ path }) => isInGit(path)))
    throw new Error(
      'Nothing was run. The settings or hooks of a git repository came or changed while an earlier command or server ' +
        'ran. Git can be used once the user has accepted them above the composer.',
    );
}
