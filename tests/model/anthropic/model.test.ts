import { testModel } from '../../../src/model/connect';
import { KNOWN_MODELS } from '../../../src/model/catalogue';
import { userSays, type Block, type Message } from '../../../src/model/message';
import {
  brokenToolUse,
  citeWeb,
  hold,
  refusal,
  stop,
  text,
  thinking,
  toolUse,
  webSearch,
} from '../../support/fake-api';
import { connect, never, request } from './harness';

const screen = { name: 'computer', description: 'The screen.', schema: {}, toolset: 'computer' } as const;
const hello = userSays('Hello');
const answers = (blocks): Message => ({
  role: 'user',
  content: blocks
    .filter(({ type }) => type === 'call')
    .map(({ id }) => ({ type: 'result', callId: id, content: [{ type: 'text', text: '雨で延期' }], failed: false })),
});

test('a reply streams from a server that sends no CORS headers', async () => {
  const { api, model } = await connect();
  const gate = hold();
  api.reply(thinking('考え中'), text('会議は', gate, '延期🌧️'), toolUse('read', { path: 'a.md' }));
  const reply = await model.stream(
    request(),
    (blocks) => blocks.some((block) => block.type === 'text' && block.text === '会議は') && gate.release(),
    never,
  );
  expect(reply.stop).toBe('calls');
  expect(reply.blocks).toEqual([
    { type: 'thinking', text: '考え中', payload: { anthropic: { signature: expect.any(String) } } },
    { type: 'text', text: '会議は延期🌧️' },
    { type: 'call', id: expect.any(String), name: 'read', input: { path: 'a.md' } },
  ]);
});

test('stopping rejects with the reason and hangs up', async () => {
  const { api, model } = await connect();
  const stopper = new AbortController();
  const reason = new Error('Stopped');
  api.reply(text('Half', hold()));
  await expect(model.stream(request(), () => stopper.abort(reason), stopper.signal)).rejects.toBe(reason);
  await api.lastRequest.closed;
  await expect(model.stream(request(), () => {}, stopper.signal)).rejects.toBe(reason);
  expect(api.requests).toHaveLength(1);
});

test('searches, citations and refusals come through', async () => {
  const { api, ask } = await connect();
  const url = 'https://example.com/';
  api.reply(webSearch('rain', [{ url, title: 'Rain' }]), text('Rain.', citeWeb(url)), toolUse('read'));
  const { blocks, usage } = await ask();
  expect(usage.webSearches).toBe(1);
  expect(blocks).toContainEqual(expect.objectContaining({ citations: [expect.objectContaining({ url })] }));
  api.reply(text('Postponed.'), refusal('No.'));
  expect(await ask({ messages: [hello, { role: 'assistant', content: blocks }, answers(blocks)] })).toMatchObject({
    stop: 'refused',
    stopDetail: 'No.',
  });
});

test('a call cut off by the limit is reported as such', async () => {
  const { api, ask } = await connect();
  api.reply(brokenToolUse('read', '{"path": "a'), stop('max_tokens'));
  expect((await ask()).stop).toBe('output-limit');
});

test.each([...KNOWN_MODELS.map(({ id }) => id), 'qwen3'])(
  '%s accepts a whole tool round and the connection test',
  async (id) => {
    const { api, ask, model } = await connect();
    api.reply(thinking('Hm.'), toolUse('read')).always('OK');
    const options = { model: id, effort: 'max', tools: [...request().tools, screen] } as const;
    const { blocks } = await ask(options);
    await ask({
      ...options,
      textOnly: true,
      messages: [hello, { role: 'assistant', content: blocks }, answers(blocks)],
    });
    await testModel(model, id, never);
    expect(api.requests).toHaveLength(3);
    expect(api.requests[1].toolResults[0].text).toContain('雨で延期');
  },
);

test.each([
  [
    'claude-opus-5-6',
    ['read', 'computer_toolset_20260801', 'web_search'],
    { type: 'adaptive', display: 'summarized' },
    'medium',
  ],
  ['claude-haiku-4-5', ['read', 'web_search'], { type: 'enabled', budget_tokens: 4096 }, undefined],
  ['qwen3', ['read'], undefined, undefined],
])('at one address, %s gets its own tools and thinking', async (model, tools, thinking, effort) => {
  const { api, ask } = await connect();
  api.reply('OK');
  await ask({ model, tools: [...request().tools, screen] });
  const { body, toolNames } = api.lastRequest;
  expect([toolNames, body.thinking, body.output_config?.effort]).toEqual([tools, thinking, effort]);
});

test("of another API's reply only the text and the calls are sent", async () => {
  const { api, ask } = await connect();
  api.reply('OK');
  const payload = { other: { secret: 'x' } };
  const content: Block[] = [
    { type: 'thinking', text: 'Hm.', payload },
    { type: 'web-search', id: 's', query: 'rain', payload },
    { type: 'web-results', searchId: 's', results: [], payload },
    { type: 'opaque', payload },
    { type: 'text', text: 'Rain.', citations: [{ title: 'Rain', quote: 'Rain' }], payload },
    { type: 'call', id: 'c', name: 'read', input: {}, payload },
  ];
  await ask({ messages: [hello, { role: 'assistant', content }, answers(content)] });
  expect(api.lastRequest.body.messages[1].content).toEqual([
    { type: 'text', text: 'Rain.' },
    { type: 'tool_use', id: 'c', name: 'read', input: {} },
  ]);
});

test('each step reads the whole previous prompt from the cache, also after forty parallel calls', async () => {
  const { api, ask } = await connect();
  const messages: Message[] = [userSays('word '.repeat(1000))];
  let previous = 0;
  for (const calls of [1, 40, 3, 40, 1]) {
    api.reply(
      thinking('Hm.'),
      Array.from({ length: calls }, () => toolUse('read')),
    );
    const before = JSON.stringify(messages);
    const { blocks, usage } = await ask({ messages });
    expect(JSON.stringify(messages)).toBe(before);
    expect(usage).toMatchObject({ input: 0, cacheRead: previous });
    previous = usage.cacheRead + usage.cacheWrite;
    messages.push({ role: 'assistant', content: blocks }, answers(blocks));
  }
});

test('a new chat reads the tools and the system prompt from the cache', async () => {
  const { api, ask } = await connect();
  const system = 'rule '.repeat(1000);
  api.always('OK');
  await ask({ system });
  expect((await ask({ system, messages: [userSays('Other')] })).usage.cacheRead).toBeGreaterThan(1000);
});

test('the model list comes from the server', async () => {
  const { model } = await connect();
  expect(await model.listModels(never)).toEqual(
    expect.arrayContaining([
      { id: 'claude-opus-5-6', name: 'Claude Opus 5.6' },
      { id: 'qwen3', name: 'qwen3' },
    ]),
  );
});

test.each(['/', '/v1', '/v1/', '/v1/messages', ' '])(
  'an address ending in "%s" and a key with a line break work',
  async (end) => {
    const { api, ask, connection } = await connect();
    Object.assign(connection, { baseUrl: api.url + end, apiKey: `${api.key}\n` });
    api.reply('OK');
    expect((await ask()).stop).toBe('done');
  },
);

describe('with ANTHROPIC_ variables set', () => {
  const environment = process.env;
  afterEach(() => (process.env = environment));

  test.each(['dummy', null])('the request is the same, with key %s', async (key) => {
    const { api, ask } = await connect({ key });
    api.always('OK');
    process.env = {};
    await ask();
    process.env = {
      ANTHROPIC_API_KEY: 'from-env',
      ANTHROPIC_AUTH_TOKEN: 'from-env',
      ANTHROPIC_BASE_URL: `${api.url}/from-env`,
      ANTHROPIC_CUSTOM_HEADERS: 'x-extra: from-env\nAuthorization: from-env\nbad name: x',
      ANTHROPIC_PROFILE: 'from-env',
    };
    await ask();
    const [plain, influenced] = api.requests.map(({ headers }) => headers);
    expect(influenced).toEqual(plain);
    expect(plain.authorization).toBe(key ? 'Bearer dummy' : undefined);
    expect(plain).not.toHaveProperty('x-api-key');
    expect(plain).not.toHaveProperty('anthropic-dangerous-direct-browser-access');
  });
});
