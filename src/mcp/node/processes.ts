import type { ChildProcess } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { userEnvironment } from '../../platform/node/environment';
import { killTree, spawnTree, type TreeOptions } from '../../platform/node/process-tree';
import { canonicalPath } from '../../platform/node/real-path';
import { findWorkingSandbox } from '../../shell/node';
import { policyFor, type SandboxInvocation } from '../../shell/node/sandbox';
import type { SandboxRule } from '../../shell/shell';
import { MAX_MCP_MESSAGE, type McpExit, type McpLaunch, type McpProcesses } from '../processes';

const DETAIL_CHARACTERS = 8000;

export function createMcpProcesses(vaultRoot: string): McpProcesses & { dispose(): void } {
  const root = canonicalPath(resolve(vaultRoot));
  const running = new Map<string, ChildProcess>();
  const lifetime = new AbortController();
  let sandboxCheck: ReturnType<typeof findWorkingSandbox> | undefined;
  const checkSandbox = (): ReturnType<typeof findWorkingSandbox> =>
    (sandboxCheck ??= findWorkingSandbox(root, lifetime.signal));

  async function wrappingFor(
    { hidden }: McpLaunch,
    place: { cwd: string; path: string; scratch: string },
  ): Promise<SandboxInvocation | null> {
    const sandbox = hidden.length > 0 && (await checkSandbox()).sandbox;
    if (!sandbox) return null;
    const rules: SandboxRule[] = [
      { path: '/', access: 'write' },
      ...hidden.map((path) => ({ path, access: 'none' as const })),
    ];
    const policy = policyFor(sandbox, { rules, reserved: [], network: true }, { root, ...place });
    return sandbox.wrap({ ...policy, cwd: place.cwd });
  }

  return {
    hasSandbox: async () => (await checkSandbox()).sandbox !== null,

    async run(launch, onStart, onLine, signal) {
      const own = canonicalPath(mkdtempSync(join(tmpdir(), 'consilience-mcp-')));
      const [scratch, start] = [join(own, 'sandbox'), join(own, 'start')];
      const descriptors: number[] = [];
      try {
        for (const folder of [scratch, start]) mkdirSync(folder);
        // Or `npx` would look for a project further up, in a folder that anyone can write to.
        writeFileSync(join(start, 'package.json'), '{}');
        const cwd = launch.cwd === undefined ? start : resolve(root, launch.cwd);
        if (!existsSync(cwd)) throw new Error(`ENOENT: ${cwd}`);
        // On Windows, `npx` and its like are batch files, which Node alone will not start.
        const [{ default: spawn }, env] = await Promise.all([import('cross-spawn'), userEnvironment(root)]);
        const wrapping = await wrappingFor(launch, { cwd, path: env.PATH, scratch });
        for (const file of wrapping?.files ?? []) descriptors.push(openSync(file, 'r'));
        for (const given of [signal, lifetime.signal]) given.throwIfAborted();
        const [program = '', ...args] = [...(wrapping?.argv ?? []), launch.command, ...launch.args];
        const stdio: TreeOptions['stdio'] = ['pipe', 'pipe', 'pipe', ...descriptors];
        const child = spawnTree(program, args, { cwd, env: { ...env, ...launch.env }, stdio }, spawn);
        running.set(launch.id, child.on('spawn', onStart));
        return { detail: await supervise(child, onLine, signal), sandboxed: wrapping !== null };
      } finally {
        running.delete(launch.id);
        for (const descriptor of descriptors) closeSync(descriptor);
        rmSync(own, { recursive: true, force: true, maxRetries: 3 });
      }
    },

    send: (id, line) => Promise.resolve(void running.get(id)?.stdin?.write(`${line}\n`)),

    dispose() {
      lifetime.abort();
      for (const child of running.values()) killTree(child);
    },
  };
}

function supervise(
  child: ChildProcess,
  onLine: (line: string) => void,
  signal: AbortSignal,
): Promise<McpExit['detail']> {
  let [pending, detail] = ['', ''];
  const end = (): void => killTree(child);
  signal.addEventListener('abort', end);
  // Writes to a dead server fail. Its exit is reported instead.
  child.stdin?.on('error', () => {});
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (detail = (detail + text).slice(-DETAIL_CHARACTERS)));
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    const [first, ...rest] = text.split('\n');
    const lines = [pending + first, ...rest];
    pending = lines.pop() ?? '';
    for (const line of lines) onLine(line);
    if (pending.length > MAX_MCP_MESSAGE) end();
  });
  return new Promise<string>((resolve) => {
    child.on('error', ({ message }) => resolve(message));
    child.on('exit', end);
    child.on('close', () => resolve(detail.trim()));
  }).finally(() => signal.removeEventListener('abort', end));
}
