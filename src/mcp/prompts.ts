/** A server's prompt as a `/server:prompt` command, and the arguments that follow it. */
import { findCommand, WORD } from '../skills/arguments';
import { fold } from '../text/fold';
import type { McpPromptInfo, McpServer, McpServers } from './servers';

export interface PromptCommand {
  name: string;
  server: McpServer;
  prompt: McpPromptInfo;
}

export interface PromptUse extends PromptCommand {
  values: Record<string, string>;
  /** The required arguments that have no value. */
  missing: string[];
}

const ARGUMENT = new RegExp(`(?:([^\\s=＝"“「『]+)[=＝])?(?:${WORD.source})`, 'g');

export const promptCommands = async (mcp: McpServers, server: McpServer): Promise<PromptCommand[]> =>
  (await mcp.prompts(server)).map((prompt) => ({ name: `${server.name}:${prompt.name}`, server, prompt }));

/** Whether the text begins as a command of this server's would. */
export const namesServer = (text: string, { name }: McpServer): boolean => fold(text).startsWith(fold(`/${name}:`));

/** `name=value` fills that argument. Words and quoted phrases fill the others in order, and the last takes the rest. */
export function valuesFor(names: string[], given: string): Record<string, string> {
  const named = new Map<string, string>();
  const words: { value: string; written: string }[] = [];
  let end = 0;
  for (const match of given.matchAll(ARGUMENT)) {
    const [whole, name, ...phrases] = match;
    const quoted = phrases.find((each) => each !== undefined);
    if (name && names.includes(name)) named.set(name, quoted ?? whole.slice(name.length + 1));
    else words.push({ value: name ? whole : (quoted ?? whole), written: given.slice(end, match.index) + whole });
    end = match.index + whole.length;
  }
  const open = names.filter((name) => !named.has(name)).slice(0, words.length);
  const filled = open.map((name, at): [string, string] => {
    const taken = words.slice(at, at === open.length - 1 ? undefined : at + 1);
    return [
      name,
      taken
        .map(({ value, written }) => (taken.length > 1 ? written : value))
        .join('')
        .trim(),
    ];
  });
  return Object.fromEntries([...named, ...filled]);
}

export function promptUsedIn(text: string, commands: readonly PromptCommand[]): PromptUse | undefined {
  const found = findCommand(
    commands.filter(({ server }) => namesServer(text, server)),
    text,
  );
  if (!found) return undefined;
  const wanted = found.command.prompt.arguments ?? [];
  const values = valuesFor(
    wanted.map(({ name }) => name),
    found.given,
  );
  const missing = wanted.flatMap(({ name, required }) => (required && !values[name] ? name : []));
  return { ...found.command, values, missing };
}
