import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import { userEnvironment } from '../../platform/node/environment';
import { namesIn, canonicalPath } from '../../platform/node/real-path';
import type { ShellStatus, ShellSystem } from '../shell';
import { bubblewrap } from './bubblewrap';
import { createGitHistory } from './git-history';
import { maskWithMountTable, maskWithBinds } from './masks';
import { findProgram, runJob } from './run';
import type { Sandbox } from './sandbox';
import { seatbelt } from './seatbelt';
import { socketFilter } from './seccomp';
import { failingPrograms, selfTest } from './self-test';

type SandboxCheck = { sandbox: Sandbox | null; problem?: ShellStatus['problem'] };

const DIALECT = process.platform === 'win32' ? 'powershell' : 'bash';

export function createShell(vaultRoot: string): ShellSystem & { dispose(): void } {
  const root = canonicalPath(resolve(vaultRoot));
  const running = new Set<AbortController>();
  const lifetime = new AbortController();
  let sandboxCheck: Promise<SandboxCheck> | undefined;
  const checkSandbox = (): Promise<SandboxCheck> => (sandboxCheck ??= findWorkingSandbox(root, lifetime.signal));

  return {
    dialect: () => Promise.resolve(DIALECT),

    async status() {
      const { sandbox, problem } = await checkSandbox();
      return {
        dialect: DIALECT,
        sandbox: sandbox?.name ?? null,
        problem,
        vaultRoot: root.replaceAll(sep, '/'),
        home: canonicalPath(homedir()).replaceAll(sep, '/'),
      };
    },

    async failingPrograms() {
      const { sandbox } = await checkSandbox();
      // Without the developer tools, a Mac's git and python3 only open a dialog that offers them.
      if (!sandbox || (process.platform === 'darwin' && !(await developerTools()))) return [];
      return failingPrograms(sandbox, lifetime.signal);
    },

    gitHistory: createGitHistory(root),

    names: (folder) => Promise.resolve(namesIn(resolve(root, folder))),

    exists: (path) => Promise.resolve(existsSync(resolve(root, path))),

    async run(request, onOutput, signal) {
      const { sandbox } = await checkSandbox();
      for (const given of [signal, lifetime.signal]) given.throwIfAborted();
      const job = new AbortController();
      const stop = (): void => job.abort();
      running.add(job);
      signal.addEventListener('abort', stop);
      try {
        return await runJob({ ...request, root, sandbox, onOutput, signal: job.signal });
      } finally {
        running.delete(job);
        signal.removeEventListener('abort', stop);
      }
    },

    dispose() {
      for (const controller of [lifetime, ...running]) controller.abort();
    },
  };
}

export async function findWorkingSandbox(root: string, signal: AbortSignal): Promise<SandboxCheck> {
  if (process.env.CONSILIENCE_SANDBOX === 'off') return { sandbox: null, problem: { kind: 'switched-off' } };
  const candidates = await installedSandboxes(root);
  if (typeof candidates === 'string') return { sandbox: null, problem: { kind: candidates } };
  let detail: string | undefined;
  for (const sandbox of candidates) {
    const fault = await selfTest(sandbox, signal).catch(String);
    if (fault === null) return { sandbox };
    detail = fault;
  }
  return { sandbox: null, problem: { kind: 'failed', detail } };
}

const developerTools = (): Promise<string | undefined> =>
  new Promise((found) =>
    execFile('/usr/bin/xcode-select', ['--print-path'], (error, output) =>
      found(error ? undefined : canonicalPath(output.trim())),
    ),
  );

/** In order of preference. Some systems let bubblewrap mount, but not the programs that it starts. */
async function installedSandboxes(root: string): Promise<Sandbox[] | 'unsupported' | 'not-installed'> {
  if (process.platform === 'darwin') return [seatbelt('/usr/bin/sandbox-exec', await developerTools())];
  const filter = process.platform === 'linux' && socketFilter();
  if (!filter) return 'unsupported';
  const { PATH } = await userEnvironment(root);
  const [program, mount, unshare, setpriv] = ['bwrap', 'mount', 'unshare', 'setpriv'].map((name) =>
    findProgram(name, PATH),
  );
  if (!program) return 'not-installed';
  const maskers =
    mount && unshare && setpriv ? [maskWithMountTable({ mount, unshare, setpriv }), maskWithBinds] : [maskWithBinds];
  return maskers.map((masker) => bubblewrap(program, filter, masker));
}
