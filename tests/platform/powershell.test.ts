/** Needs PowerShell 7 as `pwsh`. It is made to add a byte order mark, as Windows PowerShell 5.1 does for `utf8`. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { powershellFlags, powershellLine } from '../../src/platform/node/powershell';
import { windowsScript } from '../../src/platform/node/watchdog';
import { tempVault } from '../support/temp-vault';

const env = { ...process.env, NO_COLOR: '1', POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
const hasPwsh = spawnSync('pwsh', ['-Version'], { env }).status === 0;

const AS_IN_5_1 = `$PSDefaultParameterValues['*:Encoding'] = @{ utf8 = [Text.UTF8Encoding]::new($true) }[$PSDefaultParameterValues['*:Encoding']]`;

function run(command: string, files: Record<string, string> = {}) {
  const cwd = tempVault(files);
  const [, args] = powershellLine(`${AS_IN_5_1}\n${command}`);
  const { status, stdout, stderr } = spawnSync('pwsh', args, { cwd, env, encoding: 'utf8' });
  return { status, stdout, stderr, text: (path: string) => readFileSync(join(cwd, path), 'utf8') };
}

test('no character of a command is left for Windows to quote, and errors are not asked for as XML', () => {
  const [, args] = powershellLine('echo "会議" \\" %PATH%');
  expect(args.slice(0, -1)).toEqual(['-NoProfile', '-NonInteractive', '-Command']);
  expect(args.at(-1)).toMatch(/^[\w .;:'()[\]+/=]+$/);
});

(hasPwsh ? describe : describe.skip)('in PowerShell', () => {
  test('Japanese is read and written as UTF-8, and only a file that had a byte order mark has one', () => {
    const { status, stdout, stderr, text } = run(
      `(Get-Content 会議.md) -replace '月', '火' | Set-Content 会議.md
      '一' > new.md; '二' >> new.md; Add-Content added.md '三'; 'x' > $null
      '四' | Out-File -LiteralPath '[a].md'; Set-Content w*.md '五' -NoNewline; Set-Content marked.md '六'
      Get-Content 会議.md`,
      { '会議.md': '月曜日\n', 'w1.md': '', 'w2.md': '', 'marked.md': '\uFEFFold' },
    );
    expect([status, stdout, stderr]).toEqual([0, '火曜日\n', '']);
    const expected = {
      '会議.md': '火曜日\n',
      'new.md': '一\n二\n',
      'added.md': '三\n',
      '[a].md': '四\n',
      'w2.md': '五',
      'marked.md': '\uFEFF六\n',
    };
    expect(Object.fromEntries(Object.keys(expected).map((path) => [path, text(path)]))).toEqual(expected);
  });

  test.each([
    ['Get-Content 無い.md', 1, '無い.md'],
    ["Set-Content no/such.md 'x'", 1, 'such.md'],
    ["throw '失敗'", 1, '失敗'],
    ['if (', 1, 'if'],
    ["Write-Error '注意'; exit 3 # comment", 3, '注意'],
  ])('%s fails, and says why in text', (command, code, words) => {
    const { status, stderr } = run(command);
    expect([status, stderr]).toEqual([code, expect.stringContaining(words)]);
    expect(stderr).not.toContain('CLIXML');
  });

  test("the Windows watchdog picks a dead program's descendants from a made-up list, and no namesake's", () => {
    const standIns = `
      function Get-CimInstance {
        (11, 10, -5), (12, 11, -4), (13, 10, -900), (14, 1, -3), (10, 1, 900), (15, 10, 901) | ForEach-Object {
          [pscustomobject]@{ ProcessId = $_[0]; ParentProcessId = $_[1]; CreationDate = (Get-Date).AddSeconds($_[2]) }
        }
      }
      function Stop-Process($Id, [switch]$Force) { $Id }`;
    const flags = powershellFlags(standIns, windowsScript(Date.now() - 60_000, 0));
    const stopped = (input: string) => spawnSync('pwsh', flags, { input, env, encoding: 'utf8' }).stdout;
    expect([stopped('10\n'), stopped('10\nspared\n')]).toEqual(['11\n12\n', '']);
  });
});
