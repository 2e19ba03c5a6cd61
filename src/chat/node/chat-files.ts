import { closeSync, constants, fstatSync, openSync, readSync, type BigIntStats } from 'node:fs';
import { appendFile, mkdir, open, readdir, readFile, rename, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { textOf, type Block } from '../../model/message';
import { foldPath as fold } from '../../paths';
import { tryFlush } from '../../platform/node/flush';
import { mapYielding, yieldToUi } from '../../platform/yield-to-ui';
import { parseJson } from '../../text/json';
import { OWN_FOLDER } from '../../vault/place';
import type { ChatFiles, FileStamp } from '../chat-files';
import type { ChatSummary } from '../chats';
import type { ChatEvent } from '../events';

const SUFFIX = '.jsonl';
const TEMPORARY = '.new';
const PARTIAL = '.partial';
/** How much is read at each end of a file to list it. */
const END_BYTES = 4096;
const EXCERPT_RADIUS = 40;
const FILE_EVENT = '\n{"type":"files-';
const LAST_TIME = /"at":(\d+)(?:,"revisedAt":\d+)?\}\s*$/;
const LAST_FAILED = /\n\{"type":"turn-ended","end":\{"kind":"failed".*\s*$/;

/** The few fields of a record that listing needs. */
interface ListedFields {
  title?: string;
  origin?: object;
  draft?: { text: string };
  content?: Block[];
  /** The `content` of format 1, whose text blocks are the same. */
  blocks?: Block[];
}

/** Opening the chat reports a damaged line. */
const parsed = (line: string): ListedFields => parseJson(line) ?? {};

const unlessMissing =
  <T>(fallback: T) =>
  (error: NodeJS.ErrnoException): T => {
    if (error.code === 'ENOENT') return fallback;
    throw error;
  };

/** Synchronous, which for a thousand small reads is several times quicker than the thread pool. */
function summaryOf(id: string, file: string): ChatSummary {
  const descriptor = openSync(file, 'r');
  try {
    const { size, mtimeMs } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(END_BYTES);
    const textAt = (at: number): string => buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, END_BYTES, at));
    const [header = ''] = textAt(0).split('\n', 1);
    const tail = textAt(Math.max(0, size - END_BYTES));
    // The file's own time also changes with a rename, a sync or a copy.
    const updatedAt = Number(LAST_TIME.exec(tail)?.[1] ?? mtimeMs);
    const { title = '', origin } = parsed(header);
    return { id, title, updatedAt, ...(origin && { isFork: true }), ...(LAST_FAILED.test(tail) && { failed: true }) };
  } finally {
    closeSync(descriptor);
  }
}

/** The messages' text, without thinking, tool output or attachments. */
function searchableText(log: string): string {
  return log
    .split('\n')
    .filter((line) => /^\{"type":"(user|assistant)-message"/.test(line))
    .map(parsed)
    .map(({ draft, content, blocks }) => draft?.text ?? textOf(content ?? blocks ?? []))
    .join('\n');
}

async function matching(summary: ChatSummary, file: string, words: string[]): Promise<ChatSummary[]> {
  const text = searchableText(await readFile(file, 'utf8')).normalize('NFKC');
  const [body, title] = [fold(text), fold(summary.title.normalize('NFKC'))];
  if (!words.every((word) => body.includes(word) || title.includes(word))) return [];
  const at = words.map((word) => body.indexOf(word)).find((index) => index >= 0);
  if (at === undefined) return [summary];
  const [start, end] = [Math.max(0, at - EXCERPT_RADIUS), at + 2 * EXCERPT_RADIUS];
  const excerpt = `${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`;
  return [{ ...summary, excerpt: excerpt.replace(/\s+/g, ' ').toWellFormed() }];
}

/** Most of a log is tool output, so only the lines that are wanted are decoded. */
function fileEventsIn(log: Buffer): ChatEvent[] {
  const events: object[] = [];
  for (let at = log.indexOf(FILE_EVENT); at >= 0; at = log.indexOf(FILE_EVENT, at + 1)) {
    const end = log.indexOf('\n', at + 1);
    if (end >= 0) events.push(parsed(log.toString('utf8', at, end)));
  }
  return events.filter((event): event is ChatEvent => 'type' in event);
}

const stampOf = ({ ino, size, mtimeNs }: BigIntStats): FileStamp => `${ino} ${size} ${mtimeNs}`;

const stampAt = (file: string): Promise<FileStamp | null> =>
  stat(file, { bigint: true }).then(stampOf, unlessMissing(null));

async function appendDurably(file: string, lines: string, expected: FileStamp | null): Promise<FileStamp | null> {
  const handle = await open(file, constants.O_WRONLY | constants.O_APPEND).catch(unlessMissing(null));
  if (!handle) return null;
  try {
    const before = await handle.stat({ bigint: true });
    if (stampOf(before) !== expected) return null;
    try {
      await handle.writeFile(lines);
      await handle.datasync();
    } catch (error) {
      // Where half a line cannot be cut off, the next save finds it and rewrites the file.
      await truncate(file, Number(before.size)).catch(() => {});
      throw error;
    }
    const after = await handle.stat({ bigint: true });
    return after.size === before.size + BigInt(Buffer.byteLength(lines)) ? stampOf(after) : null;
  } finally {
    await handle.close();
  }
}

async function replaceDurably(file: string, lines: string, expected: FileStamp | null): Promise<FileStamp | null> {
  const temporary = file + TEMPORARY;
  try {
    const handle = await open(temporary, 'w');
    await handle
      .writeFile(lines)
      .then(() => handle.datasync())
      .finally(() => handle.close());
    const [written, present] = await Promise.all([stampAt(temporary), stampAt(file)]);
    if (present !== expected) return null;
    await rename(temporary, file);
    await tryFlush([dirname(file)]);
    return written;
  } finally {
    await rm(temporary, { force: true });
  }
}

export function createChatFiles(vaultRoot: string): ChatFiles {
  const folder = join(vaultRoot, OWN_FOLDER, 'chats');
  const fileOf = (id: string): string => {
    if (/[/\\]/.test(id)) throw new Error(`"${id}" is not a chat id.`);
    return join(folder, id + SUFFIX);
  };

  return {
    async list(query = '') {
      const words = fold(query.normalize('NFKC')).split(/\s+/).filter(Boolean);
      const names = (await readdir(folder).catch(unlessMissing([]))).filter((name) => name.endsWith(SUFFIX));
      const chats: ChatSummary[] = [];
      for (const name of names) {
        await yieldToUi();
        const file = join(folder, name);
        try {
          const summary = summaryOf(name.slice(0, -SUFFIX.length), file);
          chats.push(...(words.length > 0 ? await matching(summary, file, words) : [summary]));
        } catch {
          // One chat that is unreadable, or was deleted meanwhile, must not hide the others.
        }
      }
      return chats.sort((a, b) => b.updatedAt - a.updatedAt);
    },
    fileEvents: (ids) => mapYielding(ids, (id) => readFile(fileOf(id)).then(fileEventsIn, () => [])),
    async read(id) {
      // The stamp first: if the file changes in between, it is read again before the next write.
      const stamp = await stampAt(fileOf(id));
      const text = await readFile(fileOf(id), 'utf8').catch(unlessMissing(null));
      return stamp === null || text === null ? null : { text, stamp };
    },
    stamp: async (id) => stampAt(fileOf(id)),
    append: async (id, lines, expected) => appendDurably(fileOf(id), lines, expected),
    async replace(id, lines, expected) {
      if (await mkdir(folder, { recursive: true })) await tryFlush([dirname(folder), vaultRoot]);
      // Chats quote notes, so they stay out of a repository that the vault may be.
      const ignore = join(vaultRoot, OWN_FOLDER, '.gitignore');
      if ((await readFile(ignore, 'utf8').catch(unlessMissing(''))) !== '*\n') await writeFile(ignore, '*\n');
      return replaceDurably(fileOf(id), lines, expected);
    },
    async remove(id) {
      await Promise.all(['', TEMPORARY, PARTIAL].map((suffix) => rm(fileOf(id) + suffix, { force: true })));
    },
    readPartial: async (id) => readFile(fileOf(id) + PARTIAL, 'utf8').catch(unlessMissing('')),
    appendPartial: async (id, lines) => appendFile(fileOf(id) + PARTIAL, lines),
    removePartial: async (id) => rm(fileOf(id) + PARTIAL, { force: true }),
  };
}
