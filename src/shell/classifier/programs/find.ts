import type { Call, Program, Programs } from '../call';
import { each, mayBeFlag, program } from '../flags';
import { ANY, BELOW, isNumber, joinPath, type Word } from '../text';

const names = (list: string): Set<string> => new Set(list.split(/\s+/));

const PLAIN =
  names(`( ) ! , -a -and -o -or -not -true -false -empty -readable -writable -executable -nouser -nogroup -depth
  -daystart -xdev -mount -noleaf -nowarn -prune -quit -print -print0 -ls --help --version`);
const WITH_VALUE =
  names(`-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -ilname -type -xtype
  -size -perm -user -group -uid -gid -links -inum -fstype -maxdepth -mindepth -mtime -atime -ctime -Btime -mmin -amin -cmin
  -used -newermt -newerat -newerct -newerBt -printf`);
const WITH_FILE = names('-newer -anewer -cnewer -samefile');
const WRITING = names('-fprint -fprint0 -fls -fprintf');
const RUNNING = names('-exec -execdir -ok -okdir');

function execute(call: Call, action: string, rest: Word[], found: string[]): void {
  const end = rest.findIndex(({ text }, at) => text === ';' || (text === '+' && rest[at - 1]?.text === '{}'));
  if (end < 0) call.unknown(`has ${action} without an end`);
  const command = rest.splice(0, end < 0 ? rest.length : end);
  const many = rest.shift()?.text === '+';
  // A computed word could be the `;` that ends this command and starts another action.
  if (
    command.some(({ text, many: several }) => several || (text.includes(ANY) && /^;?$/.test(text.replaceAll(ANY, ''))))
  )
    call.unknown('is given arguments that are computed');
  for (const path of found) {
    const scope = call.scope.copy();
    const inFolder = action.endsWith('dir');
    if (inFolder) scope.set('PWD', ANY);
    const value = inFolder ? call.pathOf({ text: path }) : path;
    const words = command.map((word) =>
      word.text.includes('{}') ? { text: word.text.replaceAll('{}', () => value), many } : word,
    );
    call.shell.run(words, scope, ANY);
  }
}

const find: Program = (call) => {
  const rest = [...call.args];
  while (/^-[HLPE]$/.test(rest[0]?.text ?? '')) if (rest.shift()?.text === '-L') call.readsUnnamed();
  const count = rest.findIndex(({ text }) => /^(-|[(!]$)/.test(text));
  const roots = rest.splice(0, count < 0 ? rest.length : count);
  if (roots.length === 0) roots.push({ text: '.' });
  if (roots.filter((root) => mayBeFlag(call, root)).length > 0) call.unknown('is given arguments that are computed');
  call.touch('list', roots, 'tree');
  const found = roots.map(({ text }) => joinPath(text, BELOW));

  let printsPaths = true;
  for (let word = rest.shift(); word; word = rest.shift()) {
    const { text } = word;
    printsPaths &&= !/^(-printf|-ls|--help|--version)$/.test(text) && !RUNNING.has(text);
    if (RUNNING.has(text)) execute(call, text, rest, found);
    else if (text === '-delete') for (const path of found) call.touch('delete', path);
    else if (WRITING.has(text)) call.overwrite(rest.splice(0, text === '-fprintf' ? 2 : 1).slice(0, 1));
    else if (WITH_FILE.has(text)) call.touch('list', rest.splice(0, 1));
    else if (WITH_VALUE.has(text)) {
      const value = rest.shift();
      if (value?.many && !isNumber(value.text) && mayBeFlag(call, value))
        call.unknown(`is given a computed value for ${text}`);
    } else if (!PLAIN.has(text)) call.unknown(`is given ${text}, which is not listed as safe`);
  }
  return printsPaths && found.length === 1 ? found[0] : ANY;
};

const fd = program(
  `-HIsigFap0u1q -detESc= --hidden --no-ignore --unrestricted --case-sensitive --ignore-case --glob --regex --fixed-strings
  --absolute-path --full-path --print0 --max-depth= --min-depth= --exact-depth= --type= --extension= --exclude= --size=
  --changed-within= --changed-before= --newer= --older= --max-results= --color= --strip-cwd-prefix`,
  (call, args) => {
    if (args.operands[0]?.many) call.readsUnnamed();
    const reach = args.has('-H -u --hidden --unrestricted') ? 'tree' : 'visible';
    call.touch('list', args.operands.length > 1 ? args.operands.slice(1) : '.', reach);
  },
);

export const finders: Programs = { ...each('find gfind', find), ...each('fd fdfind', fd) };
