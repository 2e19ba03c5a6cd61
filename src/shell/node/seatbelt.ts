import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SandboxRule } from '../shell';
import type { Policy, Sandbox } from './sandbox';

const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/opt', '/nix', '/Applications', '/private/etc', '/private/var/select'],
  ...['/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes', '/private/var/db/dyld'],
  ...['/private/var/db/timezone', '/Library/Apple', '/Library/Developer', '/Library/Frameworks', '/Library/Fonts'],
  ...['/Library/Preferences/com.apple.dt.Xcode.plist', '/private/var/db/xcode_select_link'],
  ...['/Library/Java', '/Library/Perl', '/Library/Python', '/Library/Ruby', '/Library/TeX'],
];

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork ipc-posix-sem file-read-metadata)
(deny process-info*)
(allow signal process-info* (target same-sandbox))
; By name, because the rest includes other processes' environments.
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name-prefix "sysctl.") (sysctl-name-prefix "net.routetable.")
  (sysctl-name "kern.argmax") (sysctl-name "kern.hostname") (sysctl-name "kern.version")
  (sysctl-name "kern.maxfilesperproc") (sysctl-name "kern.maxproc") (sysctl-name "kern.ngroups")
  (sysctl-name "kern.secure_kernel") (sysctl-name "kern.usrstack64") (sysctl-name "vm.loadavg"))
; Users and groups, the place of the user's temporary folder, and the notifications that libc subscribes to.
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership") (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.system.notification_center"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
; The system's bash keeps here-documents in these, whatever TMPDIR says.
(allow file-read* file-write* (regex #"^/private/(var/)?tmp/sh-thd"))`;

/** Internet addresses, name look-ups and certificate checks; no other Unix socket. */
const NETWORK = `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow system-socket)
(allow file-read* (literal "/private/var/run/resolv.conf"))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration") (global-name "com.apple.SystemConfiguration.configd"))`;

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;

/** A disk may hold a name in either Unicode form. */
const under = (path: string): string =>
  [...new Set([path, path.normalize('NFC'), path.normalize('NFD')])]
    .map((form) => `(subpath ${quoted(form)})`)
    .join(' ');

function statement({ path, access }: SandboxRule): string {
  if (access === 'write') return `(allow file-read* file-write* ${under(path)})`;
  if (access === 'read') return `(allow file-read* ${under(path)})\n(deny file-write* ${under(path)})`;
  const denied = `(deny file-read* file-write* ${under(path)})`;
  // `ls -l` and `find` look at each entry of a folder, even one that they will not enter.
  return access === 'none' ? `${denied}\n(allow file-read-metadata (literal ${quoted(path)}))` : denied;
}

const foldersAbove = (path: string): string[] => (path === '/' ? [] : [dirname(path), ...foldersAbove(dirname(path))]);

/** The last statement that matches decides. */
export function seatbeltProfile({ rules, reserved, network }: Policy, temporary: string): string {
  const guarded = [...rules.filter(({ access }) => access !== 'write').map(({ path }) => path), ...reserved];
  return [
    BASE,
    ...(network ? [NETWORK] : []),
    ...[...rules, { path: temporary, access: 'write' as const }].map(statement),
    ...reserved.map((path) => `(deny file-write-create (literal ${quoted(path)}))`),
    // Renaming an ancestor of a guarded path would move it out of its rule.
    ...[...new Set(guarded.flatMap(foldersAbove))].map((path) => `(deny file-write-unlink (literal ${quoted(path)}))`),
  ].join('\n');
}

/**
 * `/usr/bin/git` and `python3` only look the real programs up, through a cache that the user's other programs trust and
 * that a command must therefore not write. So the folder of the real ones goes before them.
 */
const withDeveloperTools = (path: string, tools?: string): string =>
  path
    .split(':')
    .flatMap((folder) => (tools && folder === '/usr/bin' ? [join(tools, 'usr/bin'), folder] : folder))
    .join(':');

/** `developerTools` is the folder that `xcode-select` names. */
export const seatbelt = (program: string, developerTools?: string): Sandbox => ({
  name: 'sandbox-exec',
  systemFolders: [...SYSTEM_FOLDERS, ...(developerTools ? [developerTools] : [])],
  wrap(policy) {
    const [profile, temporary] = [join(policy.scratch, 'profile.sb'), join(policy.scratch, 'tmp')];
    mkdirSync(temporary);
    writeFileSync(profile, seatbeltProfile(policy, temporary));
    return {
      argv: [program, '-f', profile],
      env: { TMPDIR: temporary, XDG_CACHE_HOME: temporary, PATH: withDeveloperTools(policy.path, developerTools) },
      files: [],
      namesShown: policy.rules.some(({ access }) => access === 'secret'),
    };
  },
});
