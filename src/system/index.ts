import type { System, SystemOptions } from '../core/system';
import { createChatFiles } from './chat-files';
import { createIndexCache } from './cache';
import { createCheckpointStore } from './checkpoints';
import { createFiles } from './files';
import { createHttp } from './http';
import { createIdentityDisk } from './identity';
import { createMcpProcesses } from './mcp';
import { createScreen } from './screen';
import { createShell } from './shell';
import { createWeb } from './web';

export function createSystem(options: SystemOptions): System {
  const checkpoints = createCheckpointStore(options);
  const screen = createScreen();
  const shell = createShell(options.vaultRoot);
  const http = createHttp();
  const mcp = createMcpProcesses(options.vaultRoot);
  return {
    chats: createChatFiles(options.vaultRoot),
    checkpoints,
    cache: createIndexCache(options.vaultRoot),
    files: createFiles(options.vaultRoot),
    http,
    identity: createIdentityDisk(options.vaultRoot),
    mcp,
    screen,
    shell,
    web: createWeb(),
    dispose: async () => {
      shell.dispose();
      http.dispose();
      mcp.dispose();
      await screen.dispose();
      await checkpoints.dispose();
    },
  };
}
