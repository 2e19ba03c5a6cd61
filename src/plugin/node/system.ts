import { createChatFiles } from '../../chat/node/chat-files';
import { createFiles } from '../../files/node/disk';
import { createIdentityDisk } from '../../identity/node/disk';
import { createMcpProcesses } from '../../mcp/node/processes';
import { redirects } from '../../mcp/node/redirects';
import { createHttp } from '../../network/node/http';
import { createPlantedDisk } from '../../planted/node/disk';
import { createScreen } from '../../screen/node/screen';
import { createMeaningDisk } from '../../search/meaning/node/disk';
import { createIndexCache, indexFolder } from '../../search/node/cache';
import { createShell } from '../../shell/node';
import { createCheckpointStore } from '../../undo/node';
import type { VaultLocation } from '../../vault/disk';
import { createWeb } from '../../web/node/web';
import type { System } from '../system';

export function createSystem(options: VaultLocation): Required<System> {
  const checkpoints = createCheckpointStore(options);
  const screen = createScreen();
  const shell = createShell(options.vaultRoot);
  const http = createHttp();
  const mcp = createMcpProcesses(options.vaultRoot);
  return {
    chats: createChatFiles(options.vaultRoot),
    checkpoints,
    cache: createIndexCache(options.vaultRoot),
    files: createFiles(options.vaultRoot, checkpoints.isCheckpointed),
    http,
    identity: createIdentityDisk(options.vaultRoot),
    mcp,
    meaning: createMeaningDisk(indexFolder(options.vaultRoot), http),
    planted: createPlantedDisk(options.vaultRoot),
    redirects,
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
