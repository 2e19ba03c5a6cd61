/** An MCP server with as many tools as its first argument says. Each returns the file that it is asked for. */
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const field = { type: 'string', description: 'One of the many things that this tool can be told. '.repeat(2) };
const properties = Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`field${n}`, field]));
const tools = Array.from({ length: Number(process.argv[2]) }, (_, n) => ({
  name: `tool${n}`,
  description: 'Returns what it is asked for. '.repeat(10),
  inputSchema: { type: 'object', properties },
}));

const contentOf = (name) =>
  name.endsWith('.png')
    ? { type: 'image', mimeType: 'image/png', data: readFileSync(name, 'base64') }
    : { type: 'text', text: readFileSync(name, 'utf8') };

const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'bench', version: '1' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call': ({ arguments: { field0 } }) => ({ content: [contentOf(field0)] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: answers[method]?.(params) ?? {} }));
}
