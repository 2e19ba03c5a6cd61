import type { Backend } from '../backend';
import { App } from '../obsidian/app';
import { Notice } from '../obsidian/notice';
import { connect } from '../rpc';
import { evaluatePlugin } from '../shell/plugin-loader';
import { buildShell } from '../shell/shell';
import { showTour } from '../tour/panel';
import { openSocket, serverUrl } from './address';

const PDFJS = '/lib/pdfjs/build/';

async function loadPdfJs(): Promise<unknown> {
  const address = `${PDFJS}pdf.min.mjs`;
  const pdfjs = (await import(address)) as typeof import('pdfjs-dist');
  pdfjs.GlobalWorkerOptions.workerSrc = `${PDFJS}pdf.worker.min.mjs`;
  return pdfjs;
}

async function main(): Promise<void> {
  const socket = openSocket('/backend');
  const backend = connect<Backend>(socket);
  const [launch, stored] = await Promise.all([backend.launch(), backend.device.load()]);
  const app = new App({
    ...launch,
    disk: backend.disk,
    device: backend.device,
    stored,
    loadPdfJs,
    resourceUrl: (path) => serverUrl(`/file/${encodeURIComponent(path)}`),
  });
  Object.assign(window, { app });
  socket.addEventListener('close', () => new Notice('The preview server has stopped.', 0));
  buildShell(app);
  await app.start(launch.plugin && evaluatePlugin(launch.plugin));
  await app.commands.run('consilience:open-chat');
  showTour(app, launch, backend);
}

main().then(
  () => (document.body.dataset.state = 'ready'),
  (error: unknown) => {
    document.body.dataset.state = 'failed';
    document.body.textContent = `The preview could not start. ${String(error)}`;
    reportError(error);
  },
);
