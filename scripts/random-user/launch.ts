/** Starts the shipped plugin in the preview host. The window and all compiled code are shared between starts. */
import { resolveObjectURL } from 'node:buffer';
import { compileFunction } from 'node:vm';
import type { PluginFiles } from '../build';
import type { Device } from '../preview/backend';
import { App } from '../preview/obsidian/app';
import { openDisk } from '../preview/server/disk';
import { evaluatePlugin } from '../preview/shell/plugin-loader';
import { childProcessesOf } from './commands';
import type { Lifetime } from './lifetime';
import { beginWork } from './time';

type Script = (...args: unknown[]) => void;

interface Place {
  root: string;
  device: Device;
  language: 'en' | 'ja';
}

const compiled = new Map<string, Script>();

function run(source: string, scope: Record<string, unknown>): void {
  if (!compiled.has(source)) compiled.set(source, compileFunction(source, Object.keys(scope)) as Script);
  compiled.get(source)?.(...Object.values(scope));
}

/** Workers share the thread, since starting one costs more than a whole sequence. */
function messagingOf(lifetime: Lifetime): Record<string, unknown> {
  class Channel extends MessageChannel {
    constructor() {
      super();
      lifetime.onEnd(() => this.port1.close());
    }
  }
  function Worker(url: string): object {
    const { port1, port2 } = new Channel();
    const inside = {
      postMessage: port2.postMessage.bind(port2),
      addEventListener: port2.addEventListener.bind(port2),
      removeEventListener: port2.removeEventListener.bind(port2),
    };
    const self = Object.assign(Object.create(globalThis) as object, inside);
    const scope = { ...inside, self, globalThis: self, MessageChannel: Channel };
    void resolveObjectURL(url)
      ?.text()
      .then((source) => run(source, scope))
      .finally(beginWork());
    lifetime.onEnd(() => URL.revokeObjectURL(url));
    return Object.assign(port1, { terminate: () => port1.close() });
  }
  return { MessageChannel: Channel, Worker };
}

function clearWindowAtEnd(lifetime: Lifetime): void {
  for (const target of [window, document] as EventTarget[]) {
    const prototype = Object.getPrototypeOf(target) as EventTarget;
    target.addEventListener = (...args) => {
      prototype.addEventListener.apply(target, args);
      lifetime.onEnd(() => target.removeEventListener(...args));
    };
  }
  // The dead app may still draw, into a body that nobody sees.
  document.body = document.createElement('body');
  document.head.replaceChildren();
}

export async function launch(plugin: PluginFiles, lifetime: Lifetime, { root, device, language }: Place): Promise<App> {
  clearWindowAtEnd(lifetime);
  const app = new App({
    vaultRoot: root,
    language,
    metadataDelayMs: 5,
    disk: lifetime.disk(openDisk(root), root),
    device: { ...device, save: async (...args) => (lifetime.over ? undefined : device.save(...args)) },
    stored: await device.load(),
    resourceUrl: (path) => path,
    loadPdfJs: () => Promise.reject(new Error('There are no PDFs here.')),
  });
  const main: Script = (require, module, exports) =>
    run(plugin['main.js'], { require, module, exports, ...messagingOf(lifetime) });
  const own: Record<string, unknown> = { main, 'node:child_process': childProcessesOf(lifetime) };
  const files = { ...plugin, 'main.js': 'require("main")(require, module, exports)', 'styles.css': '' };
  await app.start(evaluatePlugin(files, (id) => own[id] ?? lifetime.require(id)));
  await app.commands.run('consilience:open-chat');
  return app;
}
