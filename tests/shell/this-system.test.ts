/** The shell and the sandbox of whichever system this runs on. The workflow runs it on macOS and Windows too. */
import { hasBubblewrap, open } from './shell-agent';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createShell } from '../../src/shell/node';
import { failingPrograms } from '../../src/shell/node/self-test';
import type { SandboxRule } from '../../src/shell/shell';
import { tempVault } from '../support/temp-vault';

const { signal } = new AbortController();
const onWindows = process.platform === 'win32';

function run(root: string, command: string, rules?: SandboxRule[], timeoutMs = 60_000) {
  const confinement = rules ? { rules, reserved: [], network: false } : null;
  return createShell(root).run({ command, timeoutMs, confinement }, () => {}, signal);
}

test('a command reads and writes Japanese, and gives its exit code', async () => {
  const root = tempVault({ '会議 1.md': '月曜日\n' });
  const { output, exitCode } = await run(root, "cat '会議 1.md'; echo '火曜日' > 予定.md; exit 3");
  expect([output.trim(), exitCode]).toEqual(['月曜日', 3]);
  expect(readFileSync(join(root, '予定.md'), 'utf8').trimEnd()).toBe('火曜日');
});

test('a command is ended at its time limit', async () => {
  expect(await run(tempVault(), 'sleep 100', undefined, 500)).toMatchObject({ endedBy: 'timeout' });
});

test('what a command deletes and writes is undone byte for byte', async () => {
  const agent = await open('ask', { '会議.md': '\uFEFF月曜日\r\n' });
  const { changes } = await agent.shell("rm 会議.md; echo 'x' > new.md", { choice: 'once' });
  expect([agent.exists('会議.md'), agent.exists('new.md')]).toEqual([false, true]);
  const { checkpoints } = agent.services;
  await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(changes.map(({ id }) => id)), {});
  expect(readFileSync(join(agent.root, '会議.md'), 'utf8')).toBe('\uFEFF月曜日\r\n');
  expect(existsSync(join(agent.root, 'new.md'))).toBe(false);
});

(onWindows ? test : test.skip)('Windows says that it has no sandbox', async () => {
  const status = await createShell(tempVault()).status();
  expect(status).toMatchObject({ dialect: 'powershell', sandbox: null, problem: { kind: 'unsupported' } });
});

(hasBubblewrap || process.platform === 'darwin' ? describe : describe.skip)('the sandbox', () => {
  test('passes its self-test, and git and Python work in it', async () => {
    const shell = createShell(tempVault());
    expect((await shell.status()).problem).toBeUndefined();
    expect(await shell.failingPrograms()).toEqual([]);
  });

  test('names a program that fails in it', async () => {
    const wrap = () => ({ argv: ['false'], env: {}, files: [], namesShown: false });
    expect(await failingPrograms({ name: 'bubblewrap', systemFolders: [], wrap }, signal)).toContain('git');
  });

  test('lets settings be read through a symlink, unless it leads to a private note', async () => {
    const [root, home] = [tempVault({ 'Diary/a.md': 'SECRET\n' }), tempVault({ 'dotfiles/git': 'SETTINGS\n' })];
    mkdirSync(join(home, 'git'));
    symlinkSync(join(home, 'dotfiles/git'), join(home, 'git/config'));
    symlinkSync(join(root, 'Diary/a.md'), join(home, 'git/ignore'));
    const { output } = await run(root, `cat ${home}/git/* 2>/dev/null`, [
      { path: '', access: 'read' },
      ...['git', 'git/config', 'git/ignore'].map((name) => ({ path: join(home, name), access: 'read' as const })),
      { path: 'Diary', access: 'secret' },
    ]);
    expect(output).toBe('SETTINGS\n');
  });

  test('lets `ls -l` and `find` pass over a hidden folder', async () => {
    const root = tempVault({ 'a.md': '', '.obsidian/app.json': '{}' });
    const result = await run(root, 'ls -lA > /dev/null && find . -name .obsidian -prune -o -type f -print', [
      { path: '', access: 'read' },
      { path: '.obsidian', access: 'none' },
    ]);
    expect(result).toMatchObject({ output: './a.md\n', exitCode: 0 });
  });
});
