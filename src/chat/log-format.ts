import { fromApiBlock, fromApiStop, type ApiBlock } from '../model/anthropic/blocks';
import { mapYielding } from '../platform/yield-to-ui';
import { parseJson } from '../text/json';
import type { ChatEvent } from './events';
import { CHAT_FORMAT, type ChatHeader } from './header';

export interface ParsedLog {
  /** Null when the first line is unreadable. */
  header: ChatHeader | null;
  events: ChatEvent[];
  /** Whole lines that are not events. They stay in the file, since the user may be able to repair them. */
  unreadable: string[];
  problem?: 'damaged' | 'newer';
  /** The header is missing or the last line was cut off, so the file must be rewritten before anything is added. */
  incomplete: boolean;
  /** The file is in an older format. `header` and `events` are in today's. */
  outdated?: boolean;
}

export const toLines = (records: readonly (ChatHeader | ChatEvent | string)[]): string =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

export const parseLine = <Record>(line: string): Partial<Record> | null => parseJson(line) as Partial<Record> | null;

/** Format 1 differs only in its replies, which hold Anthropic's own `blocks`. That shows even if the header is lost. */
function migrated(event: ChatEvent): ChatEvent {
  if (event.type !== 'assistant-message' || !('blocks' in event)) return event;
  const { blocks, stop, ...rest } = event;
  return { ...rest, content: (blocks as ApiBlock[]).map(fromApiBlock), stop: stop && fromApiStop(stop) };
}

/** Keeps every line that can be read. */
export async function parseLog(text: string): Promise<ParsedLog> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const records = await mapYielding(lines, parseLine<ChatHeader & ChatEvent>);
  const header = typeof records[0]?.format === 'number' ? (records[0] as ChatHeader) : null;
  if (header && header.format > CHAT_FORMAT)
    return { header, events: [], unreadable: [], problem: 'newer', incomplete: false };
  const isEvent = (index: number): boolean => typeof records[index]?.type === 'string';
  const events = (records.filter((_, index) => isEvent(index)) as ChatEvent[]).map(migrated);
  const cutOff = !text.endsWith('\n');
  const unreadable = (cutOff ? lines.slice(0, -1) : lines).filter((_, index) => !isEvent(index)).slice(header ? 1 : 0);
  const whole = header !== null && events.length === records.length - 1;
  return {
    header: header && { ...header, format: CHAT_FORMAT },
    events,
    unreadable,
    problem: whole ? undefined : 'damaged',
    incomplete: cutOff || !header,
    outdated: header?.format !== CHAT_FORMAT,
  };
}
