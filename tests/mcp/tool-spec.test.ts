import { parseMcpConfig } from '../../src/mcp/config';
import { apiName, apiSpec } from '../../src/mcp/tool-spec';

test('names are valid for the API, and distinct tools keep distinct ones', () => {
  const long = 'x'.repeat(80);
  const pairs = [
    ['a', 'b.c'],
    ['a', 'b_c'],
    ['a', 'b c'],
    ['a__b', 'c'],
    ['a', 'b__c'],
    ['a_', 'b'],
    ['a', '_b'],
    ['会議', '検索'],
    ['会議', '作成'],
    [long, '1'],
    [long, '2'],
    ['a', `${long}1`],
    ['a', `${long}2`],
  ];
  const names = pairs.map(([server, tool]) => apiName(server, tool));
  for (const name of names) expect(name).toMatch(/^mcp__[\w-]{1,59}$/);
  expect(new Set(names).size).toBe(pairs.length);
  expect(apiName('files', 'read_file')).toBe('mcp__files__read_file');
});

test('older schemas are brought up to date, and properties named like keywords are left alone', () => {
  const properties = {
    id: { type: 'any', required: true },
    type: { type: 'number', minimum: 0, exclusiveMinimum: true },
    items: { type: 'array', items: [{ type: 'string' }], default: { id: 1 } },
  };
  expect(
    apiSpec('s', { name: 't', inputSchema: { $schema: 'draft-04', properties, required: ['id'] } }).schema,
  ).toEqual({
    type: 'object',
    required: ['id'],
    properties: {
      id: {},
      type: { type: 'number', minimum: 0 },
      items: { type: 'array', prefixItems: [{ type: 'string' }], default: { id: 1 } },
    },
  });
});

test('what the API refuses at the top of a schema is told in the description', () => {
  const inputSchema = { properties: { $top: {}, q: {} }, additionalProperties: false, anyOf: [{ required: ['q'] }] };
  const { schema, description } = apiSpec('s', { name: 't', inputSchema });
  expect(schema).toEqual({ type: 'object', properties: { q: {} } });
  expect(description).toContain(JSON.stringify(inputSchema));
});

test.each([
  ['{"mcpServers": {', 'not valid JSON'],
  ['{"env": sk-dummy}', 'not valid JSON'],
  ['[]', 'must have the form'],
  ['{"mcpServers": {"a": null}}', 'a: give either'],
  ['{"mcpServers": {"a": {"url": "file:///x"}}}', 'a: give either'],
  ['{"mcpServers": {"a": {"type": "sse", "url": "http://a.test"}}}', 'SSE'],
  ['{"mcpServers": {"a": {"command": "x", "env": {"N": 1}}}}', 'a: "env" has the wrong form'],
  ['{"mcpServers": {"a/b": {"command": "x"}}}', 'name cannot'],
])('%s is refused with its reason', (text, reason) => {
  const { servers, problems } = parseMcpConfig(text);
  expect([servers, problems]).toEqual([[], [expect.stringContaining(reason)]]);
  expect(problems[0]).not.toContain('dummy');
});

test('nothing, a byte order mark and a disabled entry are no faults', () => {
  for (const text of [' \n', '\ufeff{"mcpServers": {"a": {"command": "x", "disabled": true}}}'])
    expect(parseMcpConfig(text)).toEqual({ servers: [], problems: [] });
});
