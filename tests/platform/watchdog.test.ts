import { buildSync } from 'esbuild';
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { tempVault } from '../support/temp-vault';

/** Stands for Obsidian: it starts a program, and quits without unloading anything when its input ends. */
const APP = `
  const [kind, root, script] = process.argv.slice(2);
  const { signal } = new AbortController();
  const hidden = kind === 'confined server' ? ['secret.md'] : [];
  const confinement = kind === 'confined command' ? { rules: [{ path: '', access: 'write' }], reserved: [], network: false } : null;
  process.stdin.resume().on('end', () => process.exit());
  if (kind.endsWith('command'))
    require('../../src/shell/node').createShell(root).run({ command: script, confinement, timeoutMs: 1e6 }, () => {}, signal);
  else if (kind.endsWith('server'))
    require('../../src/mcp/node/processes').createMcpProcesses(root)
      .run({ id: 'a', command: 'bash', args: ['-c', script], env: {}, hidden }, () => {}, () => {}, signal);
  else require('../../src/screen/node/helper-process').startHelper(root + '/helper').hello.catch(() => {});`;

/** A child, a grandchild that ignores signals, one in a session of its own without our environment, and a daemon. */
const family = (name: string) => `
  nap="exec -a ${name} sleep 120"
  bash -c "$nap" &
  bash -c "trap '' TERM HUP; bash -c '$nap' & wait" &
  env -i setsid bash -c "$nap" &
  (setsid bash -c "$nap" </dev/null >/dev/null 2>&1 &)
  wait`;

const named = (name: string) =>
  fs.readdirSync('/proc').filter((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(name);
    } catch {
      return false;
    }
  });

const hasSandbox = spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-all', 'true']).status === 0;
const kinds = [
  'command',
  'server',
  'hung screen helper',
  ...(hasSandbox ? ['confined command', 'confined server'] : []),
];

(process.platform === 'linux' ? describe : describe.skip).each(['quits', 'is killed'])('when the app %s', (ending) => {
  test.each(kinds)('a %s ends, with all that it started', async (kind) => {
    const name = `nap-${randomUUID()}`;
    const root = tempVault({ 'secret.md': '', helper: `#!/usr/bin/env bash\n${family(name)}` });
    fs.chmodSync(join(root, 'helper'), 0o755);
    const outfile = join(tempVault(), 'app.cjs');
    buildSync({ stdin: { contents: APP, resolveDir: __dirname }, outfile, bundle: true, platform: 'node' });
    const app = spawn(process.execPath, [outfile, kind, root, family(name)], { stdio: ['pipe', 'ignore', 'inherit'] });
    try {
      await eventually(() => expect(named(name)).toHaveLength(4));
      if (ending === 'quits') app.stdin.end();
      else app.kill('SIGKILL');
      await eventually(() => expect(named(name)).toEqual([]));
    } finally {
      app.kill('SIGKILL');
      for (const pid of named(name)) process.kill(Number(pid), 'SIGKILL');
    }
  });
});
