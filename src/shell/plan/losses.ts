/** What a command would overwrite, and whether it changes or deletes what no checkpoint holds. */
import { isAbsolute, nameOf } from '../../paths';
import { isSealed } from '../../vault/place';
import type { Replacement } from '../classifier/findings';
import { BELOW, displayed, GLOB, GLOB_ONE, isLiteral, joinPath, knownFolder } from '../classifier/text';
import type { Touch } from './places';
import { writtenPath } from './spelling';
import type { ShellDeps, CommandAnalysis } from './analyze';

export interface Losses {
  overwrites: string[];
  losesUnsaved: boolean;
}

/** Checkpoints do not look into these. */
const NOT_SCANNED = /(^|\/)(\.git|node_modules|__pycache__|\.cache)(\/|$)/;

/** A literal path, or a glob that can be expanded on disk. */
const isListable = (path: string): boolean => isLiteral(path.replaceAll(GLOB, '').replaceAll(GLOB_ONE, ''));

/** Where each file that is copied or moved would land. */
async function destinations(
  { system }: ShellDeps,
  { resolver }: CommandAnalysis,
  { path, source, intoFolder }: Replacement,
): Promise<string[]> {
  if (source === undefined) return [path];
  const isInto = intoFolder && isLiteral(path) && (await resolver.locate(path)).kind === 'folder';
  if (!isListable(source)) return [isInto ? joinPath(path, nameOf(source)) : path];
  const found = (await resolver.expand(source)).map(async (from) => {
    const to = isInto ? joinPath(path, nameOf(from.replace(/\/+$/, ''))) : path;
    const isMerged =
      (await resolver.locate(from)).kind === 'folder' && isLiteral(to) && (await resolver.locate(to)).kind === 'folder';
    const inside = isMerged ? await system.files.walk(from).catch(() => []) : [];
    return [to, ...inside.map((each) => to + each.slice(from.length))];
  });
  return (await Promise.all(found)).flat();
}

/** Files are named where the text tells which they are. Otherwise the pattern is, if anything could match it. */
async function overwritten(deps: ShellDeps, analysis: CommandAnalysis): Promise<string[]> {
  const { findings, resolver, status } = analysis;
  const paths = (await Promise.all(findings.replaced.map((each) => destinations(deps, analysis, each)))).flat();
  const listed = await Promise.all(paths.filter(isListable).map((path) => resolver.expand(path)));
  const files = (await deps.vault.locateAll(listed.flat())).filter(
    (place) => place.kind === 'file' && !isSealed(place),
  );
  const patterns = paths
    .filter((path) => !isListable(path))
    .map(async (path) => {
      const matches = await resolver.expand(path.includes(BELOW) ? joinPath(knownFolder(path), GLOB) : path);
      return matches.length > 0 ? [displayed(writtenPath(status, path))] : [];
    });
  return [...new Set([...files.map(({ path }) => path), ...(await Promise.all(patterns)).flat()])].sort();
}

async function deletesUnsaved({ system }: ShellDeps, { touches }: CommandAnalysis): Promise<boolean> {
  // What it moves, it may then delete under the new name.
  const deletes = touches.some(({ mode }) => mode === 'delete');
  const isAtRisk = ({ mode, reach, place }: Touch): boolean =>
    (mode === 'delete' || (deletes && mode === 'write' && reach === 'tree' && !place.hidden)) &&
    place.kind !== 'absent' &&
    place.zone !== 'outside' &&
    !isSealed(place);
  for (const { place, within } of touches.filter(isAtRisk)) {
    // A folder that cannot be listed cannot be saved either.
    const inside = place.kind === 'folder' && !within ? await system.files.walk(place.path).catch(() => null) : [];
    if (!inside || [place.path, ...inside].some((path) => NOT_SCANNED.test(path))) return true;
  }
  return false;
}

export async function lossesOf(deps: ShellDeps, analysis: CommandAnalysis): Promise<Losses> {
  const overwrites = await overwritten(deps, analysis);
  const changesUnsaved = ({ mode, place }: Touch): boolean =>
    mode === 'write' && place.kind === 'file' && place.zone === 'notes' && NOT_SCANNED.test(place.path);
  const writesUnsaved =
    analysis.touches.some(changesUnsaved) || overwrites.some((path) => !isAbsolute(path) && NOT_SCANNED.test(path));
  return { overwrites, losesUnsaved: writesUnsaved || (await deletesUnsaved(deps, analysis)) };
}
