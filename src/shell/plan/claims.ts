/** The paths that a command names or that its globs match. Changes to them are attributed to it. */
import { isWithinAny } from '../../paths/ancestors';
import type { ChangeTargets } from '../../undo/checkpoints';
import { isSealed } from '../../vault/place';
import { BELOW, hasGlob, isLiteral, joinPath, knownFolder, lastName, normalized, parentOf } from '../classifier/text';
import { isUnknown } from './effects';
import { isChange, type Touch } from './places';
import { writtenPath } from './spelling';
import type { CommandAnalysis } from './analyze';

type Named = Pick<Touch, 'reach'> & { path: string };

/** A name in three parts: before its first wildcard, from there to its last, and after. */
const partsOf = (name: string): string[] =>
  /^(.*?)([\ufdd0\ufdd1](?:.*[\ufdd0\ufdd1])?)(.*)$/s.exec(name)?.slice(1) ?? [];

/** What `pattern` becomes for one match of `glob`: with `a/x.md` for `a/*.md`, `b/*.md.bak` is `b/x.md.bak`. */
function derive(pattern: string, glob: string, match: string): string[] {
  if (pattern === glob) return [match];
  const folder = parentOf(pattern) === parentOf(glob) ? parentOf(match) : parentOf(pattern);
  const [head = '', wild, tail = ''] = partsOf(lastName(glob));
  const [newHead = '', newWild, newTail = ''] = partsOf(lastName(pattern));
  const name = lastName(match).normalize('NFC');
  const middle = head + tail === '' ? lastName(match) : name.slice(head.length, name.length - tail.length);
  const isSameName = lastName(pattern) === lastName(glob);
  const path = joinPath(folder, isSameName ? lastName(match) : newHead + middle + newTail);
  return (isSameName || (wild && wild === newWild)) && isLiteral(path) ? [path] : [];
}

/** Before approval, folders that are sealed or outside the vault are not listed. */
async function matchesOf({ resolver }: CommandAnalysis, glob: string): Promise<string[]> {
  const folder = await resolver.locate(knownFolder(glob));
  const isListed = !isSealed(folder) && folder.zone !== 'outside' && !/\/\.\.(\/|$)/.test(glob);
  return isListed && !glob.includes(BELOW) ? resolver.expand(glob) : [];
}

/** The files that its globs match, and the names that it makes of them, as `cp` and `mv` do for their destinations. */
async function globbed(found: CommandAnalysis): Promise<Named[]> {
  const { findings, resolver, status } = found;
  const patterns: Named[] = [];
  for (const { path, child, reach } of findings.accesses.filter(isChange)) {
    const isInto = child && isLiteral(path) && (await resolver.locate(path)).kind === 'folder';
    patterns.push({ path: isInto ? joinPath(path, child) : path, reach });
  }
  const wild = patterns.filter(({ path }) => hasGlob(path));
  const globs = status.dialect === 'bash' && wild.length > 0 ? findings.globs : wild.map(({ path }) => path);
  const named: Named[][] = [];
  for (const glob of new Set(globs)) {
    const matches = await matchesOf(found, glob);
    for (const { path: pattern, reach } of wild)
      named.push(matches.flatMap((match) => derive(pattern, glob, match)).map((path) => ({ path, reach })));
  }
  return named.flat();
}

/** What an unknown program is given. It may only read these, so none is copied on that account. */
async function operandsOf(found: CommandAnalysis): Promise<string[]> {
  const paths: string[][] = [];
  for (const operand of new Set(found.findings.operands)) {
    if (isLiteral(operand)) paths.push([operand]);
    else if (hasGlob(operand)) paths.push(await matchesOf(found, operand));
  }
  const sealed = new Set(found.privatePaths);
  return paths
    .flat()
    .map((path) => writtenPath(found.status, normalized(path)))
    .filter((path) => !isWithinAny(path, sealed));
}

export async function targetsOf(found: CommandAnalysis): Promise<ChangeTargets> {
  const { touches, findings, status, privatePaths } = found;
  const literal = touches.filter((touch) => isChange(touch) && touch.asked);
  const sealed = new Set(privatePaths);
  // As it is written, a path may be a symlink, or another spelling than the disk's.
  const written = [
    ...literal.map(({ asked = '', reach }) => ({ path: asked, reach })),
    ...findings.accesses.filter(({ mode, path }) => mode === 'delete' && isLiteral(path)),
    ...(await globbed(found)),
  ];
  const named = [
    ...literal.map(({ place, reach }) => ({ path: place.path, reach })),
    ...written
      .map(({ path, reach }) => ({ path: writtenPath(status, path), reach }))
      .filter(({ path }) => !path.split('/').includes('..') && !sealed.has(path)),
  ];
  const trees = new Set(named.filter(({ reach }) => reach === 'tree').map(({ path }) => path));
  // Folders that it searches are included, so that even large files in them are saved first.
  const searched = touches.filter(
    ({ mode, within, place }) =>
      within && place.zone === 'notes' && (mode === 'delete' || (mode === 'write' && place.path !== '')),
  );
  const paths = [...new Set([...named, ...searched.map(({ place }) => place)].map(({ path }) => path))];
  const onlyReads = !isUnknown(found) && !findings.usesGit && !findings.accesses.some(isChange);
  return {
    named: paths,
    shallow: paths.filter((path) => !trees.has(path)),
    operands: await operandsOf(found),
    sparesPrivate: Boolean(status.sandbox) || onlyReads,
  };
}
