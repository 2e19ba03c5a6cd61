import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { userEnvironment } from '../../src/platform/node/environment';
import { createShell } from '../../src/shell/node';
import { bubblewrap } from '../../src/shell/node/bubblewrap';
import { maskWithBinds } from '../../src/shell/node/masks';
import { PIN_MOUNT_ROOT } from '../../src/shell/node/mounts';
import { BoundedOutput } from '../../src/shell/node/output';
import { policyFor } from '../../src/shell/node/sandbox';
import { seatbelt, seatbeltProfile } from '../../src/shell/node/seatbelt';
import { socketFilter } from '../../src/shell/node/seccomp';
import { selfTest } from '../../src/shell/node/self-test';
import { tempVault } from '../support/temp-vault';

const { signal } = new AbortController();

test('PATH is that of a login shell in a process group of its own, less relative folders and those in the vault', async () => {
  const root = tempVault();
  const profile = `#!/bin/sh\necho Welcome\n[ $(ps -o pgid= -p $$) = $$ ] || exit\nPATH=/from/profile:.:${root}/bin:$PATH exec /bin/sh -c "$4"`;
  process.env.SHELL = join(tempVault({ login: profile }), 'login');
  chmodSync(process.env.SHELL, 0o755);
  process.env.BASH_ENV = 'hook.sh';
  const env = await userEnvironment(root);
  expect(env.PATH.split(delimiter).filter((folder) => !process.env.PATH!.split(delimiter).includes(folder))).toEqual([
    '/from/profile',
  ]);
  expect(env.BASH_ENV).toBeUndefined();
});

test.each(['', 'a'])('long output keeps its two ends and splits no character (offset %j)', (offset) => {
  let live = '';
  const output = new BoundedOutput((text) => (live += text));
  for (const text of [`start${offset}`, '😀'.repeat(30_000), `${offset}end`]) output.add(text);
  expect(output.text()).toMatch(/^starta?(😀)+\n\[\d+ characters left out.*\n(😀)+a?end$/u);
  expect(output.text().length).toBeLessThan(30_100);
  expect(output.text().startsWith(`${live}\n[`)).toBe(true);
});

test('endless output ends the command', async () => {
  const result = await createShell(tempVault()).run(
    { command: 'yes', timeoutMs: 100_000, confinement: null },
    () => {},
    signal,
  );
  expect(result).toMatchObject({ endedBy: 'flood', exitCode: null });
});

test('a sandbox that confines nothing, or runs nothing, fails the self-test', async () => {
  const wrapping = (...argv: string[]) => ({
    name: 'bubblewrap' as const,
    systemFolders: [],
    wrap: () => ({ argv, env: {}, files: [], namesShown: false }),
  });
  expect(await selfTest(wrapping(), signal)).toMatch(/hidden file/);
  expect(await selfTest(wrapping('false'), signal)).toMatch(/could not run/);
});

const canMount =
  spawnSync('bwrap', [
    '--unshare-all',
    '--bind',
    '/',
    '/',
    '--cap-add',
    'ALL',
    '--uid',
    '0',
    'mount',
    '-t',
    'tmpfs',
    'x',
    '/tmp',
  ]).status === 0;

(canMount ? describe : describe.skip)('masking', () => {
  test('hides thousands, whatever their names, from a command that stays the user and has no capabilities', async () => {
    const odd = ['a b', 'tab\t', 'line\nbreak', 'back\\040', '#hash', '日記 😀', 'か\u3099', 'wide\u3000', '"q",x'];
    const names = [...odd, ...Array.from({ length: 3000 }, (_, index) => String(index))].map((name) => `${name}.md`);
    const root = tempVault({ 'open.md': 'OPEN\n' });
    for (const name of names) writeFileSync(join(root, name), 'SECRET');
    const rules = [
      { path: '', access: 'write' as const },
      ...names.map((path) => ({ path, access: 'secret' as const })),
    ];
    const command = `{ umount 1.md; chmod 600 1.md; echo x > 1.md; rm 2.md; cat ./* - <&5; cat ./*; } 2>/dev/null
      id -u; grep CapPrm /proc/self/status`;
    const request = { command, timeoutMs: 100_000, confinement: { rules, reserved: [], network: false } };
    const { output } = await createShell(root).run(request, () => {}, signal);
    expect(output).toBe(`OPEN\n${process.getuid!()}\nCapPrm:\t0000000000000000\n`);
    expect(['1.md', '2.md'].map((name) => readFileSync(join(root, name), 'utf8'))).toEqual(['SECRET', 'SECRET']);
  });

  test('hides and holds in place thousands of folders, between which files still move', async () => {
    const folders = Array.from({ length: 3200 }, (_, index) => `${index % 40}/${index}`);
    const root = tempVault({ '0/0/open.md': 'OPEN\n' });
    for (const folder of folders) {
      mkdirSync(join(root, folder, 'own'), { recursive: true });
      writeFileSync(join(root, folder, 'own/a.md'), 'SECRET');
    }
    const rules = [
      { path: '', access: 'write' as const },
      ...folders.map((folder) => ({ path: `${folder}/own`, access: 'secret' as const })),
    ];
    const command = `{ mv 1 x; mv 2/2 2/x; touch 3/3/own/x; umount ${PIN_MOUNT_ROOT}; grep -rh "" . ${PIN_MOUNT_ROOT}; } 2>/dev/null
      ln 0/0/open.md 1/1/ && echo linked`;
    const request = { command, timeoutMs: 100_000, confinement: { rules, reserved: [], network: false } };
    expect((await createShell(root).run(request, () => {}, signal)).output).toBe('OPEN\nlinked\n');
    expect(['x', '2/x', '3/3/own/x'].filter((path) => existsSync(join(root, path)))).toEqual([]);
  });

  test('works with bubblewrap alone too', async () => {
    expect(await selfTest(bubblewrap('bwrap', socketFilter()!, maskWithBinds), signal)).toBeNull();
  });
});

test("macOS's profile puts each rule after those that it overrides, and quotes names", () => {
  const root = tempVault();
  const rules = [
    { path: 'a "b"/c', access: 'secret' as const },
    { path: '', access: 'write' as const },
  ];
  const policy = policyFor(
    seatbelt('sandbox-exec'),
    { rules, reserved: ['AGENTS.md'], network: false },
    { root, path: '', scratch: '/s' },
  );
  const lines = seatbeltProfile(policy, '/s/tmp').split('\n');
  const expected = [
    `(allow file-read* file-write* (subpath "${root}"))`,
    `(deny file-read* file-write* (subpath "${root}/a \\"b\\"/c"))`,
    `(deny file-write-create (literal "${root}/AGENTS.md"))`,
    `(deny file-write-unlink (literal "${root}/a \\"b\\""))`,
  ];
  expect(lines.filter((line) => expected.includes(line))).toEqual(expected);
  expect(lines.join()).not.toContain('network');
});

test("macOS's sandbox runs the real git and Python, and lets a hidden folder be looked at but not into", () => {
  const [root, scratch] = [tempVault(), tempVault()];
  const sandbox = seatbelt('sandbox-exec', '/Tools');
  const confinement = { rules: [{ path: '.obsidian', access: 'none' as const }], reserved: [], network: false };
  const { env } = sandbox.wrap(policyFor(sandbox, confinement, { root, path: '/opt/bin:/usr/bin:/bin', scratch }));
  expect(env.PATH).toBe('/opt/bin:/Tools/usr/bin:/usr/bin:/bin');
  expect(readFileSync(join(scratch, 'profile.sb'), 'utf8')).toContain(
    `(deny file-read* file-write* (subpath "${root}/.obsidian"))\n(allow file-read-metadata (literal "${root}/.obsidian"))`,
  );
});
