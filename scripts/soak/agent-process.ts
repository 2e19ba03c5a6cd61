/** The process that the soak run kills: the shipped plugin in the preview host, driven by its parent. */
import '../../tests/support/dom';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expose } from 'comlink';
import type { Chat } from '../../src/chat/chats';
import type { TurnEnd } from '../../src/chat/view';
import type Consilience from '../../src/main';
import type { RunningServices } from '../../src/plugin/services';
import type { PluginFiles } from '../build';
import { App } from '../preview/obsidian/app';
import { openDevice } from '../preview/server/device';
import { openDisk } from '../preview/server/disk';
import { evaluatePlugin } from '../preview/shell/plugin-loader';
import { endpointOf } from './endpoint';

export interface Launch {
  vaultRoot: string;
  /** A JSON file of the built plugin. */
  pluginFile: string;
  baseUrl: string;
  apiKey: string;
  api?: string;
}

let services: RunningServices;
let chat: Chat;

async function undoSince(some: Chat, turnId: string | undefined): Promise<void> {
  const changeIds = turnId ? some.changesSince(turnId) : [];
  if (changeIds.length === 0) return;
  const plan = await services.checkpoints.planUndo(changeIds);
  const paths = (action: string): string[] =>
    plan.steps.filter((step) => step.action === action).map(({ path }) => path);
  // Nobody else edits here, so undo has to ask only about a command that was killed.
  const mayAsk = some.view().turns.some(({ changes }) => changes.some((c) => c.uncertain && changeIds.includes(c.id)));
  const blocked = [...paths('unavailable'), ...(mayAsk ? [] : paths('conflict'))];
  if (blocked.length > 0) throw new Error(`Undo is blocked at ${blocked.join(', ')}`);
  const result = await some.undo(plan, Object.fromEntries(paths('conflict').map((path) => [path, 'undo'])));
  if (result.kind !== 'done' || result.failed) throw new Error(`Undo failed: ${JSON.stringify(result)}`);
}

const agent = {
  /** Resolves once what a crash left has been repaired. */
  async start({ vaultRoot, pluginFile, ...connection }: Launch): Promise<void> {
    const device = openDevice(connection);
    const app = new App({
      vaultRoot,
      language: 'en',
      metadataDelayMs: 5,
      disk: openDisk(vaultRoot),
      device,
      stored: await device.load(),
      resourceUrl: (path) => path,
      loadPdfJs: () => Promise.reject(new Error('The soak run has no PDFs.')),
    });
    const files = JSON.parse(readFileSync(pluginFile, 'utf8')) as PluginFiles;
    await app.start(evaluatePlugin(files, createRequire(pluginFile)));
    services = await (app.plugins.plugins.consilience as unknown as Consilience).services();
    await services.recovered;
  },

  /** Shows the chat, or a new one when there is no such chat. Gives its id. */
  async show(id?: string): Promise<string> {
    if (chat) services.chats.release(chat);
    const isStored = (await services.chats.list()).some((summary) => summary.id === id);
    chat = id && isStored ? await services.chats.open(id) : services.chats.create();
    return chat.id;
  },

  /** Sends a message and allows every card, until the turn has ended. */
  send(text: string): Promise<TurnEnd | undefined> {
    chat.send({ text, attachments: [] });
    return new Promise((resolve) => {
      const unsubscribe = chat.subscribe(() => {
        const { question, running, turns } = chat.view();
        if (question) setTimeout(() => chat.answer(question.id, { choice: 'once' }));
        if (running) return;
        unsubscribe();
        resolve(turns.at(-1)?.end);
      });
    });
  },

  stop: async (): Promise<void> => void (await chat.stop()),

  /** Takes back the files' changes from this message on; without one, all of the chat's. */
  undo: (message?: string): Promise<void> =>
    undoSince(chat, chat.view().turns.find(({ draft }) => (message ?? draft.text) === draft.text)?.id),

  messages: (): string[] => chat.view().turns.map(({ draft }) => draft.text),
};

export type Agent = typeof agent;

process.on('disconnect', () => process.exit());
expose(agent, endpointOf(process));
