/** Which paths a repository has ever held, and which of them ever bore the private mark. */
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { extensionOf } from '../../paths';
import { userEnvironment } from '../../platform/node/environment';
import { decodeText } from '../../text/file-text';
import type { GitHistory } from '../../privacy/private-copies';
import { hasPrivateMark } from '../../privacy/private-mark';
import { findProgram } from './run';

const TIMEOUT_MS = 20_000;
const MAX_ANSWER_BYTES = 256 * 2 ** 20;
const MAX_BLOB_BYTES = 20 * 2 ** 20;
const BATCH_BYTES = 16 * 2 ** 20;
const HEAD_BYTES = 64 * 1024;
const MEDIA = /^(png|jpe?g|gif|webp|avif|heic|pdf|mp[34]|m4a|mov|webm|wav|ogg|flac|zip|woff2?|ttf)$/;
/** It runs before any card, so no setting of the repository may start a program or a download. */
const INERT = ['core.fsmonitor=false', 'log.showSignature=false', 'safe.bareRepository=explicit'];
const INERT_ENV = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
const EVERY_COMMIT = ['--all', '--reflog'];
const RAW = [
  '--format=',
  '--raw',
  '-z',
  '--no-abbrev',
  '--root',
  '-m',
  '-M',
  '--relative',
  '--no-ext-diff',
  '--no-textconv',
];

type Git = (args: string[], input?: string) => Promise<Buffer>;
type Stored = [path: string, blob: string];
interface ParsedGitLog {
  stored: Stored[];
  renames: GitHistory['renames'];
}

function parseLog(raw: string): ParsedGitLog {
  const log: ParsedGitLog = { stored: [], renames: [] };
  const fields = raw.split('\0');
  for (let at = 0; at < fields.length; at++) {
    const [, blob, status] = /^\s*:\d+ \d+ \w+ (\w+) (\w)/.exec(fields[at] ?? '') ?? [];
    if (!blob) continue;
    const from = fields[++at] ?? '';
    const path = status === 'R' ? (fields[++at] ?? '') : from;
    if (status === 'R') log.renames.push([from, path]);
    if (status !== 'D') log.stored.push([path, blob]);
  }
  return log;
}

/** Adds to `marks` whether each blob bears the mark. */
async function readMarks(git: Git, blobs: string[], marks: Map<string, boolean>): Promise<void> {
  if (blobs.length === 0) return;
  const sizes = String(await git(['cat-file', '--batch-check'], blobs.join('\n')));
  const queue = [...sizes.matchAll(/^(\w+) blob (\d+)$/gm)]
    .map(([line, blob = '', size]) => ({ blob, size: Number(size), header: line.length + 1 }))
    .filter(({ size }) => size <= MAX_BLOB_BYTES);
  while (queue.length > 0) {
    let room = BATCH_BYTES;
    const batch = queue.splice(0, queue.findIndex(({ size }) => (room -= size) < 0) + 1 || queue.length);
    const contents = await git(['cat-file', '--batch'], batch.map(({ blob }) => blob).join('\n'));
    let at = 0;
    for (const { blob, size, header } of batch) {
      const head = contents.subarray(at + header, at + header + Math.min(size, HEAD_BYTES));
      marks.set(blob, await hasPrivateMark(decodeText(head)));
      at += header + size + 1;
    }
  }
}

async function gitIn(root: string, folder: string): Promise<Git | null> {
  const env = { ...(await userEnvironment(root)), ...INERT_ENV };
  const program = findProgram(process.platform === 'win32' ? 'git.exe' : 'git', env.PATH);
  if (!program) return null;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const options = { cwd: join(root, folder), env, signal, maxBuffer: MAX_ANSWER_BYTES, windowsHide: true };
  const settings = INERT.flatMap((setting) => ['-c', setting]);
  return (args, input = '') =>
    new Promise((resolve, reject) => {
      const child = execFile(program, [...settings, ...args], { ...options, encoding: 'buffer' }, (error, output) =>
        error ? reject(new Error(error.message, { cause: error })) : resolve(output),
      );
      // Its exit tells why it stopped reading.
      child.stdin?.on('error', () => {}).end(`${input}\n`);
    });
}

export function createGitHistory(root: string): (folder: string) => Promise<GitHistory | null> {
  const marks = new Map<string, boolean>();
  const logs = new Map<string, { commits: string; log: ParsedGitLog }>();

  async function read(git: Git, folder: string): Promise<GitHistory> {
    const commits = String(await git(['rev-list', ...EVERY_COMMIT]));
    const known = logs.get(folder);
    const log =
      known?.commits === commits ? known.log : parseLog(commits && String(await git(['log', ...EVERY_COMMIT, ...RAW])));
    logs.set(folder, { commits, log });
    const index = String(await git(['ls-files', '--stage', '-z']));
    const staged = [...index.matchAll(/\d+ (\w+) \d\t([^\0]*)\0/g)].map(([, blob = '', path = '']): Stored => [
      path,
      blob,
    ]);
    const stored = [...log.stored, ...staged];
    const unread = stored.filter(([path, blob]) => !marks.has(blob) && !MEDIA.test(extensionOf(path)));
    await readMarks(git, [...new Set(unread.map(([, blob]) => blob))], marks);
    const pathsOf = (some: Stored[]): string[] => [...new Set(some.map(([path]) => path))];
    return {
      paths: pathsOf(stored),
      staged: pathsOf(staged),
      marked: pathsOf(stored.filter(([, blob]) => marks.get(blob))),
      renames: log.renames,
    };
  }

  return async (folder) => {
    const git = await gitIn(root, folder);
    const isRepository = await git?.(['rev-parse', '--git-dir']).catch(() => null);
    return git && isRepository
      ? read(git, folder).catch(() => null)
      : { paths: [], staged: [], marked: [], renames: [] };
  };
}
