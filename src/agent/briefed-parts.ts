/** The parts of a briefing that are made again, and not left out, when a note in them turns private. */
import type { BriefedPart } from '../chat/events';
import { textOutput } from '../tools/tool';
import type { Turn } from './turn';

/** The prompt that a message's `/command` stands for. */
export async function commandPart({ deps }: Turn, messageId: string, text: string): Promise<BriefedPart | null> {
  const prompt = await deps.expandCommand(text);
  return prompt === null ? null : { ...textOutput(`<command>\n${prompt}\n</command>`), command: messageId };
}

export async function mapPart({ deps }: Turn): Promise<BriefedPart | null> {
  const map = await deps.describeVault();
  return map === null ? null : { ...textOutput(map), map: true };
}
