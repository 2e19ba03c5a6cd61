import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalPath } from '../../platform/node/real-path';
import { TOO_MANY_MASKS, type Masker } from './masks';
import { mountsFor } from './mounts';
import type { Sandbox, SandboxInvocation } from './sandbox';

const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/snap', '/nix', '/run/current-system'],
  ...['/home/linuxbrew/.linuxbrew', '/var/cache/fontconfig', '/var/lib/texmf', '/sys/devices/system/cpu'],
];
/** Bubblewrap's own limit is 9,000. */
const MAX_ARGUMENTS = 8900;

export const bubblewrap = (program: string, filter: Uint8Array, masker: Masker): Sandbox => ({
  name: 'bubblewrap',
  systemFolders: [...SYSTEM_FOLDERS, canonicalPath('/etc/resolv.conf')],
  wrap(policy): SandboxInvocation {
    const file = (name: string, content: string | Uint8Array, mode = 0o600): string => {
      writeFileSync(join(policy.scratch, name), content, { mode });
      return join(policy.scratch, name);
    };
    const { args: mounts, masks, namesShown } = mountsFor(policy);
    const folder = join(policy.scratch, 'empty');
    mkdirSync(folder);
    // Unreadable, so that a hidden note is never taken for an empty one and copied over its own backup.
    const masking = masker(masks, { file: file('mask', '', 0), folder });
    const args = [
      ...['--unshare-all', ...(policy.network ? ['--share-net'] : []), '--die-with-parent', '--cap-drop', 'ALL'],
      ...mounts,
      ...masking.args,
      ...['--chdir', policy.cwd, '--seccomp', '4'],
    ];
    if (args.length > MAX_ARGUMENTS) throw new Error(TOO_MANY_MASKS);
    return {
      // Passed in a file, because any process can read a command line, and this one names private notes.
      argv: [program, '--args', '3', '--', ...masking.argv],
      files: [
        file('arguments', `${args.join('\0')}\0`),
        file('filter', filter),
        ...(masking.table ? [file('masks', masking.table)] : []),
      ],
      // A rebuilt folder is a file system of its own, at which git would stop looking for its repository.
      env: { TMPDIR: '/tmp', XDG_CACHE_HOME: '/tmp/.cache', GIT_DISCOVERY_ACROSS_FILESYSTEM: '1' },
      namesShown,
    };
  },
});
