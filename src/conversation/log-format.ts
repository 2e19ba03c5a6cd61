import { CHAT_FORMAT, type ChatHeader } from '../core/chat-header';
import { paced } from '../core/pace';
import type { ChatEvent } from './events';

export interface ParsedLog {
  /** Null when the first line is unreadable. */
  header: ChatHeader | null;
  events: ChatEvent[];
  problem?: 'damaged' | 'newer';
  /** The last line was cut off, so the file must be rewritten before anything is added to it. */
  torn: boolean;
}

export const toLines = (records: readonly (ChatHeader | ChatEvent)[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

function parseLine(line: string): Partial<ChatHeader & ChatEvent> | null {
  try {
    return JSON.parse(line) as Partial<ChatHeader & ChatEvent> | null;
  } catch {
    return null;
  }
}

/** Keeps every line that can be read. */
export async function parseLog(text: string): Promise<ParsedLog> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const records = await paced(lines, parseLine);
  const header = typeof records[0]?.format === 'number' ? (records[0] as ChatHeader) : null;
  if (header && header.format > CHAT_FORMAT) return { header, events: [], problem: 'newer', torn: false };
  const events = records.filter((record) => typeof record?.type === 'string') as ChatEvent[];
  const whole = header !== null && events.length === records.length - 1;
  return { header, events, problem: whole ? undefined : 'damaged', torn: !text.endsWith('\n') };
}
