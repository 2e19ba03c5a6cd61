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
  /** Paths in the vault that must not come into being. Linux cannot refuse that, as a mount needs a file to stand on. */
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

/** Paths are relative to the folder that was asked about. */
export interface GitHistory {
  /** All that any commit or the index holds. */
  paths: string[];
  staged: string[];
  /** Those of which some version bears the private mark. */
  marked: string[];
  /** The newest first. */
  renames: [from: string, to: string][];
}

export interface PlantedDisk {
  /** A version for each file at or under these paths. A link to a folder counts as a file. */
  versions(paths: string[]): Promise<Record<string, string>>;
  /** What `savePlanted` last stored for this vault on this device. */
  loadPlanted(): Promise<string | null>;
  savePlanted(text: string): Promise<void>;
}

export interface ShellSystem extends PlantedDisk {
  /** Answers at once, unlike `status`. */
  dialect(): Promise<ShellStatus['dialect']>;
  /** The first call runs the sandbox's self-test. */
  status(): Promise<ShellStatus>;
  /** Those of the vault, without looking inside them. Not for the model. */
  dotNamesAndLinks(): Promise<string[]>;
  /** Of the repository that a folder lies in; empty if there is none. Null when it could not be read in time. */
  gitHistory(folder: string): Promise<GitHistory | null>;
  /** For each path, what tells the file there from one that takes its place. */
  identify(paths: string[]): Promise<string[]>;
  /** The names in a folder; none if it cannot be listed. */
  names(folder: string): Promise<string[]>;
  /** Whether a command would find something under this very spelling. */
  exists(path: string): Promise<boolean>;
  /** Runs in the vault's root, and resolves once the whole process tree has ended. */
  run(request: ShellRequest, onOutput: (text: string) => void, signal: AbortSignal): Promise<ShellResult>;
}
