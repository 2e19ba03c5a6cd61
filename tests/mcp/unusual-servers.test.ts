import { always, callsIn, noticesIn, once } from '../support/agent';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMcpConfig } from '../../src/mcp/config';
import { apiName } from '../../src/mcp/tool-spec';
import { describeCall } from '../../src/ui/thread/call-labels';
import { outlined } from '../../src/ui/thread/outline';
import { toolUse } from '../support/fake-api';
import { odd } from '../support/mcp';
import { serve, startSite } from '../support/site';
import { tempVault } from '../support/temp-vault';
import { agentWith, mcpRoute } from './scripted-server';

test('a tool that is out of form costs no other, and structured content reaches the model once', async () => {
  const anyOf = [{ type: 'object', properties: { id: { type: 'string' } } }, { type: 'object' }];
  const tools = [
    { name: 'either', inputSchema: { anyOf }, outputSchema: { anyOf } },
    { name: 'loose', description: null, inputSchema: { required: true } },
    { description: 'No name' },
  ];
  const site = await startSite({
    '/mcp': mcpRoute({
      'tools/list': () => ({ tools }),
      'tools/call': ({ arguments: { text } }) => ({
        content: [{ type: 'text', text }],
        structuredContent: { rows: [4711] },
      }),
    }),
  });
  const { agent, mcp, server } = await agentWith(() => ({ s: { url: site.url('/mcp') } }));
  expect((await mcp.tools(server)).map(({ name }) => name)).toEqual(['either', 'loose']);
  for (const text of ['One row.', '{ "rows": [4711] }', '[4711]']) agent.api.reply(toolUse('mcp__s__either', { text }));
  const turn = await agent.run('Go', always);
  expect(callsIn(turn).map(({ output }) => JSON.stringify(output).match(/4711/g)?.length)).toEqual([1, 1, 1]);
  expect(agent.api.rejections).toEqual([]);
});

test('a chip names a server and a tool as they are, whatever the API made of their names', async () => {
  const tools = [{ name: '検索', inputSchema: { type: 'object' } }];
  const site = await startSite({
    '/mcp': mcpRoute({ 'tools/list': () => ({ tools }), 'tools/call': () => ({ content: [] }) }),
  });
  const { agent } = await agentWith(() => ({ 社内: { url: site.url('/mcp') } }));
  agent.api.reply(toolUse(apiName('社内', '検索')));
  expect(callsIn(await agent.run('Go', once)).map((call) => describeCall(call).label)).toEqual(['社内: 検索']);
});

test("each failure is told once, by its cause, with the server's words and without its key", async () => {
  const site = await startSite({
    '/gone': serve('text/html', '<html>Not found</html>', {}, 404),
    '/page': serve('text/html', '<html>Welcome</html>'),
    '/key': serve('application/json', '{"error":{"message":"dummy-key-123 has lapsed"}}', {}, 401),
  });
  const failing = (script: string) => ({
    command: process.execPath,
    args: ['-e', script],
    env: { API_KEY: 'dummy-key-456' },
  });
  const { agent } = await agentWith(
    () => ({
      a: { command: 'npxx-mistyped' },
      b: failing(
        '(function deep(n) { if (n) deep(n - 1); throw new Error(`Bad ${process.env.API_KEY} in ${process.pid}`) })(9)',
      ),
      c: { ...failing(''), cwd: 'Nowhere' },
      d: { url: site.url('/gone') },
      e: { url: site.url('/page') },
      f: { url: site.url('/key'), headers: { Authorization: 'Bearer dummy-key-123' } },
    }),
    // With a private note, programs start in the sandbox.
    { 'p.md': '---\nprivate: true\n---\n' },
  );
  const warnings = noticesIn(await agent.run('Hello')).map((notice: any) => notice.text);
  expect(warnings).toEqual(
    [
      /“npxx-mistyped” was not found/,
      /has ended\.\n[^]*Error: Bad … in \d+$/,
      /folder .*Nowhere does not exist/,
      /no MCP server at that address \(HTTP 404\)/,
      /not as an MCP server/,
      /refused the key.*\n… has lapsed$/,
    ].map((text) => expect.stringMatching(text)),
  );
  expect(warnings.join()).not.toMatch(/sandbox|<html|ENOENT/);
  expect(noticesIn(await agent.run('Again'))).toEqual([]);
  expect(readFileSync(agent.logFile(), 'utf8')).not.toContain('dummy-key');
}, 60_000);

test('what a server says as it crashes in a call is for the user alone', async () => {
  const { agent } = await agentWith(() => ({ odd: odd(join(tempVault(), 'journal')) }));
  agent.api.reply(toolUse('mcp__odd__crash', {}));
  const [call] = callsIn(await agent.run('Go', once));
  expect(call!.output!.remark).toBe('Its program has ended.\nOut of memory');
  expect(agent.sent()).not.toContain('Out of memory');
});

test('a server that has forgotten its session is connected again at once', async () => {
  const site = await startSite({ '/mcp': mcpRoute({}) });
  const { mcp, server } = await agentWith(() => ({ s: { url: site.url('/mcp') } }));
  site.routes['/mcp'] = (response) => ((site.routes['/mcp'] = mcpRoute({})), response.writeHead(404).end());
  expect(await mcp.tools(server)).toEqual([]);
});

test.each([
  '```json\r\n{"mcpServers": {"a": {"url": "https://a.test//mcp"}}}\r\n```\r\n',
  '{ // mine\n"mcpServers": {/* one */ "a": {"url": "https://a.test//mcp",},},}',
  '{\n\u00a0\u00a0"servers": {\n\u3000"a": {"type": "http", "url": "https://a.test//mcp"}}}',
])('JSON as it is pasted: %j', (text) => {
  const servers = [{ name: 'a', config: { url: 'https://a.test//mcp', headers: {} } }];
  expect(parseMcpConfig(text)).toEqual({ servers, problems: [] });
});

test('JSON that is broken is refused by its line', () =>
  expect(parseMcpConfig('```\n{\n"mcpServers": dummy-key}').problems).toEqual([
    'The MCP settings are not valid JSON, at line 3.',
  ]));

test.each([
  [
    '{"id":12345678901234567890,"tags":[],"who":{"name":"花子"}}',
    'id: 12345678901234567890\ntags: –\nwho:\n  name: 花子',
  ],
  ['Two.\n\n[{"a":1,"b":"x\\ny"},true]', 'Two.\n\n• a: 1\n  b:\n    x\n    y\n• true'],
  ['[No text.]\n\n{"cut', '[No text.]\n\n{"cut'],
])('a chip sets %j as a list', (text, shown) => expect(outlined(text)).toBe(shown));
