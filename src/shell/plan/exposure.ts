/** What is private in the dot-folders and repositories that a command is let into. */
import { isWithin, overlap } from '../../paths';
import { outermostPaths } from '../../paths/ancestors';
import { dataNaming, listByPrivacy, isInGit, privateInHistory, repositoriesAmong } from '../../privacy/private-copies';
import { mayQuoteNotes } from '../../privacy/private-names';
import type { Findings } from '../classifier/findings';
import { allTouches, readsBroadly, mayReadAnyHistory } from './effects';
import { isChange } from './places';
import type { ShellDeps, CommandAnalysis } from './analyze';

export interface Exposure {
  /** The analysis's private paths, plus the copies in dot-folders. */
  privatePaths: string[];
  /** The paths to redact from the output, including those that exist only in git. */
  names: string[];
  /** It can read files in dot-folders, where notes also go by their titles. */
  readsHidden: boolean;
  /** It could expose private data that neither the sandbox nor redaction stops. */
  leaks: boolean;
}

/** These print a name whole or not at all, so it can be replaced afterwards. */
const KEEPS_NAMES = /^(git\b.*|redirection|cd|cat|head|tail|grep|rg|sort|uniq|wc|ls|find|echo|printf|true|test|pwd)$/;
const GIT_WITHOUT_NAMES = /^git( (rev-parse|branch|tag|config|remote|describe|version)\b.*)?$/;

/** It could cut a name up, encode it, or put it in a file. */
const altersNames = ({ parts }: Findings): boolean =>
  parts.some(({ name, labels }) => !KEEPS_NAMES.test(name) || (labels.size > 0 && !name.startsWith('git')));

/** It can discover names and transform them, which would defeat redaction. */
export const mayTransformNames = ({ findings, touches }: CommandAnalysis): boolean =>
  altersNames(findings) &&
  (!findings.established ||
    touches.some(({ mode, reach, place, sealedMatch, within }) => {
      const looksInside =
        place.kind === 'folder' && (reach !== 'itself' || within) && (mode === 'list' || mode === 'read');
      return sealedMatch || looksInside;
    }));

const gitListsNames = ({ parts }: Findings): boolean =>
  parts.some(({ name, labels }) => name.startsWith('git') && labels.size === 0 && !GIT_WITHOUT_NAMES.test(name));

/** `visible` are the places in dot-folders that it can see, and `read` those of which it may print the files. */
function dotPlacesOf(analysis: CommandAnalysis): { visible: string[]; read: string[] } {
  const all = analysis.dotPlaces.map(({ path }) => path);
  if (!analysis.status.sandbox && !analysis.findings.established) return { visible: all, read: all };
  const touches = allTouches(analysis).filter(
    ({ place }) => place.hidden && all.some((dot) => isWithin(place.path, dot)),
  );
  // To change a file, it is given the folder.
  const visible = touches.flatMap((touch) =>
    isChange(touch) ? all.filter((dot) => isWithin(touch.place.path, dot)) : [touch.place.path],
  );
  const named = touches.filter(({ mode }) => mode === 'read').map(({ place }) => place.path);
  return { visible, read: readsBroadly(analysis) ? visible : named };
}

async function inHistory(
  deps: ShellDeps,
  analysis: CommandAnalysis,
  visible: string[],
): Promise<Pick<Exposure, 'names' | 'leaks'>> {
  const { findings, history, status } = analysis;
  if (!findings.usesGit && !visible.some(isInGit)) return { names: [], leaks: false };
  // The vault may lie in a repository.
  const repositories = [
    ...new Set([...(findings.usesGit ? [''] : []), ...repositoriesAmong(analysis.dotNamesAndLinks)]),
  ];
  const found = await Promise.all(repositories.map((folder) => privateInHistory(deps, folder)));
  const names = found.flatMap((paths) => paths ?? []);
  // `REVISION:path` starts from the root of whichever repository it is in.
  const printed = history.flatMap((path) => repositories.map((folder) => [folder, path].filter(Boolean).join('/')));
  const roams = mayReadAnyHistory(analysis) || (!status.sandbox && !findings.established);
  const listsNames =
    gitListsNames(findings) || analysis.touches.some(({ mode, place }) => mode === 'read' && isInGit(place.path));
  return {
    names,
    leaks:
      found.includes(null) ||
      names.some((name) => roams || printed.some((path) => overlap(name, path))) ||
      (names.length + analysis.privatePaths.length > 0 && listsNames && altersNames(findings)),
  };
}

export async function exposureOf(deps: ShellDeps, analysis: CommandAnalysis): Promise<Exposure> {
  const { visible, read } = dotPlacesOf(analysis);
  const [contents, history] = await Promise.all([listByPrivacy(deps, visible), inHistory(deps, analysis, visible)]);
  const privatePaths = outermostPaths([...analysis.privatePaths, ...analysis.privateDotNames, ...contents.private]);
  // Versions and deleted notes are notes, which may link to a private one like any other.
  const data = contents.open.filter((path) => !/\.md$/i.test(path) && read.some((place) => isWithin(path, place)));
  const names = [...privatePaths, ...(read.length > 0 ? await deps.vault.formerlyPrivate() : [])];
  // Replacing the name is not enough in these.
  const risky = data.filter((path) => altersNames(analysis.findings) || mayQuoteNotes(deps.vault, path));
  return {
    privatePaths,
    names: [...names, ...history.names],
    readsHidden: read.length > 0,
    leaks: history.leaks || (await dataNaming(deps, risky, names)).length > 0,
  };
}
