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
  /** Paths in the vault that must not come into being. A command that makes one is ended. */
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
  endedBy?: 'stop' | 'timeout' | 'flood' | 'reserved';
  /** Some `secret` place could be seen by name. */
  namesShown: boolean;
  /** What the command created at reserved paths, and where that was moved to. */
  setAside: { path: string; to: string }[];
}

/** A command that prints more than this is ended. */
export const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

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
  /** Moves these out of the vault, into the application data folder. */
  setAside(paths: string[]): Promise<ShellResult['setAside']>;
  /** The names in a folder; none if it cannot be listed. */
  names(folder: string): Promise<string[]>;
  /** Whether a command would find something under this very spelling. */
  exists(path: string): Promise<boolean>;
  /** Runs in the vault's root, and resolves once the whole process tree has ended. */
  run(request: ShellRequest, onOutput: (text: string) => void, signal: AbortSignal): Promise<ShellResult>;
}
