import type { ChatFiles } from './chats';
import type { CheckpointStore } from './checkpoints';
import type { IndexCache } from './cache';
import type { Files } from './files';
import type { Http } from './http';
import type { IdentityDisk } from './identity';
import type { McpProcesses } from './mcp';
import type { ScreenSystem } from './screen';
import type { ShellSystem } from './shell';
import type { Web } from './web';

/**
 * Everything that needs Node, as groups of coarse asynchronous calls: one call is a whole scan or a whole process.
 *
 * The calls may cross a process boundary, so each argument is plain data (JSON values, `undefined`, `Uint8Array`),
 * an `AbortSignal`, or a callback that takes plain data and returns nothing. Results are plain data. A thrown error
 * keeps only its `name`, `message` and `code`.
 */
export interface System {
  chats: ChatFiles;
  checkpoints: CheckpointStore;
  cache: IndexCache;
  files: Files;
  http: Http;
  identity: IdentityDisk;
  mcp: McpProcesses;
  screen: ScreenSystem;
  shell: ShellSystem;
  web: Web;
  /** Ends every process and connection that this System started. */
  dispose(): Promise<void>;
}

export interface SystemOptions {
  /** Absolute path of the vault. */
  vaultRoot: string;
  /** Obsidian's configuration folder, relative to the vault. */
  configDir: string;
}
