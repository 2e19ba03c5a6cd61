import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { distinctBy } from '../../platform/collections';
import { deviceFolders } from '../../platform/node/app-data';
import { isWithinOnDisk, canonicalPath } from '../../platform/node/real-path';
import type { Confinement, SandboxRule, ShellStatus } from '../shell';

/** A `Confinement` with absolute paths, the programs added, and each rule after those that it overrides. */
export interface Policy extends Confinement {
  cwd: string;
  /** The command's PATH. */
  path: string;
  /** An empty folder that is removed after the command. */
  scratch: string;
}

export interface SandboxInvocation {
  /** Goes in front of the command. */
  argv: string[];
  env: Record<string, string>;
  /** Opened as descriptors 3, 4 and so on. */
  files: string[];
  namesShown: boolean;
}

export interface Sandbox {
  name: NonNullable<ShellStatus['sandbox']>;
  /** Readable by every command. */
  systemFolders: string[];
  wrap(policy: Policy): SandboxInvocation;
}

/** What a program in `prefix/bin` needs from `prefix`. The rest stays hidden, since it may hold tokens. */
const PREFIX_FOLDERS = [
  'lib',
  'lib64',
  'libexec',
  'include',
  'pyvenv.cfg',
  'pipx',
  'share/pipx',
  'share/uv/tools',
  'share/uv/python',
];

function programFolders(path: string, root: string): string[] {
  const home = canonicalPath(homedir());
  return path
    .split(delimiter)
    .flatMap((folder) =>
      // A version manager's shims run what it keeps beside them.
      basename(folder) === 'shims'
        ? [folder, dirname(folder)]
        : [folder, ...PREFIX_FOLDERS.map((name) => join(folder, '..', name))],
    )
    .filter((folder) => existsSync(folder) && !isWithinOnDisk(home, canonicalPath(folder)))
    .filter((folder) => !isWithinOnDisk(root, canonicalPath(folder)) && !isWithinOnDisk(canonicalPath(folder), root));
}

/** A sandbox judges a symlink by its target. One that leads into the vault or a hidden place is left to those rules. */
function linkTargets(rules: SandboxRule[], root: string): SandboxRule[] {
  const ruled = [root, ...rules.filter(({ access }) => access !== 'read').map(({ path }) => path)];
  return rules
    .filter(({ path, access }) => access === 'read' && !isWithinOnDisk(path, root))
    .map((rule) => ({ ...rule, path: canonicalPath(rule.path) }))
    .filter(({ path }) => !ruled.some((other) => isWithinOnDisk(path, other)));
}

export function policyFor(
  sandbox: Sandbox,
  confinement: Confinement,
  { root, path, scratch }: { root: string; path: string; scratch: string },
): Policy {
  const system = sandbox.systemFolders.filter((folder) => existsSync(folder));
  const programs = programFolders(path, root).filter(
    (folder) => !system.some((other) => isWithinOnDisk(folder, other)),
  );
  const asked = confinement.rules.map((rule) => ({ ...rule, path: resolve(root, rule.path) }));
  const closed = [...deviceFolders().map((folder) => canonicalPath(resolve(folder))), scratch]
    .filter((folder) => folder !== root)
    .map((folder) => ({ path: folder, access: 'none' as const }));
  const rules: SandboxRule[] = [
    ...[...system, ...programs]
      .filter((folder) => !asked.some((rule) => isWithinOnDisk(folder, rule.path)))
      .map((folder) => ({ path: folder, access: 'read' as const })),
    ...linkTargets([...asked, ...closed], root),
    ...asked,
    ...closed,
  ];
  return {
    rules: distinctBy(rules, ({ path }) => path).sort((a, b) => a.path.length - b.path.length),
    reserved: confinement.reserved.map((reserved) => resolve(root, reserved)),
    network: confinement.network,
    cwd: root,
    path,
    scratch,
  };
}
