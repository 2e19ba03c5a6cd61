/**
 * Reads a program's arguments by a list of the flags that it may be given; any other flag makes the command unknown.
 *
 *   -abc --all     take no value            -n= --lines=    take a value (`==` two)
 *   -i? --color?   may have one attached    -f=read -o=write -r=list    the value is a file
 *   -#             a number is a flag       ordered         flags end at the first operand
 *   words          `-name` is one flag      abbreviated     the list is complete, so a long flag may be cut short
 *   dash           `-` as a file to write is standard output
 *   harmless       no flag of this program writes, runs or connects to anything
 */
import { getOrSet } from '../../platform/collections';
import type { Call, Program } from './call';
import { ANY, GLOB, GLOB_ONE, isNumber, type Word } from './text';

interface Flag {
  values: 0 | 1 | 2 | 'attached';
  file?: 'read' | 'write' | 'list';
}

interface Grammar {
  flags: Map<string, Flag>;
  traits: Set<string>;
}

export class Arguments {
  readonly operands: Word[] = [];
  readonly given: [flag: string, value: Word | undefined][] = [];
  /** How many operands stood before `--`. */
  beforeDashes?: number;

  /** `names` are separated by spaces. */
  has(names: string): boolean {
    return this.given.some(([flag]) => names.split(' ').includes(flag));
  }

  values(names: string): Word[] {
    return this.given.flatMap(([flag, value]) => (value && names.split(' ').includes(flag) ? [value] : []));
  }

  /** The operands, less `-` for standard input. */
  files(from = 0): Word[] {
    return this.operands.slice(from).filter(({ text }) => text !== '-');
  }
}

function grammarOf(list: string): Grammar {
  const tokens = list.trim().split(/\s+/);
  const traits = new Set(tokens.filter((token) => !token.startsWith('-')));
  const flags = new Map<string, Flag>();
  for (const token of tokens.filter((other) => !traits.has(other))) {
    const [, name = '', mark = '', file] = /^([^=?]+)([=?]*)(.+)?$/.exec(token) ?? [];
    const flag = { values: mark === '?' ? 'attached' : mark.length, file } as Flag;
    const names =
      name.startsWith('--') || traits.has('words') ? [name] : [...name.slice(1)].map((letter) => `-${letter}`);
    for (const each of names) flags.set(each, flag);
  }
  return { flags, traits };
}

const grammars = new Map<string, Grammar>();

/** Whether the word could expand to a flag. Globs are checked later, against the disk. */
export function mayBeFlag(call: Call, word: Word): boolean {
  if (word.text.startsWith(GLOB) || word.text.startsWith(GLOB_ONE)) call.findings.leadingGlobs.push(call.pathOf(word));
  return word.text.startsWith(ANY) || Boolean(word.splits);
}

export function readArguments(call: Call, list: string, words = call.args): Arguments {
  const grammar = getOrSet(grammars, list, () => grammarOf(list));
  const { traits } = grammar;
  const result = new Arguments();
  const doubt = (why: string): void => (traits.has('harmless') ? call.readsUnnamed() : call.unknown(why));
  const rest = [...words];
  for (let word = rest.shift(); word; word = rest.shift()) {
    const isOver = result.beforeDashes !== undefined || (traits.has('ordered') && result.operands.length > 0);
    if (isOver && word.splits && !traits.has('ordered')) doubt('is given arguments that are computed');
    if (!isOver && mayBeFlag(call, word)) doubt('is given arguments that are computed');
    if (isOver || !/^-./s.test(word.text)) result.operands.push(word);
    else if (word.text === '--') result.beforeDashes = result.operands.length;
    else
      for (const [name, flag, attached] of flagsIn(word.text, grammar)) {
        if (!flag) doubt(`is given ${name}, which is not listed as safe`);
        const count = typeof flag?.values === 'number' ? flag.values : 0;
        const values = attached === undefined ? rest.splice(0, count) : [{ text: attached }];
        if (values.some((value) => value.many && !isNumber(value.text))) doubt(`is given a computed value for ${name}`);
        const value = values.at(-1);
        result.given.push([name, value]);
        if (value && flag?.file && flag.file !== 'write' && value.text !== '-') call.touch(flag.file, value);
        // Not every program takes a lone dash for its standard output.
        if (value && flag?.file === 'write' && !(value.text === '-' && traits.has('dash'))) call.overwrite(value);
      }
  }
  return result;
}

function flagsIn(
  text: string,
  { flags, traits }: Grammar,
): [name: string, flag: Flag | undefined, attached?: string][] {
  if (text.startsWith('--') || traits.has('words')) {
    const [given = '', attached] = text.split(/=(.*)/s);
    const longer = traits.has('abbreviated') ? [...flags.keys()].filter((name) => name.startsWith(given)) : [];
    const name = !flags.has(given) && longer.length === 1 ? (longer[0] ?? given) : given;
    return [[name, flags.get(name), attached]];
  }
  if (flags.has('-#') && isNumber(text)) return [['-#', flags.get('-#')]];
  const found: ReturnType<typeof flagsIn> = [];
  for (let at = 1; at < text.length; at++) {
    const name = `-${text.charAt(at)}`;
    const flag = flags.get(name);
    if (flag?.values) return [...found, [name, flag, text.slice(at + 1) || undefined]];
    found.push([name, flag]);
  }
  return found;
}

/** A table entry: the permitted flags, and what the program does with its operands. */
export const program =
  (flags: string, act: (call: Call, args: Arguments) => string | void = () => {}): Program =>
  (call) =>
    act(call, readArguments(call, `${flags} --help --version`));

/** The same entry under each of several names. */
export const each = <Entry>(names: string, entry: Entry): Record<string, Entry> =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, entry]),
  );

/** For programs whose operands have different roles, which a glob would shift. */
export function fixedOperands(call: Call, operands: Word[], most: number): Word[] {
  if (operands.length > most || operands.some(({ many }) => many))
    call.unknown('may be given more files than it only reads');
  return operands;
}
