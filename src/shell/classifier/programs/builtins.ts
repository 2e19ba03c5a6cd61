import type { Call, Program, Programs } from '../call';
import { each, mayBeFlag, program } from '../flags';
import { isHarmlessSetting, isPlainVariable } from '../scope';
import { ANY, isLiteral, literalOf, normalized } from '../text';

function assign(call: Call, name: string, value: string): void {
  if (isPlainVariable(name)) call.scope.set(name, value);
  else call.unknown(`sets ${name}`);
}

function changeFolder(call: Call, target: string | undefined, many?: boolean): void {
  const path = target === undefined || target === '-' || many ? ANY : call.pathOf({ text: target });
  if (path !== ANY) call.touch('enter', path);
  call.scope.set('PWD', isLiteral(path) ? normalized(path) : ANY);
}

const COMPARISON = /^(==?|!=|[<>]|-(eq|ne|lt|le|gt|ge|nt|ot|ef|a|o)|\]|\))$/;

/** `-v 'a[$(…)]'` runs a command, so no computed word may stand where an operator could. */
function test(call: Call): void {
  call.args.forEach((word, index) => {
    const [before, after] = [call.args[index - 1]?.text ?? '', call.args[index + 1]?.text ?? ']'];
    const isOperand = /^-[b-np-zGLNOS]$/.test(before) || COMPARISON.test(after);
    if (/^-[vR]$/.test(word.text) || word.splits || (!isOperand && mayBeFlag(call, word)))
      call.unknown('may be given -v, which can run code');
    if (/^-[bcdefghkprsuwxGLNOS]$/.test(before)) call.touch('list', word);
  });
}

export const builtins: Programs = {
  ...each(': true false exit type times', () => {}),
  wait: program(''),
  ...each<Program>('break continue', (call) => call.shell.leaveLoop(call.scope)),
  ...each('test [', test),
  pwd: (call) => (call.args.length === 0 ? call.scope.cwd : ANY),
  echo({ args }) {
    const [only] = args;
    return args.length === 1 && only && !only.many && !/^-|\n|\\/.test(only.text) ? only.text : ANY;
  },
  printf(call) {
    const [format] = call.args[0]?.text === '--' ? call.args.slice(1) : call.args;
    const sets =
      !format || mayBeFlag(call, format) || /^-v|%[^a-zA-Z%]*[hjlLtz]*n/.test(format.text) || format.text.includes(ANY);
    if (sets) call.unknown('may set a variable');
  },
  cd: program('-L', (call, { operands: [target, extra] }) =>
    changeFolder(call, target?.text ?? call.scope.get('HOME'), Boolean(extra ?? target?.many)),
  ),
  pushd: program('', (call, { operands: [target] }) =>
    changeFolder(call, target?.text.replace(/^\+.*/, '-'), target?.many),
  ),
  popd: (call) => changeFolder(call, undefined),
  read: program('ordered -rs -dnNptu=', (call, args) => {
    const names = args.operands.length > 0 ? args.operands.map(({ text }) => text) : ['REPLY'];
    const isWholeLine =
      names.length === 1 && !args.has('-n -N -u -t') && args.values('-d').every(({ text }) => text === '');
    // A name with a line break or a backslash in it would not arrive as it is.
    if (isWholeLine && call.input !== ANY && !(args.has('-d') && args.has('-r'))) call.readsUnnamed();
    for (const name of names) assign(call, name, isWholeLine ? call.input : ANY);
  }),
  ...each(
    'mapfile readarray',
    program('ordered -t -dns=', (call, { operands }) => operands.forEach(({ text }) => assign(call, text, ANY))),
  ),
  unset: program('-v', (call, { operands }) => operands.forEach(({ text }) => assign(call, text, ANY))),
  export(call) {
    for (const { text } of call.args) {
      const [name = '', value = ANY] = text.split(/=(.*)/s);
      if (!isHarmlessSetting(name, value)) call.unknown(`gives programs ${name}`);
      call.scope.set(name, value);
    }
  },
  set(call) {
    if (!call.args.every(({ text }) => /^([-+][euxvo]+|pipefail|errexit|nounset|xtrace)$/.test(text)))
      call.unknown('changes how the shell works');
  },
  shopt: program('-suq', (call, { operands }) => {
    // With these, a glob may match more files than were checked, or none and so shift the operands.
    call.readsUnnamed();
    if (!operands.every(({ text }) => /^(nullglob|globstar|nocaseglob|nocasematch)$/.test(text)))
      call.unknown('changes how the shell works');
  }),
  command: program('ordered -vVp', (call, args) => (args.has('-v -V') ? ANY : call.run(args.operands, call.scope))),
  builtin: (call) => call.run(call.args, call.scope),
  exec: program('ordered', (call, { operands }) => call.run(operands)),
  eval: (call) => {
    call.unknown('runs text as a command');
    const words = call.args.map(literalOf);
    if (!words.includes(undefined)) call.shell.script(words.join(' '), call.scope, ANY);
  },
};
