import type { Call } from '../call';
import { program } from '../flags';
import { DIGITS, isLiteral, NAME } from '../text';

/** Reads a sed script command by command, since `w` writes a file and `e` runs a program. */
class SedScript {
  private at = 0;

  constructor(
    private readonly call: Call,
    private readonly source: string,
  ) {}

  /** False when it runs a program, or could not be understood. */
  read(): boolean {
    while (this.take(/[\s;]*/y) !== null && this.at < this.source.length) {
      if (!this.address() || (this.take(/[ \t]*,[ \t]*/y) !== null && !this.address())) return false;
      if (!this.command(this.take(/[ \t!]*./sy)?.at(-1) ?? '')) return false;
    }
    return true;
  }

  private take(pattern: RegExp): string | null {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.source)?.[0] ?? null;
    this.at += text?.length ?? 0;
    return text;
  }

  private address(): boolean {
    const opening = this.take(/\/|\\./y);
    if (opening === null) return this.take(/\$|[+~]?[\d\ufdd3]*(~\d+)?/y) !== null;
    return this.delimited(opening.slice(-1), true) && this.take(/[IM]*/y) !== null;
  }

  private delimited(delimiter: string, isPattern: boolean): boolean {
    if (!/^[/|#@,!%;=_+~]$/.test(delimiter)) return false;
    while (this.at < this.source.length) {
      const bracket = isPattern ? this.take(/\[\^?\]?(\[:\w+:\]|\[(?![:.=])|[^[\]\n])*\]/y) : null;
      if (bracket !== null) continue;
      const next = this.take(/\\.|./sy);
      if (next === delimiter) return true;
      if (next === '\n' || (isPattern && next === '[')) return false;
    }
    return false;
  }

  private command(letter: string): boolean {
    if (/[{}=dDgGhHnNpPxzF]/.test(letter)) return true;
    if (/[lqQ]/.test(letter)) return this.take(/[ \t]*\d*/y) !== null;
    if (letter === '#') return this.take(/.*/y) !== null;
    // Versions of sed disagree on where a label ends, so it must end where they all do.
    if (/[:btT]/.test(letter)) return this.take(/[ \t]*\w*[ \t]*(?=[;\n}]|$)/y) !== null;
    if (/[aic]/.test(letter)) return this.take(/(\\.|[^\n\\])*\\?/sy) !== null;
    if (/[rRwW]/.test(letter)) return this.file(/r/i.test(letter) ? 'read' : 'write');
    if (letter !== 's' && letter !== 'y') return false;
    const delimiter = this.take(/./y) ?? '';
    if (!this.delimited(delimiter, letter === 's') || !this.delimited(delimiter, false)) return false;
    this.take(/[gpiImM\d \t]*/y);
    return this.take(/w/y) === null ? this.take(/(?=[;\n}#]|$)/y) !== null : this.file('write');
  }

  private file(mode: 'read' | 'write'): boolean {
    this.call.touch(mode, this.take(/[^\n]*/y)?.replace(/^[ \t]+/, '') ?? '');
    return true;
  }
}

export const sed = program(
  `abbreviated -nErsuz -i? -el= --quiet --silent --regexp-extended --separate --unbuffered --null-data --zero-terminated --in-place?
  --expression= --line-length= --posix --debug --sandbox --follow-symlinks --binary --file=`,
  (call, args) => {
    const inPlace = args.has('-i --in-place');
    // On macOS the empty word after -i is its suffix.
    const operands = inPlace && args.operands[0]?.text === '' ? args.operands.slice(1) : args.operands;
    const given = args.values('-e --expression');
    const scripts = given.length > 0 ? given : operands.slice(0, 1);
    const files = operands.slice(given.length > 0 ? 0 : 1).filter(({ text }) => inPlace || text !== '-');
    const source = scripts.map(({ text }) => text).join('\n');
    const isKnown = isLiteral(source.replaceAll(DIGITS, '').replaceAll(NAME, '')) && !args.has('--file');
    // A text command at the end of one -e does not always run on into the next.
    const pieces =
      source.includes('\\\n') && scripts.length > 1 ? [source, ...scripts.slice(1).map(({ text }) => text)] : [source];
    if (!isKnown || !pieces.every((piece) => new SedScript(call, piece).read()))
      call.unknown('has a script that may run a program');
    call.touch('read', files);
    if (!inPlace) return;
    call.touch('write', files);
    for (const { text: suffix } of args.values('-i --in-place')) {
      if (!/^[\w.~-]*$/.test(suffix)) call.unknown('puts its backups in a computed place');
      else
        call.touch(
          'write',
          files.map((file) => ({ ...file, text: file.text + suffix })),
        );
    }
  },
);
