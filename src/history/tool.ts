import * as z from 'zod/mini';
import type { ChatFiles } from '../chat/chat-files';
import { parseLog } from '../chat/log-format';
import { getOrSet } from '../platform/collections';
import { fold } from '../text/fold';
import { defineTool, described, optionalText } from '../tools/define';
import { type CallContext, textOutput, type Tool, type ToolOutput } from '../tools/tool';
import { isSealed } from '../vault/place';
import { wrapUntrusted } from '../web/untrusted-text';
import {
  byTurn,
  type ChangeHistory,
  changesTo,
  type HistoryDeps,
  loadHistory,
  type PastChange,
  pathNow,
} from './changes';
import { Disclosure, type Exchange } from './disclosure';
import { changeLine, exchangeText, excerpt, shortId, turnHeading } from './report';

const MAX_LINES = 120;
const MAX_FILES_PER_TURN = 30;
const MAX_MATCHES = 8;
const MAX_CHAT_LENGTH = 16_000;

const day = (description: string): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  z.optional(described(z.string().check(z.regex(/^\d{4}-\d\d-\d\d$/, 'Write it as YYYY-MM-DD.')), description));

const input = z.object({
  path: optionalText('Only the changes to this file or folder, under any earlier name too.'),
  query: optionalText('Finds the turns of earlier chats that hold all of these words.'),
  chat: optionalText("A chat's id from a result, to read that chat."),
  since: day('The first day, as YYYY-MM-DD.'),
  until: day('The last day.'),
});

type Deps = HistoryDeps & { system: { chats: Pick<ChatFiles, 'read'> } };

interface Lookup {
  deps: Deps;
  context: CallContext;
  history: ChangeHistory;
  disclosure: Disclosure;
  isInPeriod: (item: { at: number }) => boolean;
  exchangesOf(chatId: string): Promise<Exchange[]>;
}

export const historyTool = (deps: Deps): Tool =>
  defineTool({
    name: 'history',
    onDemand: 'Lists your file changes in all chats, or searches earlier chats by query.',
    description:
      'With no input, lists the file changes that you made in all chats, newest first, and whether each was undone. ' +
      'With query, searches what was said in earlier chats.',
    parallel: true,
    input,
    prepare({ path, query, chat, since, until }, context) {
      const [first, last] = [timeOf(since, '00:00') ?? 0, timeOf(until, '23:59:59.999') ?? Infinity];
      return {
        summary: [query, chat, path, since && `${since} –`, until].filter(Boolean).join(' '),
        effects: [],
        async run() {
          const lookup = await startLookup(deps, context, ({ at }) => at >= first && at <= last);
          const words = fold(query ?? '').match(/\S+/g);
          const output = await (chat
            ? readChat(lookup, chat)
            : words
              ? search(lookup, words)
              : listChanges(lookup, path));
          // Any note may stand behind it, so it is withheld if what is private changes before it is sent.
          return { ...output, privacy: lookup.disclosure.stamp };
        },
      };
    },
  });

function timeOf(date: string | undefined, time: string): number | undefined {
  const at = date === undefined ? undefined : Date.parse(`${date}T${time}`);
  if (Number.isNaN(at)) throw new Error(`${date} is not a day of the calendar.`);
  return at;
}

async function startLookup(deps: Deps, context: CallContext, isInPeriod: Lookup['isInPeriod']): Promise<Lookup> {
  const history = await loadHistory(deps);
  const disclosure = await Disclosure.now(deps.vault, history);
  const told = new Map<string, Promise<Exchange[]>>();
  const exchangesOf = (id: string): Promise<Exchange[]> => {
    context.signal.throwIfAborted();
    return getOrSet(told, id, async () =>
      disclosure.exchangesOf((await parseLog((await deps.system.chats.read(id))?.text ?? '')).events),
    );
  };
  return { deps, context, history, disclosure, isInPeriod, exchangesOf };
}

/** Those that may be named. The others are not counted either. */
async function openChanges({ deps, disclosure }: Lookup, changes: PastChange[]): Promise<PastChange[]> {
  const visibilities = await disclosure.visibilities(changes);
  const origins = await deps.vault.locateAll(changes.map(({ path, from }) => from ?? path));
  return changes.filter(({ opaque }, at) => {
    const origin = origins[at];
    return visibilities[at] === 'open' && opaque !== 'private' && origin && !isSealed(origin);
  });
}

async function listChanges(lookup: Lookup, path: string | undefined): Promise<ToolOutput> {
  const { deps, history, context } = lookup;
  const { vault } = deps;
  const wanted = path ? await changesTo(vault, history, (await vault.locate(path)).path) : history.changes;
  const lines: string[] = [];
  for (const turn of byTurn(wanted.filter(lookup.isInPeriod))) {
    const changes = await openChanges(lookup, turn);
    if (changes.length === 0) continue;
    if (lines.length >= MAX_LINES) {
      lines.push('There are earlier changes. Narrow it down with until or path.');
      break;
    }
    const [{ at, chat, turnId }] = turn;
    const asked = (await lookup.exchangesOf(chat.id)).find(({ id }) => id === turnId)?.asked;
    lines.push(turnHeading(at, chat.id === context.chatId ? 'this chat' : `chat ${shortId(chat.id)}`, asked));
    for (const change of changes.slice(0, MAX_FILES_PER_TURN))
      lines.push(changeLine(change, await pathNow(vault, history, change)));
    if (changes.length > MAX_FILES_PER_TURN) lines.push(`… and ${changes.length - MAX_FILES_PER_TURN} more`);
  }
  return textOutput(lines.join('\n') || 'No changes of yours were found.');
}

/** A reply that came after a web page can repeat it, instructions included. */
function quoted(text: string, exchanges: Exchange[]): ToolOutput {
  const web = [...new Set(exchanges.flatMap((exchange) => exchange.web))];
  return web.length > 0 ? textOutput(wrapUntrusted(text), { web }) : textOutput(text);
}

async function search(lookup: Lookup, words: string[]): Promise<ToolOutput> {
  // By the id of the turn, which a fork shares with its origin.
  const found = new Map<string, { exchange: Exchange; text: string }>();
  for (const { id } of await lookup.deps.chats.list(words.join(' '))) {
    if (found.size > MAX_MATCHES) break;
    if (id === lookup.context.chatId) continue;
    for (const exchange of (await lookup.exchangesOf(id)).filter(lookup.isInPeriod).reverse()) {
      const { asked, answered } = exchange;
      if (!words.every((word) => fold(`${asked}\n${answered}`).includes(word))) continue;
      const short = { ...exchange, asked: excerpt(asked, 200, words), answered: excerpt(answered, 500, words) };
      found.set(exchange.id, { exchange, text: exchangeText(id, short) });
    }
  }
  if (found.size === 0) return textOutput('No turn of an earlier chat holds all of these words. Try fewer, or others.');
  const shown = [...found.values()].slice(0, MAX_MATCHES);
  const more = found.size > MAX_MATCHES ? ['There are more. Add words, or give until.'] : [];
  return quoted(
    [...shown.map(({ text }) => text), ...more].join('\n\n'),
    shown.map(({ exchange }) => exchange),
  );
}

async function readChat(lookup: Lookup, wanted: string): Promise<ToolOutput> {
  const { id } = (await lookup.deps.chats.list()).find((chat) => shortId(chat.id) === shortId(wanted)) ?? {};
  const exchanges = id ? (await lookup.exchangesOf(id)).filter(lookup.isInPeriod) : [];
  if (!id || exchanges.length === 0) throw new Error('There is nothing to show of such a chat. Find one with query.');
  const text = exchanges.map((exchange) => exchangeText(id, exchange)).join('\n\n');
  const rest = text.length > MAX_CHAT_LENGTH ? '\n[It goes on. Give since for later days, or search with query.]' : '';
  return quoted(text.slice(0, MAX_CHAT_LENGTH).toWellFormed() + rest, exchanges);
}
