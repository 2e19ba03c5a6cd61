/**
 * The whole agent without its pane: real services on a real folder, talking to the fake API.
 *
 *   const agent = await openAgent({ 'a.md': 'one' });
 *   agent.api.reply(toolUse('edit', { ... }));
 *   agent.api.reply('Done.');
 *   const turn = await agent.run('Change it', { choice: 'once' });   // answers cards in order; one more fails the test
 */
import { openApp, type AppOptions } from './obsidian-app';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Plugin } from 'obsidian';
import type { Chat } from '../../src/chat/chats';
import type { Draft } from '../../src/chat/draft';
import { callsOf } from '../../src/chat/items';
import type { ChatView, TurnView } from '../../src/chat/view';
import type { Answer, Question } from '../../src/permissions/approval';
import type { CardFile, Review } from '../../src/permissions/review';
import { startServices, type RunningServices } from '../../src/plugin/services';
import { startFakeApi, type FakeApi, type FakeApiOptions } from './fake-api';

const cleanups: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

export const once: Answer = { choice: 'once' };
export const always: Answer = { choice: 'always' };
export const deny: Answer = { choice: 'deny' };

export const callsIn = (turn: TurnView) => turn.items.flatMap(callsOf);
export const textIn = (turn: TurnView) =>
  turn.items.flatMap((item) => (item.kind === 'text' ? item.text : [])).join('\n');
export const noticesIn = (turn: TurnView) => turn.items.flatMap((item) => (item.kind === 'notice' ? item.notice : []));

export function until(chat: Chat, holds: (view: ChatView) => unknown): Promise<ChatView> {
  return new Promise((resolve) => {
    const check = () => holds(chat.view()) && (stop(), resolve(chat.view()));
    const stop = chat.subscribe(check);
    check();
  });
}

/** Makes choices on the card first, and answers once it shows their result. */
export const after =
  (choose: (review: Review, files: CardFile[]) => unknown, answer = once) =>
  async ({ review, card }: Question) => {
    await choose(review!, card.kind === 'files' ? card.files : []);
    await review!.settled();
    return answer;
  };

export const without = (paths: string[], answer = once) =>
  after((review, files) => {
    const ids = files.filter(({ path }) => paths.includes(path)).map(({ id }) => id);
    review.includeFiles(ids, false);
  }, answer);

type Answering = Answer | ReturnType<typeof after>;

/** Answers each card in turn until the chat is idle, and returns the cards with the last turn. */
export async function finish(chat: Chat, ...answers: Answering[]) {
  const cards: Question[] = [];
  for (;;) {
    const { question, turns } = await until(
      chat,
      (view) => !view.running || (view.question && !cards.some(({ id }) => id === view.question!.id)),
    );
    if (!question) return { ...turns.at(-1)!, cards };
    const next = answers.shift();
    if (!next) throw new Error(`An unexpected card: ${JSON.stringify({ ...question, review: undefined })}`);
    const answer = typeof next === 'function' ? await next(question) : next;
    cards.push(chat.view().question ?? question);
    chat.answer(question.id, answer);
  }
}

class Headless extends Plugin {}

export async function openAgent(files: AppOptions['files'] = {}, options: AppOptions & { fake?: FakeApiOptions } = {}) {
  const api: FakeApi = await startFakeApi(options.fake);
  cleanups.push(() => api.close());
  let opened = await openApp({ files, apiKey: api.key ?? undefined, baseUrl: api.url, plugin: Headless, ...options });
  let services: RunningServices = await startServices(opened.plugin);
  cleanups.push(() => services.dispose());
  const { root } = opened;

  const agent = {
    api,
    root,
    get services() {
      return services;
    },
    get app() {
      return opened.app;
    },
    indexed: () => opened.indexed(),
    chat: services.chats.create(),
    send(message: string | Draft) {
      agent.chat.send(typeof message === 'string' ? { text: message, attachments: [] } : message);
    },
    run(message: string | Draft, ...answers: Answering[]) {
      agent.send(message);
      return finish(agent.chat, ...answers);
    },
    /** `meanwhile` runs while nothing is loaded. The chat is opened again from its file. */
    async restart(meanwhile?: () => unknown) {
      await services.dispose();
      await meanwhile?.();
      opened = await opened.restart();
      services = await startServices(opened.plugin);
      agent.chat = await services.chats.open(agent.chat.id);
    },
    logFile: () => join(root, '.consilience/chats', `${agent.chat.id}.jsonl`),
    text: (path: string) => readFileSync(join(root, path), 'utf8'),
    exists: (path: string) => existsSync(join(root, path)),
    /** All that the model was ever sent. */
    sent: () => JSON.stringify(api.requests.map(({ body }) => body.messages)),
  };
  return agent;
}
