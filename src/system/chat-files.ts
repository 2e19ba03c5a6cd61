import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { mkdir, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { breathe } from '../core/pace';
import type { ChatSummary } from '../core/chats';
import { foldPath as fold, OWN_FOLDER } from '../core/place';
import type { ChatFiles } from '../core/system/chats';

const SUFFIX = '.jsonl';
const HEADER_BYTES = 4096;
const EXCERPT_RADIUS = 40;

/** The few fields of a record that listing needs. */
interface Listed {
  title?: string;
  draft?: { text: string };
  blocks?: { text?: string }[];
}

function parsed(line: string): Listed {
  try {
    return (JSON.parse(line) as Listed | null) ?? {};
  } catch {
    return {}; // Opening the chat reports the damage.
  }
}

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
    const head = Buffer.allocUnsafe(HEADER_BYTES);
    const [header = ''] = head.toString('utf8', 0, readSync(descriptor, head)).split('\n', 1);
    return { id, title: parsed(header).title ?? '', updatedAt: fstatSync(descriptor).mtimeMs };
  } finally {
    closeSync(descriptor);
  }
}

/** What was said, without reasoning, tool output or attachments. */
function spokenText(log: string): string {
  return log
    .split('\n')
    .filter((line) => /^\{"type":"(user|assistant)-message"/.test(line))
    .map(parsed)
    .map(({ draft, blocks = [] }) => draft?.text ?? blocks.map(({ text }) => text ?? '').join(''))
    .join('\n');
}

async function matching(summary: ChatSummary, file: string, words: string[]): Promise<ChatSummary[]> {
  const text = spokenText(await readFile(file, 'utf8')).normalize('NFKC');
  const [body, title] = [fold(text), fold(summary.title.normalize('NFKC'))];
  if (!words.every((word) => body.includes(word) || title.includes(word))) return [];
  const at = words.map((word) => body.indexOf(word)).find((index) => index >= 0);
  if (at === undefined) return [summary];
  const excerpt = text.slice(Math.max(0, at - EXCERPT_RADIUS), at + 2 * EXCERPT_RADIUS);
  return [{ ...summary, excerpt: excerpt.replace(/\s+/g, ' ').toWellFormed() }];
}

async function writeDurably(file: string, flags: string | number, lines: string): Promise<void> {
  const handle = await open(file, flags);
  try {
    await handle.writeFile(lines);
    await handle.datasync();
  } finally {
    await handle.close();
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
        await breathe();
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
    read: async (id) => readFile(fileOf(id), 'utf8').catch(unlessMissing(null)),
    append: async (id, lines) => writeDurably(fileOf(id), constants.O_WRONLY | constants.O_APPEND, lines),
    async replace(id, lines) {
      const [file, draft] = [fileOf(id), `${fileOf(id)}.new`];
      await mkdir(folder, { recursive: true });
      // Chats quote notes, so they stay out of a repository that the vault may be.
      await writeFile(join(vaultRoot, OWN_FOLDER, '.gitignore'), '*\n');
      await writeDurably(draft, 'w', lines);
      await rename(draft, file);
    },
    async remove(id) {
      await Promise.all([fileOf(id), `${fileOf(id)}.new`].map((file) => rm(file, { force: true })));
    },
  };
}
