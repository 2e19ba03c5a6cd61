import { capabilitiesOf, type ModelCapabilities } from '../model/catalogue';
import type { ModelRequest } from '../model/model';
import type { Turn } from './turn';

/** What stays the same in all the requests of a turn. */
export interface Setup {
  request: Omit<ModelRequest, 'messages' | 'maxTokens'> & { setup: string };
  capabilities: ModelCapabilities;
}

export async function setupFor(turn: Turn): Promise<Setup> {
  const { system, deps } = turn;
  const { model, effort, webSearch: wanted } = deps.settings.get();
  const capabilities = capabilitiesOf(model);
  const webSearch = wanted && capabilities.webSearch;
  const tools = turn.tools.map(({ name, description, schema, toolset }) => ({ name, description, schema, toolset }));
  // Stored replies hold this hash. Computing it differently would drop the thinking of every existing chat.
  const signed = new TextEncoder().encode(JSON.stringify([model, system, tools, webSearch]));
  const setup = new DataView(await crypto.subtle.digest('SHA-256', signed)).getBigUint64(0).toString(36);
  return { request: { model, effort, system, tools, webSearch, setup }, capabilities };
}
