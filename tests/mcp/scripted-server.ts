import { openAgent } from '../support/agent';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { serve } from '../support/site';

type Methods = Record<string, (params: any, request: IncomingMessage) => unknown>;

/** A route for `startSite`: an MCP server that answers just as it is told, however far out of form. */
export const mcpRoute = (methods: Methods) => async (response: ServerResponse, request: IncomingMessage) => {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(await text(request));
  if (id === undefined) return response.writeHead(202).end();
  const all: Methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {}, prompts: {}, resources: {} },
      serverInfo: { name: 'scripted', version: '1' },
    }),
    'tools/list': () => ({ tools: [] }),
    ...methods,
  };
  const result = await all[method]?.(params, request);
  const answer = result ? { result } : { error: { code: -32601, message: 'Nothing by that name' } };
  return serve('application/json', JSON.stringify({ jsonrpc: '2.0', id, ...answer }))(response, request);
};

/** An agent that trusts these servers, and has tried each. */
export async function agentWith(
  mcpServers: (root: string) => object,
  files: Record<string, string> = { 'a.md': 'one\n' },
) {
  const agent = await openAgent(files);
  agent.api.always('Done.');
  await agent.indexed();
  const { mcp, settings } = agent.services;
  await settings.update({ mcpConfig: JSON.stringify({ mcpServers: mcpServers(agent.root) }) });
  const { servers } = await mcp.configured();
  for (const server of servers) await mcp.setTrust(server, true);
  await Promise.allSettled(servers.map((server) => mcp.tools(server)));
  return { agent, mcp, servers, server: servers[0]! };
}
