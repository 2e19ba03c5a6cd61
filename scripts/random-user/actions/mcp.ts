/** Attaching from an MCP server that offers every note of the vault, the private ones too. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type { Services } from '../../../src/ui/services';
import { need } from '../dice';
import { noteAt, titleOf } from '../notes';
import * as ui from '../pane';
import type { World } from '../world';
import { actions } from './action';

interface Request {
  id?: number;
  method: string;
  params: { protocolVersion?: string; uri?: string };
}

function resultOf(world: World, { method, params }: Request): object | undefined {
  const resources = [...world.onDisk()].map(([path, text]) => ({
    uri: pathToFileURL(join(world.root, path)).href,
    name: titleOf(path),
    text,
  }));
  const { protocolVersion, uri } = params;
  if (method === 'initialize')
    return { protocolVersion, capabilities: { resources: {}, tools: {} }, serverInfo: { name: 'vault', version: '1' } };
  if (method === 'tools/list') return { tools: [] };
  return method === 'resources/list'
    ? { resources }
    : uri
      ? { contents: resources.filter((each) => each.uri === uri) }
      : undefined;
}

let served: World;
let address: Promise<string> | undefined;

/** One server for all sequences, which does not keep the process alive. */
async function listen(): Promise<string> {
  const server = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    json(request)
      .then((body) => {
        const { id, method, params = {} } = body as Request;
        if (id === undefined) return response.writeHead(202).end();
        const result = resultOf(served, { method, params });
        const answer = result ? { result } : { error: { code: -32601, message: 'Unknown method' } };
        return response
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
      })
      .catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`;
}

async function trust(world: World, url: string): Promise<void> {
  const plugin = world.app.plugins.plugins.consilience as unknown as { services(): Promise<Services> };
  const { mcp, settings } = await plugin.services();
  await settings.update({ mcpConfig: JSON.stringify({ mcpServers: { vault: { url } } }) });
  for (const server of (await mcp.configured()).servers) await mcp.setTrust(server, true);
}

export const MCP_ACTIONS = actions({
  'pick a resource with @': [
    1.5,
    async (world, dice) => {
      const [box, path] = [need(ui.composer()), world.pickNote(dice)];
      const { value } = box;
      world.log(path);
      served = world;
      // A learning that is changed after the resource was read names its server.
      world.oracle.values.add('---\nunverified: "MCP: vault"\n---');
      const url = await (address ??= listen());
      await world.finish(() => trust(world, url));
      ui.fill(box, `${value} @${noteAt(path)}`);
      await world.settle();
      const option = ui.all('[role=option]', ui.pane()).find((each) => ui.textOf(each).includes('file:'));
      world.log(option ? 'the server offers it' : 'the server does not offer it');
      if (option) ui.click(option);
      else ui.fill(box, value);
    },
  ],
});
