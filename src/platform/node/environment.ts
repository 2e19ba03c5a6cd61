import { spawn } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { isWithinOnDisk, canonicalPath } from './real-path';

const LOGIN_TIMEOUT_MS = 5000;
const MARK = '__CONSILIENCE_PATH__';
const PRINTED_PATH = new RegExp(`${MARK}\\n(.*)\\n`);

/** An allowlist, because no denylist could name every API key and start-up hook. */
const INHERITED = new RegExp(
  `^(${[
    'HOME|USER|LOGNAME|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR',
    '(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE',
    'SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|TEMP|TMP|USERNAME|USERPROFILE|HOMEDRIVE|HOMEPATH',
    '(LOCAL)?APPDATA|PROGRAMDATA|PROGRAMFILES(\\(X86\\))?|PROCESSOR_ARCHITECTURE',
  ].join('|')})$`,
  'i',
);

const inherited = (): Record<string, string> =>
  Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => (value && INHERITED.test(name) ? [[name, value]] : [])),
  );

let login: Promise<string[]> | undefined;

/** An app started from the Dock or a launcher lacks the PATH that the user's profile builds. */
function loginPath(): Promise<string[]> {
  const { SHELL, PATH } = process.env;
  if (process.platform === 'win32' || !SHELL) return Promise.resolve([]);
  return new Promise((resolve) => {
    const script = `echo ${MARK}; /usr/bin/printenv PATH`;
    // In a session of its own, an interactive shell cannot take over the terminal that we were started from.
    const env = { ...inherited(), SHELL, PATH };
    const options = { env, timeout: LOGIN_TIMEOUT_MS, killSignal: 'SIGKILL', detached: true } as const;
    const child = spawn(SHELL, ['-i', '-l', '-c', script], { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
    let output = '';
    // A program that the profile started may keep the pipe open, so the line is not waited for beyond its end.
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      const path = PRINTED_PATH.exec((output += text))?.[1];
      if (path !== undefined) resolve(path.split(delimiter));
    });
    for (const event of ['error', 'close']) child.on(event, () => resolve([]));
    AbortSignal.timeout(LOGIN_TIMEOUT_MS).addEventListener('abort', () => resolve([]));
  });
}

/**
 * The environment for child processes: no keys or start-up hooks, and the user's PATH without relative or vault
 * folders, where a file written by the agent could pose as a known program.
 */
export async function userEnvironment(vaultRoot: string): Promise<Record<string, string> & { PATH: string }> {
  const profile = await (login ??= loginPath());
  const own = (process.env.PATH ?? '').split(delimiter).filter((folder) => !profile.includes(folder));
  const root = canonicalPath(vaultRoot);
  const trusted = [...new Set([...own, ...profile])].filter(
    (folder) => isAbsolute(folder) && !isWithinOnDisk(folder, root) && !isWithinOnDisk(canonicalPath(folder), root),
  );
  return {
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    ...inherited(),
    PATH: trusted.join(delimiter),
  };
}
