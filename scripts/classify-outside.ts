import type { Access, Findings, ShellEnvironment } from '../src/shell/classifier/findings';
import { isLiteral, joinPath, knownFolder, lastName, normalized, parentOf } from '../src/shell/classifier/text';

/** The directories written outside the workspace, as far as the text tells. */
export function outsideOf({ accesses }: Findings, { workspace, home }: ShellEnvironment): string[] {
  const looksLikeFolder = ({ path, child = '' }: Access): boolean =>
    [home, '/tmp'].includes(normalized(path)) || (child.includes('.') && !lastName(path).includes('.'));
  const folders = accesses
    .filter(({ mode }) => mode === 'write' || mode === 'delete')
    .map((access) =>
      normalized(access.child && looksLikeFolder(access) ? joinPath(access.path, access.child) : access.path),
    )
    .filter((path) => !`${path}/`.startsWith(`${workspace}/`))
    .map((path) => (isLiteral(path) ? parentOf(path) : knownFolder(path)));
  return [...new Set(folders)].sort();
}
