import type { ChatFiles } from '../chat/chat-files';
import type { IdentityDisk } from '../identity/disk';
import type { McpProcesses } from '../mcp/processes';
import type { Redirects } from '../mcp/redirects';
import type { Http } from '../network/http';
import { type PlantedDisk } from '../planted/planted';
import type { ScreenSystem } from '../screen/screen';
import type { IndexCache } from '../search/cache';
import type { MeaningDisk } from '../search/meaning/meaning';
import type { ShellSystem } from '../shell/shell';
import type { CheckpointStore } from '../undo/store';
import type { Files } from '../vault/disk';
import type { Web } from '../web/web';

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
  meaning: MeaningDisk;
  planted: PlantedDisk;
  redirects: Redirects;
  web: Web;
  /** These three start programs. A device without one lacks its tools, and nothing else. */
  mcp?: McpProcesses;
  screen?: ScreenSystem;
  shell?: ShellSystem;
  /** Ends every process and connection that this System started. */
  dispose(): Promise<void>;
}
