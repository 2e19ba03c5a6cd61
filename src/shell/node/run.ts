import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { clearTimeout, setTimeout } from 'node:timers';
import { userEnvironment } from '../../platform/node/environment';
import { powershellLine } from '../../platform/node/powershell';
import { killTree, spawnTree, type TreeOptions } from '../../platform/node/process-tree';
import { canonicalPath } from '../../platform/node/real-path';
import { MAX_OUTPUT_BYTES, type ShellRequest, type ShellResult } from '../shell';
import { BoundedOutput } from './output';
import { policyFor, type Sandbox } from './sandbox';

export interface Job extends ShellRequest {
  root: string;
  sandbox: Sandbox | null;
  onOutput: (text: string) => void;
  signal: AbortSignal;
}

type Ending = Pick<ShellResult, 'output' | 'exitCode' | 'endedBy'>;

/** How long output may still arrive from a process that could not be ended. */
const DRAIN_MS = 2000;

/** A repository's configuration can name programs for a mere query to run. */
const GIT_SETTINGS = {
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'diff.statGraphWidth': '20',
  'log.showSignature': 'false',
  'safe.bareRepository': 'explicit',
};

const NON_INTERACTIVE_ENV = {
  TERM: 'dumb',
  NO_COLOR: '1',
  // A name that git has shortened to fit is not recognised as that of a private note.
  COLUMNS: '1000',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_CONFIG_COUNT: String(Object.keys(GIT_SETTINGS).length),
  ...Object.fromEntries(
    Object.entries(GIT_SETTINGS).flatMap(([key, value], index): [string, string][] => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ),
};

export const findProgram = (name: string, path: string): string | undefined =>
  path
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((location) => existsSync(location));

function commandLine(command: string, wrapper: string[], path: string): [string, string[]] {
  if (process.platform === 'win32') return powershellLine(command);
  const bash = findProgram('bash', path);
  if (!bash) throw new Error('bash is not installed, so no command can run. Use the other tools.');
  const flags = ['--noprofile', '--norc', '-c'];
  // One real pipe keeps the two outputs in order, and lets /dev/stderr be opened, which Node's sockets do not.
  const merged = '"$@" 2>&1 | cat; exit "${PIPESTATUS[0]}"';
  return [bash, [...flags, merged, 'bash', ...wrapper, canonicalPath(bash), ...flags, command, 'bash']];
}

export async function runJob(job: Job): Promise<ShellResult> {
  const { root, sandbox, confinement, command } = job;
  const env = { ...(await userEnvironment(root)), ...NON_INTERACTIVE_ENV };
  const stdio: TreeOptions['stdio'] = ['ignore', 'pipe', 'pipe'];
  job.signal.throwIfAborted();
  if (!confinement) {
    const ending = await supervise(commandLine(command, [], env.PATH), { cwd: root, env, stdio }, job);
    return { ...ending, namesShown: false };
  }
  if (!sandbox) throw new Error('The sandbox is not available, so nothing was run.');

  for (const { path, access } of confinement.rules)
    if (access === 'write' && isAbsolute(path) && !existsSync(path)) mkdirSync(path, { recursive: true });
  const scratch = canonicalPath(mkdtempSync(join(tmpdir(), 'consilience-command-')));
  const descriptors: number[] = [];
  try {
    const wrapping = sandbox.wrap(policyFor(sandbox, confinement, { root, path: env.PATH, scratch }));
    for (const file of wrapping.files) descriptors.push(openSync(file, 'r'));
    const options = { cwd: root, env: { ...env, ...wrapping.env }, stdio: [...stdio, ...descriptors] };
    const ending = await supervise(commandLine(command, wrapping.argv, env.PATH), options, job);
    return { ...ending, namesShown: wrapping.namesShown };
  } finally {
    descriptors.forEach((descriptor) => closeSync(descriptor));
    rmSync(scratch, { recursive: true, force: true });
  }
}

function supervise([program, args]: [string, string[]], options: TreeOptions, job: Job): Promise<Ending> {
  const child = spawnTree(program, args, options);
  const output = new BoundedOutput(job.onOutput);
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  let endedBy: Ending['endedBy'];
  let bytes = 0;
  const end = (reason: Ending['endedBy']): void => {
    if (endedBy || child.exitCode !== null) return;
    endedBy = reason;
    killTree(child);
  };
  const stop = (): void => end('stop');
  const timers = [setTimeout(() => end('timeout'), job.timeoutMs)];
  job.signal.addEventListener('abort', stop);
  for (const stream of streams)
    stream.setEncoding('utf8').on('data', (text: string) => {
      output.add(text);
      if ((bytes += Buffer.byteLength(text)) > MAX_OUTPUT_BYTES) end('flood');
    });
  return new Promise<Ending>((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', () => {
      // Nothing may go on changing files once the checkpoint has been closed.
      killTree(child);
      timers.push(setTimeout(() => streams.forEach((stream) => stream.destroy()), DRAIN_MS));
    });
    child.on('close', (code) => resolve({ output: output.text(), exitCode: endedBy ? null : code, endedBy }));
  }).finally(() => {
    timers.forEach((timer) => clearTimeout(timer));
    job.signal.removeEventListener('abort', stop);
  });
}
