import { connect as connectTo } from '../../../src/model/connect';
import type { Api } from '../../../src/model/providers';
import {
  brokenToolUse,
  drop,
  endEarly,
  errorEvent,
  httpError,
  recorded,
  stall,
  stop,
  text,
} from '../../support/fake-api';
import { connect, never, request } from '../anthropic/harness';

async function connectIn(api: Api, stallMs?: number) {
  const connected = await connect({ stallMs });
  Object.assign(connected.connection, { provider: 'other', api, baseUrl: `${connected.api.url}/v1` });
  return { ...connected, ask: () => connected.ask({ model: 'qwen3' }) };
}

const said = (status: number, message: string, code?: string) =>
  httpError(status, { body: JSON.stringify({ error: { message, code } }) });
const chunks = (...deltas: object[]) =>
  recorded(
    [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: 'stop' }]
      .map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`)
      .join(''),
  );

describe.each(['chat', 'responses'] as const)('%s', (dialect) => {
  test.each([
    ['no quota', said(429, 'You exceeded your current quota', 'insufficient_quota'), 'billing', false],
    ['a limit on tokens a minute', said(429, 'The input token count is over your rate limit'), 'rate-limit', true],
    ["OpenAI's overflow", said(400, 'Your input exceeds the context window of this model'), 'context-full', false],
    [
      "Gemini's overflow",
      httpError(400, { body: '[{"error":{"message":"The input token count (9) is over"}}]' }),
      'context-full',
      false,
    ],
    [
      "LM Studio's overflow",
      httpError(400, { body: '{"error":"9 is greater than the context length"}' }),
      'context-full',
      false,
    ],
    ["Ollama's overflow", said(400, 'prompt too long'), 'context-full', false],
    ["Gemini's bad key", said(400, 'API key not valid. Please pass a valid API key.'), 'bad-key', false],
    ["OpenRouter's unknown model", said(400, 'x is not a valid model ID'), 'unknown-model', false],
    ['a model without vision', said(500, 'image input is not supported'), 'no-images', false],
    ['a web page', httpError(200, { body: '<html>Hello</html>' }), 'bad-address', false],
    ['a missing page', httpError(404, { body: '<html>No model here</html>' }), 'bad-address', false],
    ['a redirect', httpError(307, { headers: { location: '/login' } }), 'bad-address', false],
    ['a dropped connection', text('Half', drop()), 'network', true],
    ['an early end', text('Half', endEarly()), 'server', true],
    ['overload midway', text('Half', errorEvent()), 'overloaded', true],
  ])('%s is classified after one attempt', async (_, script, failure, retryable) => {
    const { api, ask } = await connectIn(dialect);
    api.reply(script);
    await expect(ask()).rejects.toMatchObject({ failure, retryable });
    expect(api.requests).toHaveLength(1);
  });

  test('a server that never answers is not tried again, and one that stalls midway is', async () => {
    const { api, ask } = await connectIn(dialect, 500);
    api.reply(stall()).reply(text('Half', stall()));
    await expect(ask()).rejects.toMatchObject({ failure: 'no-answer', retryable: false });
    await expect(ask()).rejects.toMatchObject({ failure: 'network', retryable: true });
  });

  test('a call that was cut off does not count as one, and a malformed one keeps its text', async () => {
    const { api, ask } = await connectIn(dialect);
    api.reply(brokenToolUse('read', '{"path": "a'), stop('max_tokens')).reply(brokenToolUse('read', '{"path": ]'));
    expect(await ask()).toMatchObject({ stop: 'output-limit' });
    expect(await ask()).toMatchObject({ stop: 'calls', blocks: [{ input: '{"path": ]' }] });
  });

  test('any usual form of the address works, and nothing is taken from the environment', async () => {
    const { api, ask, connection, model } = await connectIn(dialect);
    const environment = jest.replaceProperty(process, 'env', { ...process.env, OPENAI_ORG_ID: 'from-env' });
    api.always('OK');
    for (const end of ['', '/', '/v1/', '/v1/chat/completions', '/v1/responses']) {
      connection.baseUrl = api.url + end;
      expect(await ask()).toMatchObject({ stop: 'done' });
    }
    environment.restore();
    expect(JSON.stringify(api.lastRequest.headers)).not.toContain('from-env');
    expect(await model.listModels(never)).toContainEqual({ id: 'qwen3', name: 'qwen3' });
  });
});

test.each(['chat', 'responses', 'messages'] as const)('a key with no address goes nowhere in %s', async (api) => {
  const http = { request: jest.fn() };
  const connection = { id: 'a', provider: 'other' as const, api, apiKey: 'key', baseUrl: null, model: '', models: [] };
  await expect(connectTo(http, connection).stream(request(), () => {}, never)).rejects.toMatchObject({
    failure: 'bad-address',
  });
  expect(http.request).not.toHaveBeenCalled();
});

const call = (fields: object, name: string | undefined, json: string) => ({
  tool_calls: [{ ...fields, function: { name, arguments: json } }],
});

test.each([
  [
    'by index, interleaved',
    [
      call({ index: 0, id: 'x' }, 'read', '{"n"'),
      call({ index: 1, id: 'y' }, 'list', '{"n"'),
      call({ index: 0 }, undefined, ':1}'),
      call({ index: 1 }, '', ':2}'),
    ],
  ],
  [
    'by id',
    [call({ id: 'x' }, 'read', '{"n"'), call({ id: 'y' }, 'list', '{"n":2}'), call({ id: 'x' }, undefined, ':1}')],
  ],
  ['all at index 0', [call({ index: 0, id: 'x' }, 'read', '{"n":1}'), call({ index: 0, id: 'y' }, 'list', '{"n":2}')]],
  ['with neither index nor id', [call({ id: '' }, 'read', '{"n":1}'), call({ id: '' }, 'list', '{"n":2}')]],
])('parallel calls are told apart %s', async (_, deltas) => {
  const { api, ask } = await connectIn('chat');
  api.reply(chunks(...deltas));
  expect(await ask()).toMatchObject({
    stop: 'calls',
    blocks: [
      { name: 'read', input: { n: 1 } },
      { name: 'list', input: { n: 2 } },
    ],
  });
});
