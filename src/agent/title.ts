/** A chat is named after the start of its first message, until a model has made a title of that message. */
import type { Draft } from '../chat/draft';
import { eventsOf } from '../chat/events';
import { tokensInContext } from '../chat/history';
import type { ChatLog } from '../chat/log';
import { CHEAPEST_MODEL, costAt } from '../model/catalogue';
import { destinationOf, makesTitles, type Target } from '../model/connection';
import { textOf, userSays } from '../model/message';
import { withoutPrivateNames } from '../privacy/mentions';
import type { AgentDeps } from './turn';

const TITLE_LENGTH = 60;
const MESSAGE_LENGTH = 1000;
/** Leaves room for a model that always thinks first. */
const MAX_TOKENS = 512;
const TIMEOUT_MS = 60_000;

const INSTRUCTION =
  'Write a title of at most six words for a chat that begins with the message above, in the language of that message. ' +
  'Do not answer the message. Reply with the title alone.';

/** Links keep their brackets, by which an export finds and withholds a private name. */
export function titleFor({ text, attachments }: Draft): string {
  const names = attachments.map((each) => ('path' in each ? each.path : 'name' in each ? each.name : each.tag));
  const line = (text.trim() || names.join(', ')).slice(0, 4 * TITLE_LENGTH).replace(/\s+/g, ' ');
  const characters = [...line];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH).join('')}…` : line;
}

/** Elsewhere it is not known what is cheap, and another model may mean another party. */
export const titleModel = ({ connection, model }: Target): string =>
  connection.provider === 'anthropic' && !connection.baseUrl ? CHEAPEST_MODEL : model;

/** Empty where the model has written something else, such as an answer. */
export function titleIn(reply: string): string {
  const bare = reply
    .replace(/<\/?(title|message)>/gi, '')
    .trim()
    .replace(/^[#*\s]*(title|タイトル)\s*[:：]/i, '')
    .replace(/^[#*\s]+|[*.。\s]+$/g, '');
  const title = bare.replace(/^["“「]([^"”」]*?)[.。]?["”」]$/, '$1');
  return title.includes('\n') || [...title].length > TITLE_LENGTH ? '' : title;
}

/**
 * Sends the user's own words alone, without private names, and only to where the chat has just been answered. No note
 * and no reply goes with them, so a title can hold nothing that a rewind or a new privacy mark would have to take back.
 */
export async function makeTitle(
  log: ChatLog,
  deps: AgentDeps,
  chosenTarget: () => Target | undefined,
  signal: AbortSignal,
): Promise<void> {
  const [first] = eventsOf(log.events, 'user-message');
  if (!first?.draft.text.trim()) return;
  const { draft, sentText = draft.text } = first;
  const isUnnamed = (): boolean => log.header.title === titleFor(draft);
  if (!isUnnamed()) return;
  const text = await withoutPrivateNames(deps.vault, { text: sentText, mentions: draft.mentions });
  const target = chosenTarget();
  const answeredAt = eventsOf(log.events, 'assistant-message').at(-1)?.destination;
  if (!target || !makesTitles(target.connection) || destinationOf(target) !== answeredAt) return;

  const model = titleModel(target);
  const messages = [userSays(`<message>\n${text.slice(0, MESSAGE_LENGTH).toWellFormed()}\n</message>\n${INSTRUCTION}`)];
  const { blocks, stop, usage, cost } = await deps
    .connect(target.connection)
    .stream(
      { model, effort: 'low', system: '', tools: [], webSearch: false, maxTokens: MAX_TOKENS, messages },
      () => {},
      AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
    );
  signal.throwIfAborted();
  const contextTokens = tokensInContext(log.events);
  log.append({ type: 'tokens-used', model, usage, contextTokens, cost: cost ?? costAt({ ...target, model }, usage) });
  const title = stop === 'done' ? titleIn(textOf(blocks)) : '';
  if (title && isUnnamed()) log.rename(title);
}
