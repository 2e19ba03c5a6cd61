/** From a policy's rules to the mounts that enforce them on Linux. */
import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { countsOf } from '../../platform/collections';
import { tryOr } from '../../platform/errors';
import { namesIn, canonicalPath } from '../../platform/node/real-path';
import type { SandboxRule } from '../shell';
import type { Mask } from './masks';
import type { Policy } from './sandbox';

/** Each entry of a rebuilt folder is a mount, and bubblewrap's time grows with the square of their number. */
const MAX_REBUILT_ENTRIES = 400;
/** A lower limit for when some names stay visible anyway. */
const MAX_PARTLY_REBUILT_ENTRIES = 60;
/** Where `pinsFor` mounts the writable folders a second time. The last mask hides it. */
export const PIN_MOUNT_ROOT = '/dev/backstage';

type Step = [path: string, args: string[]];

const step = (path: string, ...args: string[]): Step => [path, [...args, path]];

const isOpen = (rule?: SandboxRule): boolean => rule?.access === 'read' || rule?.access === 'write';

function kindOf(path: string): Mask['kind'] | null {
  // A path that we cannot access is closed to the command too.
  const stats = tryOr(undefined, () => statSync(path, { throwIfNoEntry: false }));
  return stats ? (stats.isDirectory() ? 'folder' : 'file') : null;
}

function foldersAbove(paths: string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths)
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  return folders;
}

/** `args` are for bubblewrap, and `masks` go on top. */
export function mountsFor(policy: Policy): { args: string[]; masks: Mask[]; namesShown: boolean } {
  const present = policy.rules.flatMap((rule) => {
    const kind = kindOf(rule.path);
    return kind ? [{ ...rule, kind }] : [];
  });
  const byPath = new Map(present.map((rule) => [rule.path, rule]));
  // The sandbox has a /dev of its own.
  const above = (path: string): SandboxRule | undefined =>
    path === '/' || path === '/dev' ? undefined : (byPath.get(dirname(path)) ?? above(dirname(path)));
  const rules = present.filter((rule) =>
    isOpen(rule) ? above(rule.path)?.access !== rule.access : isOpen(above(rule.path)),
  );
  const open = rules.filter(isOpen);

  const secrets = new Set(rules.filter(({ access }) => access === 'secret').map(({ path }) => path));
  const rebuilt = foldersToRebuild([...secrets].filter((path) => above(path)?.access === 'read'));
  const closed = rules.filter((rule) => !isOpen(rule) && !(secrets.has(rule.path) && rebuilt.has(dirname(rule.path))));
  // A mask would also cover what is open inside these.
  const aboveOpen = foldersAbove(open.map(({ path }) => path));
  const emptied = closed.map(({ path }) => path).filter((path) => aboveOpen.has(path));
  const pins = pinsFor([...rules.map(({ path }) => path), ...policy.reserved], above);

  const steps: Step[] = [
    ...(byPath.has('/tmp') || byPath.has('/') ? [] : [step('/tmp', '--tmpfs')]),
    ...open.map(({ path, access }) => step(path, access === 'write' ? '--bind' : '--ro-bind', path)),
    ...emptied.map((path) => step(path, '--tmpfs')),
    ...[...rebuilt].map((folder): Step => [folder, rebuildFolderArgs(secrets, folder)]),
    step('/dev', '--dev'),
    step('/proc', '--proc'),
  ];
  // Last, since a mount inside one of these needs its mount point made first.
  const sealed = [...emptied, ...rebuilt, ...(byPath.has('/') ? [] : ['/'])].flatMap((path) => ['--remount-ro', path]);
  return {
    args: [...steps.sort(([a], [b]) => a.length - b.length).flatMap(([, args]) => args), ...pins.args, ...sealed],
    masks: [...closed.filter(({ path }) => !aboveOpen.has(path)), ...pins.masks],
    namesShown: closed.some(({ access }) => access === 'secret'),
  };
}

/**
 * Renaming an ancestor of a guarded path would move it out of its rule, so each ancestor is made a mount point, which
 * cannot be renamed. They are mounted in a second view of the folders, so that renames between them do not cross
 * devices.
 */
function pinsFor(
  guarded: string[],
  above: (path: string) => SandboxRule | undefined,
): { args: string[]; masks: Mask[] } {
  const views = new Map<string, string>();
  const pins = [...foldersAbove(guarded.filter((path) => above(path)?.access === 'write'))].flatMap((folder) => {
    const root = above(folder);
    if (root?.access !== 'write' || kindOf(folder) !== 'folder' || canonicalPath(folder) !== folder) return [];
    const view = views.get(root.path) ?? join(PIN_MOUNT_ROOT, String(views.size));
    views.set(root.path, view);
    return [join(view, relative(root.path, folder))];
  });
  // Deepest first, because masking a folder hides those below it.
  const paths = pins.length > 0 ? [...pins.sort((a, b) => b.length - a.length), PIN_MOUNT_ROOT] : [];
  return {
    args: [...views].flatMap(([root, view]) => ['--ro-bind', root, view]),
    masks: paths.map((path) => ({ path, kind: 'folder' })),
  };
}

/** Which folders to rebuild without their secrets: those with the fewest other entries, while the budget lasts. */
function foldersToRebuild(secrets: string[]): Set<string> {
  const counts = countsOf(secrets.map((path) => dirname(path)));
  if (counts.size > MAX_REBUILT_ENTRIES) return new Set();
  const sizes = [...counts].map(([folder, count]) => ({ folder, size: namesIn(folder).length - count + 1 }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  let left = total <= MAX_REBUILT_ENTRIES ? total : MAX_PARTLY_REBUILT_ENTRIES;
  const chosen = sizes.sort((a, b) => a.size - b.size).filter(({ size }) => (left -= size) >= 0);
  return new Set(chosen.map(({ folder }) => folder));
}

/** Mounts a read-only copy of a folder without its secret entries. */
function rebuildFolderArgs(secrets: Set<string>, folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (secrets.has(path)) return [];
    return entry.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind-try', path, path];
  });
  return ['--tmpfs', folder, ...entries];
}
