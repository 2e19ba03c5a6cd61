/** What stays the same in all the requests of a turn. */
import type { ChatEvent } from '../chat/events';
import type { Audience } from '../chat/messages';
import { traitsOf } from '../model/catalogue';
import type { ModelRequest, ToolSpec } from '../model/model';
import type { Settings } from '../settings/settings';
import type { Turn } from './turn';

/** A request without its messages, and what those may hold. */
export interface Setup {
  request: Omit<ModelRequest, 'messages' | 'maxTokens'>;
  audience: Audience;
}

function abilities({ model, webSearch }: Settings, hasScreen: boolean): Omit<Audience, 'setup'> {
  const { native, pdfs, ...traits } = traitsOf(model);
  return { native, pdfs, webSearch: webSearch && traits.webSearch, computer: hasScreen && traits.computer };
}

export async function setupFor(turn: Turn): Promise<Setup> {
  const settings = turn.deps.settings.get();
  const { model, effort } = settings;
  const { system } = turn;
  const tools = turn.tools.map(({ name, description, schema, toolset }): ToolSpec => {
    return { name, description, schema, toolset };
  });
  const can = abilities(
    settings,
    tools.some(({ toolset }) => toolset === 'computer'),
  );
  const signed = new TextEncoder().encode(JSON.stringify([model, system, tools, can.webSearch]));
  const setup = new DataView(await crypto.subtle.digest('SHA-256', signed)).getBigUint64(0).toString(36);
  return { request: { model, effort, system, tools, webSearch: can.webSearch }, audience: { ...can, setup } };
}

/** The next turn's audience if nothing has changed since the last reply. Gathering the tools would start MCP servers. */
export function likelyAudience(settings: Settings, events: readonly ChatEvent[]): Audience {
  const setup = events.findLast((event) => event.type === 'assistant-message')?.setup ?? '';
  return { ...abilities(settings, settings.screenControl), setup };
}
