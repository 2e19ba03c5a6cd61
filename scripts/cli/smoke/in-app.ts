/** The steps of one whole turn. It is bundled and evaluated inside the running app. */
import type { App, TFile } from 'obsidian';
import type Consilience from '../../../src/main';
import type { ChatLeafView } from '../../../src/ui/pane/chat-view';
import { CHAT_VIEW } from '../../../src/ui/pane/view-type';
import { EDITED, FOLDER, MESSAGE, NOTE, PASSAGE, RENAMED, TEXT, TYPED } from './notes';

declare const app: App & { plugins: { plugins: { consilience: Consilience } } };

export interface Given {
  url: string;
  model: string;
}

const PATIENCE_MS = 20_000;
/** Where the id of the check's chat outlasts the restart. */
const CHAT_KEY = 'consilience-smoke-chat';

const services = (): ReturnType<Consilience['services']> => app.plugins.plugins.consilience.services();
const view = (): ChatLeafView => app.workspace.getLeavesOfType(CHAT_VIEW)[0]?.view as ChatLeafView;
const inPane = (selector: string): HTMLElement | null => view().containerEl.querySelector(selector);

/** Throws the claim unless it comes to hold. */
async function soon<Value>(claim: string, check: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS;) {
    const value = await Promise.resolve()
      .then(check)
      .catch(() => null);
    if (value) return value;
    await new Promise((resolve) => window.setTimeout(resolve, 50));
  }
  throw new Error(`Not so: ${claim}.`);
}

const isSavedAs = (path: string, text: string) => async (): Promise<boolean> =>
  (await app.vault.adapter.read(path)) === text;

async function turn({ url, model }: Given): Promise<void> {
  const { settings, search } = await services();
  await app.vault.createFolder(FOLDER);
  const file: TFile = await app.vault.create(NOTE, TEXT);
  await soon('A new note is indexed', async () =>
    JSON.stringify(await search.find('quillwort', new AbortController().signal)).includes(NOTE),
  );
  const { id } = settings.connections.add('other');
  settings.connections.update(id, { api: 'messages', baseUrl: url, model });
  const pane = await view().ready();
  pane.newChat();
  app.saveLocalStorage(CHAT_KEY, pane.chat.id);
  pane.chat.choose({ connection: id });
  pane.chat.setMode('ask');
  pane.send({ text: MESSAGE, attachments: [] }, []);

  const allow = (): HTMLElement | null => inPane('.csl-card .mod-cta');
  await soon('The turn searches, and comes to a card', allow);
  (await soon('The reply shows a citation', () => inPane('.csl-reply .is-citation'))).click();
  const editor = await soon('The citation opens its note in an editor', () => {
    const active = app.workspace.activeEditor;
    return active?.file === file ? active.editor : null;
  });
  await soon('The cited passage is highlighted', () =>
    [...document.querySelectorAll('.is-flashing')].some(({ textContent }) => textContent.includes(PASSAGE)),
  );

  editor.replaceRange(TYPED, editor.offsetToPos(TEXT.length));
  await soon('The card can be allowed', () => (allow()?.click(), !pane.chat.view().question));
  await soon('The edit and the typing are both saved', isSavedAs(NOTE, TEXT.replace(PASSAGE, EDITED) + TYPED));
  await soon('The turn ends', () => pane.chat.view().turns[0]?.end?.kind === 'done');
  await app.fileManager.renameFile(file, RENAMED);
  await pane.chat.saved();
}

async function undo(): Promise<void> {
  await (await view().ready()).openChat(app.loadLocalStorage(CHAT_KEY) as string);
  (await soon('The change card outlasts a restart', () => inPane('.csl-changes-head > button:last-child'))).click();
  await soon('Undo follows the rename and keeps the typing', isSavedAs(RENAMED, TEXT + TYPED));
}

async function cleanUp({ model }: Given): Promise<void> {
  const { settings, chats } = await services();
  const chatId = app.loadLocalStorage(CHAT_KEY) as string | null;
  if (chatId) await chats.delete(chatId);
  app.saveLocalStorage(CHAT_KEY, null);
  for (const each of settings.connections.list()) if (each.model === model) settings.connections.remove(each.id);
  const folder = app.vault.getFolderByPath(FOLDER);
  if (folder) await app.fileManager.trashFile(folder);
}

const PARTS = { turn, undo, cleanUp };

export type Part = keyof typeof PARTS;

/** The command line may not wait for a promise, so it polls `outcome`. */
const check = {
  outcome: '',
  start(part: Part, given: Given): void {
    PARTS[part](given).then(
      () => (check.outcome = 'ended: '),
      (error: Error) => (check.outcome = `ended: ${error.message}`),
    );
  },
};

Object.assign(window, { consilienceSmoke: check });
