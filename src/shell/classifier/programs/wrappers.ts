import type { Call, Program, Programs } from '../call';
import { each, program, readArguments } from '../flags';
import { isHarmlessSetting, Scope } from '../scope';
import { ANY, BELOW, isLiteral, isNumber, literalOf, type Word } from '../text';

/** It runs its operands as a command, after `skip` operands of its own. */
const wraps = (flags: string, skip = 0): Program =>
  program(`ordered ${flags}`, (call, { operands }) => {
    if (operands.slice(0, skip).some(({ many }) => many)) call.unknown('is given arguments that are computed');
    return call.run(operands.slice(skip));
  });

function afterSettings(call: Call, words: Word[]): Word[] {
  const count = words.findIndex(({ text }) => !text.includes('='));
  for (const { text, many } of count < 0 ? words : words.slice(0, count)) {
    const [name = '', value = ''] = text.split(/=(.*)/s);
    if (many || !isHarmlessSetting(name, value)) call.unknown(`sets ${name} for a program`);
  }
  return count < 0 ? [] : words.slice(count);
}

/** Bash reads these differently from a plain `sh`. */
const BASH_ONLY = /\$['"[]|\[\[|&>|(?<!\$)\(\(|\{[^}]*(,|\.\.)/;

const shell = program('ordered -ceuxv -o= --noprofile --norc', (call, args) => {
  const [script, ...parameters] = args.operands;
  if (!args.has('-c') || !script) return call.unknown('runs a script');
  const source = literalOf(script);
  if (source === undefined || source.startsWith('+')) return call.unknown('runs a script that is computed');
  const isBash = /(^|\/)bash$/.test(call.name);
  if (!isBash && (!/(^|\/)(da)?sh$/.test(call.name) || BASH_ONLY.test(source))) call.unknown('is not bash');
  if (!args.values('-o').every(({ text }) => /^(pipefail|errexit|nounset)$/.test(text)))
    call.unknown('changes how the shell works');
  const scope = new Scope(new Map(['PWD', 'HOME'].map((name) => [name, call.scope.get(name)])));
  for (const [index, { text, many }] of parameters.entries()) {
    if (many) break;
    scope.set(String(index), text);
  }
  return call.shell.script(source, scope, call.input);
});

const xargs = program(
  'ordered -0rtx -dnLPsEI= -a=read --null --no-run-if-empty --delimiter= --max-args= --max-procs= --verbose',
  (call, args) => {
    const placeholder = args.values('-I').at(-1)?.text;
    const byNul = args.has('-0 --null');
    const byLine = args.values('-d --delimiter').some(({ text }) => text === '\\n' || text === '\n');
    const isKnown =
      !args.has('-a') &&
      (byLine || !args.has('-d --delimiter')) &&
      (call.input.includes(BELOW) || isNumber(call.input));
    // Names can hold line breaks and quotes, so only NUL keeps them whole for certain.
    if (!byNul) call.readsUnnamed();
    const text = isKnown ? call.input : ANY;
    const command = args.operands.length > 0 ? args.operands : [{ text: 'echo' }];
    if (placeholder !== undefined && (placeholder === '' || !isLiteral(placeholder) || args.has('-n -L --max-args')))
      call.unknown('has an unclear placeholder');
    const words =
      placeholder === undefined
        ? [...command, { text, many: true, splits: !byNul && !byLine && !isNumber(text) }]
        : command.map((word) => ({ ...word, text: word.text.replaceAll(placeholder, () => text) }));
    call.shell.run(words, call.scope.copy(), ANY);
  },
);

const elevates: Program = (call) => {
  call.label('elevated');
  call.findings.irreversible = true;
  call.run(
    afterSettings(call, readArguments(call, 'ordered -AEHSbknv -ugpC= --user= --group= --preserve-env?').operands),
  );
};

export const wrappers: Programs = {
  env: program('ordered -0', (call, { operands }) => call.run(afterSettings(call, operands))),
  time: wraps('-pv -f= -o=write'),
  nice: wraps('-# -n= --adjustment='),
  ionice: wraps('-t -cn='),
  nohup: wraps(''),
  stdbuf: wraps('-ioe='),
  timeout: wraps('-v -ks= --signal= --kill-after= --preserve-status --foreground', 1),
  ...each('bash sh dash zsh ksh', shell),
  xargs,
  ...each('sudo doas pkexec run0', elevates),
  ...each<Program>('su runuser sudoedit', (call) => {
    call.label('elevated');
    call.unknown('runs a command as another user');
  }),
};
