/** An agent that runs commands, in a vault whose private folder is Diary. */
import { finish, openAgent } from '../support/agent';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Answer, Mode } from '../../src/permissions/approval';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';

export const NOTES = { 'a.md': 'one\n', 'Work/b.md': 'two\n' };
export const hasBubblewrap = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status === 0;
export const describeSandboxed = hasBubblewrap ? describe : describe.skip;

afterEach(() => delete process.env.CONSILIENCE_SANDBOX);

/** A program of which the classifier knows nothing. */
export const script = (text: string) => `bash <<'END'\n${text}\nEND`;

export async function open(mode: Mode, files: Record<string, string> = NOTES, sandbox = true) {
  if (!sandbox) process.env.CONSILIENCE_SANDBOX = 'off';
  const agent = await openAgent(files);
  await agent.services.settings.update({ privateFolders: ['Diary'] });
  agent.api.always('Done.');
  agent.chat.setMode(mode);
  const call = async (name: string, input: object, ...answers: Answer[]) => {
    agent.api.reply(toolUse(name, input));
    const turn = await agent.run('Go', ...answers);
    return { ...turn, ...agent.api.lastToolResults()[0] };
  };
  const shell = (input: string | object, ...answers: Answer[]) =>
    call('shell', typeof input === 'string' ? { command: input } : input, ...answers);
  const put = (path: string, text: string) => {
    mkdirSync(dirname(join(agent.root, path)), { recursive: true });
    writeFileSync(join(agent.root, path), text);
  };
  /** Runs a script that does `first`, waits for `meanwhile`, and then does `last`. */
  const during = async ([first, last]: [string, string], meanwhile: () => unknown) => {
    const command = script(`${first}\ntouch started; until [ -e go ]; do sleep 0.05; done\n${last}`);
    agent.api.reply(toolUse('shell', { command }));
    agent.send('Go');
    await eventually(() => expect(agent.exists('started')).toBe(true));
    await meanwhile();
    put('go', '');
    const turn = await finish(agent.chat);
    for (const name of ['started', 'go']) rmSync(join(agent.root, name));
    return { ...turn, ...agent.api.lastToolResults()[0] };
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: agent.root,
      encoding: 'utf8',
    });
  const commitAll = () =>
    [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-qm', 'First'],
    ].forEach((args) => git(...args));
  return Object.assign(agent, { call, shell, put, during, git, commitAll });
}
