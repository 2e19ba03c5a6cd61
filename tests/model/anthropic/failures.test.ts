import { connect as connectTo, testModel } from '../../../src/model/connect';
import { ModelError } from '../../../src/model/model';
import { brokenToolUse, drop, endEarly, errorEvent, httpError, stall, text, thinking } from '../../support/fake-api';
import { CLAUDE, connect, never, request } from './harness';

const page = { body: '<html><body>Welcome</body></html>', headers: { 'content-type': 'text/html' } };

test.each([
  ['402', httpError(402), 'billing', false],
  ['an empty balance', httpError(400, { message: 'Your credit balance is too low' }), 'billing', false],
  ['403', httpError(403), 'forbidden', false],
  ['a 404 page', httpError(404, page), 'bad-address', false],
  ['a web page', httpError(200, page), 'bad-address', false],
  ['no content', httpError(204), 'bad-address', false],
  ['a redirect', httpError(302, { headers: { location: '/login' } }), 'bad-address', false],
  ["a proxy's login", httpError(407, page), 'network', false],
  ['413', httpError(413), 'too-large', false],
  ['429', httpError(429), 'rate-limit', true],
  ['the spend cap', httpError(429, { code: 'enforced_spend_limit_reached' }), 'spend-limit', false],
  ['500', httpError(500), 'server', true],
  ['a final 500', httpError(500, { headers: { 'x-should-retry': 'false' } }), 'server', false],
  ["a gateway's 502", httpError(502, page), 'server', true],
  ['529', httpError(529), 'overloaded', true],
  ['another 400', httpError(400), 'invalid-request', false],
  [
    'disabled search',
    httpError(400, { message: 'Web search is not enabled for this organization' }),
    'web-search-disabled',
    false,
  ],
  [
    'a full local context',
    httpError(400, { message: 'request (9000 tokens) exceeds the available context size' }),
    'context-full',
    false,
  ],
  ['a connection dropped at once', drop(), 'network', true],
  ['a connection dropped midway', text('Half', drop()), 'network', true],
  ['an early end', text('Half', endEarly()), 'server', true],
  ['overload midway', text('Half', errorEvent()), 'overloaded', true],
  ['malformed tool input', brokenToolUse('read', '{"path": ]}'), 'server', true],
])('%s is classified after one attempt', async (_, script, failure, retryable) => {
  const { api, model } = await connect();
  api.reply(script);
  const error = await model.stream(request(), (blocks) => JSON.stringify(blocks), never).catch((error) => error);
  expect(error).toBeInstanceOf(ModelError);
  expect(error).toMatchObject({ failure, retryable });
  expect(error.message).not.toContain('<html');
  expect(api.requests).toHaveLength(1);
});

test.each([
  ['before the headers', stall(), { failure: 'no-answer', retryable: false }],
  ['midway', text('Half', stall()), { failure: 'network', retryable: true }],
])('a stall %s is given up on', async (_, script, error) => {
  const { api, ask } = await connect({ stallMs: 500 });
  api.reply(script);
  await expect(ask()).rejects.toMatchObject(error);
  await Promise.all(api.requests.map(({ closed }) => closed));
});

test('retry-after is passed on', async () => {
  const { api, ask } = await connect();
  api.reply(httpError(429, { headers: { 'retry-after': '7' } }));
  await expect(ask()).rejects.toMatchObject({ retryAfterMs: 7000 });
});

test("the API's own refusals are told apart", async () => {
  const { api, ask, model, connection } = await connect({ contextLimit: 1000 });
  await expect(testModel(model, 'claude-none', never)).rejects.toMatchObject({ failure: 'unknown-model' });
  await expect(ask({ system: 'word '.repeat(1000) })).rejects.toMatchObject({ failure: 'context-full' });

  api.reply(thinking('Hm.'), 'OK');
  const [hello] = request().messages;
  const messages = [hello, { role: 'assistant', content: (await ask()).blocks } as const, hello];
  await expect(ask({ system: 'Changed.', messages })).rejects.toMatchObject({ failure: 'thinking-mismatch' });

  connection.baseUrl = `${api.url}/models`;
  await expect(ask()).rejects.toMatchObject({ failure: 'bad-address' });
  connection.baseUrl = api.url.replace('http', 'https');
  await expect(ask()).rejects.toMatchObject({ failure: 'bad-address' });
  Object.assign(connection, { baseUrl: api.url, apiKey: 'wrong' });
  await expect(model.listModels(never)).rejects.toMatchObject({ failure: 'bad-key', retryable: false });
});

test('a server that is down is a network failure, not a bad key', async () => {
  const { api, ask } = await connect();
  await api.close();
  await expect(ask()).rejects.toMatchObject({ failure: 'network', retryable: true });
});

test.each([
  [{ apiKey: null, baseUrl: null }, 'bad-key'],
  [{ apiKey: 'ｓｋ-secret', baseUrl: null }, 'bad-key'],
  [{ apiKey: 'secret', baseUrl: 'localhost:11434' }, 'bad-address'],
  [{ apiKey: 'secret', baseUrl: 'http://' }, 'bad-address'],
])('%j is refused before anything is sent', async (connection, failure) => {
  const http = { request: jest.fn() };
  const error = await connectTo(http, { ...CLAUDE, ...connection })
    .listModels(never)
    .catch((error) => error);
  expect(error.failure).toBe(failure);
  expect(error.message).not.toContain('secret');
  expect(http.request).not.toHaveBeenCalled();
});
