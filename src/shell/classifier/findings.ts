import type { CommandLabel } from '../../permissions/effects';

export interface ShellEnvironment {
  /** Absolute paths. Commands start in the workspace. */
  workspace: string;
  home: string;
}

export interface Access {
  /** `list` sees names and sizes but no contents; `enter` is `cd`. */
  mode: 'enter' | 'list' | 'read' | 'write' | 'delete';
  /** Absolute, and possibly only partly known: see `text.ts`. */
  path: string;
  /** How far into a folder it goes. `visible` is the whole tree less its dot names. */
  reach: 'itself' | 'children' | 'visible' | 'tree';
  /** If `path` is a folder, what is written is this name in it. */
  child?: string;
}

/** A write that discards what was there. */
export interface Replacement {
  /** Like `Access.path`. */
  path: string;
  /** What is copied or moved there. */
  source?: string;
  /** If `path` is a folder, the source goes into it under its own name. */
  intoFolder?: boolean;
}

export interface NetworkAccess {
  /** Null when the address is computed, or is not that of a web page. */
  url: string | null;
  host: string | null;
  /** More goes out than the address: a body, a header, a file. */
  sends: boolean;
}

/** One simple command, or one redirection. */
export interface Part {
  name: string;
  labels: Set<CommandLabel>;
}

/** All that reading a command has shown. */
export class Findings {
  readonly parts: Part[] = [];
  readonly accesses: Access[] = [];
  readonly replaced: Replacement[] = [];
  readonly contacts: NetworkAccess[] = [];
  /** Globs that would give a program a flag, if a name that matches starts with a dash. */
  readonly leadingGlobs: string[] = [];
  /** The globs that stand in its text, as absolute paths. */
  readonly globs: string[] = [];
  /** The arguments of programs whose effects are unknown, read as absolute paths. */
  readonly operands: string[] = [];
  /** Text in the command that could end up in a file. */
  readonly texts: string[] = [];
  /** Why its effects cannot be established, for the model. */
  readonly unknownReasons = new Set<string>();
  /** Every file that it reads is among `accesses`. */
  established = true;
  /** It does harm that no checkpoint can take back. */
  irreversible = false;
  usesGit = false;
  /** It prints file contents from git history: of these paths, or of `ANY`. */
  readonly history: string[] = [];
  /** It copies or records these paths whole, as they appear to it; `ANY` is the whole workspace. */
  readonly copied: string[] = [];

  part(name: string): Part {
    const part = { name, labels: new Set<CommandLabel>() };
    this.parts.push(part);
    return part;
  }

  unknown(why: string, part = this.part('')): void {
    part.labels.add('unknown');
    this.unknownReasons.add(why);
    this.established = false;
  }
}
