import { createScratchVault, sampleVault } from '../scratch-vault';
import { SCRIPTED_MODEL, startScriptedModel } from '../scripted-model';
import { type PreviewServer, type ServerOptions, startServer } from '../server/server';
import { tourScenes } from './scenes';
import { TOUR_TEXT } from './text';

/** A second preview on its own copy of the sample vault, so that the script leaves nothing in the first. */
export async function startTour(language: 'en' | 'ja', plugin: ServerOptions['plugin']): Promise<PreviewServer> {
  const text = TOUR_TEXT[language];
  const model = await startScriptedModel(text.title, tourScenes(language, text), text.otherwise);
  const scratch = createScratchVault({}, sampleVault);
  const connection = { baseUrl: model.url, model: SCRIPTED_MODEL };
  const server = await startServer({ ...connection, vaultRoot: scratch.root, language, plugin, tour: 'running' });
  return {
    url: server.url,
    async close() {
      await Promise.allSettled([server.close(), model.close()]);
      scratch.remove();
    },
  };
}
