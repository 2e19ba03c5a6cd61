import type { GitHistoryReader } from '../privacy/private-copies';

export interface ShellStatus {
  dialect: 'bash' | 'powershell';
  /** Set only once the sandbox has passed its self-test. */
  sandbox: 'bubblewrap' | 'sandbox-exec' | null;
  /** Why there is none. `detail` is in English: what the self-test saw. */
  problem?: { kind: 'unsupported' | 'not-installed' | 'switched-off' | 'failed'; detail?: string };
  /** Real absolute paths, with `/`. */
  vaultRoot: string;
  home: string;
}

/** Covers all that lies under `path`, which is relative to the vault or absolute. The deepest rule decides. */
export interface SandboxRule {
  path: string;
  /** `none` hides the contents; `secret` hides the name too, where that can be done. */
  access: 'write' | 'read' | 'none' | 'secret';
}

/** All that a command gets besides the system's programs and a temporary folder of its own. */
export interface Confinement {
  /** A folder outside the vault that is to be written is created if it is missing. */
  rules: SandboxRule[];
  /** Vault paths that must not be created. Linux cannot enforce this, since a mount needs an existing file. */
  reserved: string[];
  network: boolean;
}

export interface ShellRequest {
  command: string;
  timeoutMs: number;
  /** Null runs the command without a sandbox. Otherwise it runs in one or not at all. */
  confinement: Confinement | null;
}

export interface ShellResult {
  /** Standard output and error as they came, with the middle left out when there is too much. */
  output: string;
  exitCode: number | null;
  endedBy?: 'stop' | 'timeout' | 'flood';
  /** Some `secret` place could be seen by name. */
  namesShown: boolean;
}

/** A command that prints more than this is ended. */
export const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

export interface ShellSystem extends GitHistoryReader {
  /** Answers at once, unlike `status`. */
  dialect(): Promise<ShellStatus['dialect']>;
  /** The first call runs the sandbox's self-test. */
  status(): Promise<ShellStatus>;
  /** Which of git and Python are installed but fail in the sandbox. That is no reason to do without it. */
  failingPrograms(): Promise<string[]>;
  /** The names in a folder; none if it cannot be listed. */
  names(folder: string): Promise<string[]>;
  /** Whether a command would find something under this very spelling. */
  exists(path: string): Promise<boolean>;
  /** Runs in the vault's root, and resolves once the whole process tree has ended. */
  run(request: ShellRequest, onOutput: (text: string) => void, signal: AbortSignal): Promise<ShellResult>;
}
