import type { CommandLabel } from '../../permissions/effects';
import { PIPE_PATH } from './expand';
import type { Access, Findings, Part } from './findings';
import type { Scope } from './scope';
import { ANY, BELOW, displayed, hasGlob, isLiteral, joinPath, normalized, type Word } from './text';

/** What a program's entry may ask of the shell around it. */
export interface Shell {
  findings: Findings;
  workspace: string;
  /** Both return the form of the lines printed. */
  run(words: Word[], scope: Scope, input: string): string;
  script(source: string, scope: Scope, input: string): string;
  /** `break` and `continue`. */
  leaveLoop(scope: Scope): void;
}

/** Declares a program's effects on `call`. May return the form of the lines that it prints. */
export type Program = (call: Call) => string | void;
export type Programs = Record<string, Program>;

const SINKS = ['/dev/null', '/dev/stdout', '/dev/stderr', '/dev/fd/1', '/dev/fd/2', PIPE_PATH];
const SOURCES = [...SINKS, '/dev/stdin', '/dev/zero', '/dev/random', '/dev/urandom'];

/** One program being run, or one redirection, and the means to say what it does. */
export class Call {
  readonly findings: Findings;
  private readonly part: Part;

  constructor(
    readonly shell: Shell,
    readonly name: string,
    readonly args: Word[],
    readonly scope: Scope,
    /** The form of the lines on its standard input. */
    readonly input: string,
  ) {
    this.findings = shell.findings;
    this.part = this.findings.part(name);
  }

  /** Narrows what a grant for the turn covers. */
  subcommand(name: string): void {
    this.part.name += ` ${name}`;
  }

  label(label: CommandLabel): void {
    this.part.labels.add(label);
  }

  unknown(why: string): void {
    this.findings.unknown(`${displayed(this.name)} ${displayed(why)}`, this.part);
    for (const word of this.args)
      this.findings.operands.push(this.pathOf({ ...word, text: word.text.replace(/^--[\w-]+=/, '') }));
  }

  /** It changes nothing, but may read files that are not named. */
  readsUnnamed(): void {
    this.findings.established = false;
  }

  /** Harm that no checkpoint can take back. */
  destroys(): void {
    this.label('destructive');
    this.findings.irreversible = true;
  }

  /** Runs another program, which cannot change this shell's variables. */
  run(words: Word[], scope = this.scope.copy()): string {
    return words.length > 0 ? this.shell.run(words, scope, this.input) : ANY;
  }

  contact(address?: Word, sends = true): void {
    const url = address && isLiteral(address.text) && URL.canParse(address.text) ? new URL(address.text) : null;
    const isWeb = url !== null && /^https?:$/.test(url.protocol);
    this.label('network');
    this.findings.contacts.push({ url: isWeb && address ? address.text : null, host: url?.hostname || null, sends });
  }

  touch(
    mode: Access['mode'],
    targets: Word | Word[] | string,
    reach: Access['reach'] = 'itself',
    child?: string,
  ): void {
    for (const target of typeof targets === 'string' ? [{ text: targets }] : [targets].flat()) {
      if (mode === 'write' || mode === 'delete') this.change({ mode, path: this.pathOf(target), reach, child });
      else this.look({ mode, path: this.pathOf(target), reach });
    }
  }

  /** Writes files from their start. */
  overwrite(targets: Word | Word[] | string): void {
    this.touch('write', targets);
    for (const target of typeof targets === 'string' ? [{ text: targets }] : [targets].flat()) this.replaces(target);
  }

  /** Says of a write that has been declared that it discards what was there. */
  replaces(target: Word, from?: { source: Word; intoFolder: boolean }): void {
    const path = this.pathOf(target);
    if (path === ANY || SINKS.includes(path)) return;
    this.findings.replaced.push({ path, ...(from && { ...from, source: this.pathOf(from.source) }) });
  }

  /** Reads folders to make a copy, which would be incomplete if any of it were hidden. */
  copies(sources: Word[]): void {
    this.touch('read', sources, 'tree');
    this.findings.copied.push(...sources.map((source) => this.pathOf(source)).filter((path) => isLiteral(path)));
  }

  /** Absolute, or `ANY` when it could be anywhere. */
  pathOf({ text, splits }: Word): string {
    const path = joinPath(this.scope.cwd, text);
    // What follows a found path could climb out of the folder that was searched.
    const climbs = path.includes(BELOW) && /\/\.\.(\/|$)/.test(path.slice(path.indexOf(BELOW)));
    if (path.includes(ANY) || climbs) return ANY;
    if (!splits) return path;
    this.readsUnnamed();
    return hasGlob(text) || text.includes(BELOW) ? path : ANY;
  }

  private look(access: Access): void {
    if (access.path === ANY) this.readsUnnamed();
    else if (!SOURCES.includes(access.path)) this.findings.accesses.push(access);
  }

  private change(access: Access): void {
    if (access.mode === 'delete') this.label('destructive');
    if (access.path === ANY) return this.unknown('changes a path that is computed');
    if (access.mode === 'write' && SINKS.includes(access.path)) return;
    const path = normalized(access.path);
    if (/^\/(dev|proc|sys)\//.test(path) && !path.startsWith('/dev/shm/')) this.destroys();
    this.label(`${path}/`.startsWith(`${this.shell.workspace}/`) ? 'writes-workspace' : 'writes-outside');
    this.findings.accesses.push(access);
  }
}
