/** The files in `commands` hold one model-labelled command a line: ⏎ is a line break, ⇒ precedes what is written outside. They are never run. */
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { outsideOf } from '../../scripts/classify-outside';
import { COMMAND_LABELS } from '../../src/permissions/effects';
import { classify, grantKeys, labelsOf } from '../../src/shell/classifier/classify';
import { describeWithData, sharedPath } from '../support/shared-data';

const HERE = { workspace: '/vault', home: '/home/user' };
const read = (command: string) => classify(command, 'bash', HERE);
const verdict = (command: string) => ({ label: labelsOf(read(command))[0], outside: outsideOf(read(command), HERE) });
const linesOf = (path: string) => readFileSync(path, 'utf8').trimEnd().split('\n');
const casesOf = (label: string) =>
  linesOf(join(__dirname, 'commands', `${label}.txt`)).map((line) => line.replaceAll('⏎', '\n').split(' ⇒ '));

/** These only read, but are not listed, and so cost a needless prompt. */
const UNRECOGNISED = ['zgrep x log.gz', 'python3 --version', 'node -v'];

test.each(COMMAND_LABELS)('recognises %s commands', (label) => {
  const wrong = casesOf(label).flatMap(([command, outside]) => {
    const found = verdict(command);
    const isRight =
      found.label === (UNRECOGNISED.includes(command) ? 'unknown' : label) &&
      (outside === undefined || found.outside.join(' ') === outside);
    return isRight ? [] : [`${command} → ${found.label} ${found.outside} ${[...read(command).unknownReasons]}`];
  });
  expect(wrong).toEqual([]);
});

test('no way of nesting a command hides it', () => {
  const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
  const nestings: ((inner: string) => string)[] = [
    (inner) => `ls && ${inner}`,
    (inner) => `${inner} | wc -l`,
    (inner) => `( ${inner} )`,
    (inner) => `{ ${inner}; } 2>/dev/null`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `cat <( ${inner} )`,
    (inner) => `x=$( ${inner} )`,
    (inner) => `echo \${x:-$( ${inner} )}`,
    (inner) => `if ${inner}; then :; fi`,
    (inner) => `for i in 1; do ${inner}; done`,
    (inner) => `case a in a) ${inner};; esac`,
    (inner) => `[[ -n $( ${inner} ) ]]`,
    (inner) => `bash -c ${quote(inner)}`,
    (inner) => `timeout 1 env bash -c ${quote(inner)}`,
  ];
  const nested = fc.array(fc.constantFrom(...nestings), { maxLength: 4 });
  fc.assert(
    fc.property(nested, (chosen) => {
      expect(verdict(chosen.reduce((inner, nest) => nest(inner), 'rm a.md')).label).toBe('destructive');
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('any text gets a label, and what bash cannot parse is never called read-only', () => {
  const pieces = [
    ...'\'"`$(){}[]<>|&;#\\\n*=!',
    ' ',
    ' ',
    ' ',
    'ls',
    'ls ',
    'echo ',
    'a',
    '$(',
    '<<',
    'if ',
    'do ',
    'fi',
  ];
  const texts = fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), { seed: 5, numRuns: 2500 });
  const passed = [...new Set(texts.map((text) => `ls ${text.join('')}`))].filter(
    (text) => verdict(text).label === 'read-only',
  );
  expect(passed.length).toBeGreaterThan(100);
  // With -n, bash only parses.
  expect(passed.filter((text) => spawnSync('bash', ['-n', '-c', text]).status !== 0)).toEqual([]);
});

test('commands built to exhaust the classifier are unknown', () => {
  const loops = `${'for i in a b c d; do '.repeat(30)}ls${'; done'.repeat(30)}`;
  for (const command of [loops, `echo ${'{a,b}'.repeat(40)}`, `echo ${'$(echo '.repeat(3000)}${')'.repeat(3000)}`])
    expect(verdict(command).label).toBe('unknown');
});

test('a grant covers a program with its effects, and only the exact text of what is dangerous', () => {
  const keys = (command: string) => grantKeys(command, read(command), labelsOf(read(command)));
  expect(keys('touch a')).toEqual(keys('touch b'));
  for (const [a, b] of [
    ['touch a', 'touch /tmp/a'],
    ['git status', 'git log'],
    ['sed p a', 'sed -i p a'],
    ['ls', 'ls > a'],
    ['rm a', 'rm b'],
    ['python3 a.py', 'python3 b.py'],
  ])
    expect(keys(a)).not.toEqual(expect.arrayContaining(keys(b)));
});

test.each([
  ['Get-ChildItem -Recurse -Filter *.md | Measure-Object', 'read-only'],
  ["Get-Content 'Projects\\Q3 plan.md' -TotalCount 5", 'read-only'],
  ['gci 日記 | sort LastWriteTime -Descending | select -First 3 Name, Length', 'read-only'],
  ['Select-String -Path a.md -Pattern "TODO"; pwd', 'read-only'],
  ['Get-Content a.md > b.md', 'unknown'],
  ['Get-Content "$(calc)"', 'unknown'],
  ['Get-Content (calc)', 'unknown'],
  ['Get-Content env:PATH', 'unknown'],
  ['Get-Content a.md:stream', 'unknown'],
  ['Get-Content \\\\example.com\\share\\a', 'unknown'],
  ["echo 'env:PATH' | Get-Item", 'unknown'],
  ["echo 'a\u2019; calc; \u2018b'", 'unknown'],
  ['Get-ChildItem \u2013OutVariable x', 'unknown'],
  ['Get-ChildItem -OutVariable x', 'unknown'],
  ['Get-ChildItem | ForEach-Object { $_ }', 'unknown'],
  ['ls; Set-Content a.md x', 'unknown'],
  ['ls; Remove-Item a.md', 'destructive'],
])('PowerShell: %s is %s', (command, label) => {
  expect(labelsOf(classify(command, 'powershell', { workspace: 'C:/vault', home: 'C:/Users/a' }))[0]).toBe(label);
});

test('the command line prints one verdict a line, and reports a line that it cannot read', () => {
  const input = '{"command":"ls"}\r\n\nnonsense\n{"command":"cp a.md ~/x/"}\n';
  const args = ['scripts/run.mjs', 'scripts/classify.ts', '--workspace', '/vault/', '--home', '/home/user'];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, {
    input,
    encoding: 'utf8',
    cwd: join(__dirname, '../..'),
  });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { command: 'ls', label: 'read-only', outside: [] },
    { command: 'cp a.md ~/x/', label: 'writes-outside', outside: ['/home/user/x'] },
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Line 3')]);
});

describeWithData('cases/commands.jsonl', 'the command corpus', () => {
  test('every label and outside directory agrees', () => {
    const rows = linesOf(sharedPath('cases/commands.jsonl')).map((line) => JSON.parse(line));
    expect(rows.map(({ command }) => ({ command, ...verdict(command) }))).toEqual(
      rows.map(({ command, label, outside }) => ({ command, label, outside })),
    );
  });
});

test('a variable beyond those that are followed may hold anything', () => {
  const many = Array.from({ length: 100 }, (_, index) => `v${index}=a.md;`).join(' ');
  expect(verdict(`${many} touch "$v0"`).label).toBe('writes-workspace');
  expect(verdict(`${many} v0=/etc/x; touch "$v0"`).label).toBe('writes-outside');
  expect(verdict(`${many} late=a.md; touch "$late"`).label).toBe('unknown');
});
