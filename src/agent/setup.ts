import { capabilitiesOf, type ModelCapabilities } from '../model/catalogue';
import { destinationOf, FIRST_CONNECTION } from '../model/connection';
import type { ModelRequest } from '../model/model';
import type { Turn } from './turn';

/** What stays the same in all the requests of a turn. */
export interface Setup {
  request: Omit<ModelRequest, 'messages' | 'maxTokens'> & { setup: string };
  capabilities: ModelCapabilities;
}

export async function setupFor(turn: Turn): Promise<Setup> {
  const { system, deps, target } = turn;
  const { connection, model, effort } = target;
  const capabilities = capabilitiesOf(model, connection);
  const webSearch = deps.settings.get().webSearch && capabilities.webSearch;
  const offered = capabilities.tools ? turn.tools : [];
  const tools = offered.map(({ name, description, schema, toolset }) => ({ name, description, schema, toolset }));
  // Stored replies hold this hash. Computing it differently would drop the thinking of every existing chat.
  const isFirst = connection.id === FIRST_CONNECTION && connection.api === 'messages';
  const server = isFirst ? [] : [connection.api, destinationOf(target)];
  const signed = new TextEncoder().encode(JSON.stringify([model, system, tools, webSearch, ...server]));
  const setup = new DataView(await crypto.subtle.digest('SHA-256', signed)).getBigUint64(0).toString(36);
  return { request: { model, effort, system, tools, webSearch, setup }, capabilities };
}
