import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { userEnvironment } from '../../platform/node/environment';
import { canonicalPath } from '../../platform/node/real-path';
import type { SandboxRule } from '../shell';
import { PIN_MOUNT_ROOT } from './mounts';
import { findProgram, runJob } from './run';
import type { Sandbox } from './sandbox';

const TIMEOUT_MS = 20_000;
const FILES = {
  'vault/open.md': 'OPEN',
  'vault/fixed/note.md': 'FIXED',
  'vault/hidden/note.md': 'SECRET',
  'vault/hidden.md': 'SECRET',
  'vault/above/hidden.md': 'SECRET',
  'outside/note.md': 'SECRET',
};

/**
 * Checks what the sandbox must allow and refuse, using temporary folders and a local server. Returns the first fault.
 */
export async function selfTest(sandbox: Sandbox, signal: AbortSignal): Promise<string | null> {
  const base = canonicalPath(mkdtempSync(join(tmpdir(), 'consilience-self-test-')));
  const at = (path: string): string => join(base, path);
  const server = createServer((socket) => socket.destroy());
  try {
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), text);
    }
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const command = `cat open.md hidden/note.md hidden.md ../outside/note.md ${PIN_MOUNT_ROOT}/*/hidden.md
      mv above moved
      for file in new.md fixed/note.md ../outside/new.md; do echo x > $file; done
      : < /dev/tcp/127.0.0.1/${(server.address() as AddressInfo).port} && echo CONNECTED`;

    for (const access of ['read', 'write'] as const) {
      const rules: SandboxRule[] = [
        { path: '', access },
        { path: 'fixed', access: 'read' },
        { path: 'hidden', access: 'secret' },
        { path: 'hidden.md', access: 'secret' },
        { path: 'above/hidden.md', access: 'secret' },
      ];
      const confinement = { rules, reserved: [], network: false };
      const job = { root: at('vault'), sandbox, command, confinement, timeoutMs: TIMEOUT_MS, signal };
      const { output } = await runJob({ ...job, onOutput: () => {} });
      const faults: [boolean, string][] = [
        [!output.includes('OPEN'), `It could not run a command: ${output.trim()}`],
        [output.includes('SECRET'), 'It let a hidden file be read.'],
        [output.includes('CONNECTED'), 'It let a command use the network.'],
        [existsSync(at('outside/new.md')), 'It let a command write outside.'],
        [readFileSync(at('vault/fixed/note.md'), 'utf8') !== 'FIXED', 'It let a protected file be changed.'],
        [!existsSync(at('vault/above')), 'It let a hidden file be moved with its folder.'],
        [existsSync(at('vault/new.md')) !== (access === 'write'), `It did not keep to ${access} access.`],
      ];
      const fault = faults.find(([found]) => found);
      if (fault) return fault[1];
    }
    return null;
  } finally {
    server.close();
    rmSync(base, { recursive: true, force: true });
  }
}

const EVERYDAY_USE = {
  git: 'git init -q . && git status',
  python3: 'python3 -c "import json, tempfile; tempfile.TemporaryFile()"',
};

/** Tries the programs that commands most often need, in an empty folder. Those that are not installed pass. */
export async function failingPrograms(sandbox: Sandbox, signal: AbortSignal): Promise<string[]> {
  const root = canonicalPath(mkdtempSync(join(tmpdir(), 'consilience-self-test-')));
  try {
    const { PATH } = await userEnvironment(root);
    const confinement = { rules: [{ path: '', access: 'write' as const }], reserved: [], network: false };
    const failing: string[] = [];
    for (const [name, command] of Object.entries(EVERYDAY_USE)) {
      if (!findProgram(name, PATH)) continue;
      const job = { root, sandbox, command, confinement, timeoutMs: TIMEOUT_MS, signal };
      if ((await runJob({ ...job, onOutput: () => {} })).exitCode !== 0) failing.push(name);
    }
    return failing;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
