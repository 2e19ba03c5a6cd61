/** An MCP server that runs on this device and speaks over its standard input and output. */
export interface McpProgram {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Relative to the vault, or absolute. Without it, an empty folder: `npx` and `python -m` run what lies in theirs. */
  cwd?: string;
}

export interface McpLaunch extends McpProgram {
  id: string;
  /** Paths in the vault. With any, it runs in the sandbox where there is one, and can reach all but these. */
  hidden: string[];
}

export interface McpExit {
  /** Why it could not start, or the end of its error output. It may hold secrets, so it is not for the model. */
  detail: string;
  sandboxed: boolean;
}

/** A server that sends a longer message is ended. */
export const MAX_MCP_MESSAGE = 32 * 2 ** 20;

export interface McpProcesses {
  /** Whether `hidden` can be honoured. The first call runs the sandbox's self-test. */
  hasSandbox(): Promise<boolean>;
  /** Calls `onStart` once it can be sent to, and resolves when the whole process tree has ended. Abort ends it. */
  run(launch: McpLaunch, onStart: () => void, onLine: (line: string) => void, signal: AbortSignal): Promise<McpExit>;
  send(id: string, line: string): Promise<void>;
}
