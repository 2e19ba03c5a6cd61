import { ANY, DIGITS, isNumber } from './text';

/** Setting one of these changes what the shell or a program does, or does not set what it appears to. */
const SPECIAL = new RegExp(
  `^(${[
    '_|PATH|IFS|HOME|PWD|OLDPWD|CDPATH|ENV|SHELL\\w*|BASH\\w*|PS\\d|PROMPT\\w*|GLOB\\w*|EXECIGNORE|POSIXLY_CORRECT',
    'OPT\\w+|S?RANDOM|SECONDS|LINENO|HIST\\w+|EPOCH\\w+|E?UID|PPID|GROUPS|FUNC\\w+|DIRSTACK|PIPESTATUS|COMP\\w+',
    'TMPDIR|TEXTDOMAIN\\w*|MAIL\\w*|(LD|DYLD|GIT|XDG|SSL|NODE)_\\w+|\\w*PAGER|\\w+_(PROXY|proxy|CA_BUNDLE)|histchars',
    'LANG|LANGUAGE|LC_\\w+',
  ].join('|')})$`,
);

export const isPlainVariable = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && !SPECIAL.test(name);

/** Whether a program may be given this variable without it changing the program's effects. */
export const isHarmlessSetting = (name: string, value: string): boolean =>
  (/^(LANG|LANGUAGE|LC_[A-Z]+)$/.test(name) && /^(C|POSIX|[a-z]{2,3}(_[A-Z]{2})?)?(\.(utf|UTF)-?8)?$/.test(value)) ||
  (/^(TZ|NO_COLOR|CLICOLOR|COLUMNS|LINES|TERM|GIT_OPTIONAL_LOCKS)$/.test(name) && /^(\w[\w/+:-]*)?$/.test(value)) ||
  (/^(GIT_)?PAGER$/.test(name) && (value === 'cat' || value === ''));

/** Variables are copied at every branch, so only this many are tracked. The rest count as unknown. */
const MAX_VARIABLES = 100;

/** What is known of a shell's variables at one point. The working directory is `PWD`. */
export class Scope {
  constructor(private values: Map<string, string>) {}

  get cwd(): string {
    return this.get('PWD');
  }

  get(name: string): string {
    return this.values.get(name) ?? (/^([?#$]|RANDOM|SECONDS|LINENO)$/.test(name) ? DIGITS : ANY);
  }

  set(name: string, value: string): void {
    if (this.values.size < MAX_VARIABLES || this.values.has(name)) this.values.set(name, value);
  }

  copy(): Scope {
    return new Scope(new Map(this.values));
  }

  /** Joins two branches: keeps only the values that `other` shares. Returns whether any was widened. */
  merge(other: Scope): boolean {
    let lost = false;
    for (const [name, value] of this.values) {
      const theirs = other.get(name);
      const common = theirs === value ? value : isNumber(theirs) && isNumber(value) ? DIGITS : ANY;
      lost ||= common !== value;
      this.values.set(name, common);
    }
    return lost;
  }
}
