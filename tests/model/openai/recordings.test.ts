/** Replies recorded from real servers, played into a chat. They lie outside the project, and are skipped without it. */
import { callsIn, openAgent, textIn } from '../../support/agent';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';

const FOLDER = join(__dirname, '../../../../shared/data/streams-openai');
const withData = existsSync(FOLDER) ? test : test.skip;

const framed = (lines: string) =>
  lines
    .trim()
    .split('\n')
    .map((line) => `data: ${line}\n\n`)
    .join('');
const LAST = {
  chat: JSON.stringify({ choices: [{ message: { content: '' }, finish_reason: 'stop' }] }),
  responses: JSON.stringify({ status: 'completed', output: [] }),
};

/** Each request gets the file's next response, and then an empty one. */
async function play(file: string) {
  const api = file.startsWith('chat') ? 'chat' : 'responses';
  const text = readFileSync(join(FOLDER, file), 'utf8');
  const bodies = file.endsWith('.jsonl') ? text.split(/^(?=\{"type":"response\.created")/m).map(framed) : [text];
  const requests: any[] = [];
  const server = createServer(async (request, response) => {
    requests.push(JSON.parse(Buffer.concat(await request.toArray()).toString()));
    const body = file.includes('429') ? text : (bodies.shift() ?? LAST[api]);
    const type = body.startsWith('{') ? 'application/json' : 'text/event-stream';
    response.writeHead(file.includes('429') ? 429 : 200, { 'content-type': type, 'retry-after': '0' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const agent = await openAgent({}, { api, baseUrl, model: 'recorded' });
  const turn = await agent.run('Go');
  if (turn.end?.kind === 'done') await agent.run('Again');
  server.close();
  const thinking = turn.items.flatMap((item) => (item.kind === 'thinking' ? item.text : []));
  const calls = callsIn(turn).map(({ name, input }) => [name, input]);
  const sentBack = requests.at(-1).input ?? requests.at(-1).messages.filter(({ role }) => role === 'assistant');
  return { end: turn.end, text: textIn(turn), thinking, calls, usage: turn.usage, cost: turn.cost, sentBack };
}

const has = expect.stringContaining;
const long = expect.stringMatching(/^.{200,}$/);
const including = (...items: object[]) => expect.arrayContaining(items.map((item) => expect.objectContaining(item)));
const weather = [['weather', { location: 'San Francisco' }]];

const EXPECTED: Record<string, object> = {
  'chat-azure-empty-choices.jsonl': { text: 'Capital of Denmark.' },
  'chat-deepseek-reasoning-tool.jsonl': {
    thinking: [has('weather')],
    calls: weather,
    usage: { input: 19, cacheRead: 320, output: 83 },
    sentBack: [{ reasoning_content: has('weather') }],
  },
  'chat-gemini-empty-id.json': {
    calls: [['get_current_time', {}]],
    usage: { input: 35, output: 74 },
    sentBack: [{ extra_content: { google: { thought_signature: long } }, tool_calls: [{ id: has('call_') }] }],
  },
  'chat-groq-tool.jsonl': { calls: [['weather', {}]], usage: { input: 210, output: 15 } },
  'chat-mistral-content-array.jsonl': { thinking: [has('asking for 2+2')], text: '2 + 2 = 4' },
  'chat-mistral-empty-name.jsonl': { calls: [['webSearchTool', { query: 'current Berlin weather' }]] },
  'chat-mistral-no-index.jsonl': { calls: weather, sentBack: [{ tool_calls: [{ id: 'gSIMJiOkT' }] }] },
  'chat-ollama-tool.json': {
    calls: [['final_result', { city: 'Paris', country: 'France' }]],
    sentBack: [{ reasoning: has('capital of France') }],
  },
  'chat-openai-answer.sse': { text: 'The capital of the UK is London.' },
  'chat-openai-tool.sse': { calls: [['get_capital', { country: 'UK' }]] },
  'chat-openrouter-429.json': { end: { kind: 'failed', failure: 'rate-limit', detail: has('rate-limited upstream') } },
  'chat-openrouter-encrypted-reasoning.sse': {
    text: expect.stringMatching(/\w/),
    sentBack: [{ reasoning_details: [{ type: 'reasoning.encrypted', data: long }] }],
  },
  'chat-openrouter-error-midstream.sse': { end: { kind: 'failed', detail: 'Token limit reached' }, calls: [] },
  'chat-openrouter-signed-reasoning.sse': {
    thinking: ['This is a simple arithmetic question. 2+2 equals 4.'],
    text: '2 + 2 = 4',
    cost: 0.000669,
    sentBack: [
      { reasoning_details: [{ text: 'This is a simple arithmetic question. 2+2 equals 4.', signature: long }] },
    ],
  },
  'responses-deepseek-tool.sse': {
    thinking: [has('The user asks about')],
    calls: [['get_temperature', { city: 'Tokyo' }]],
    usage: { input: 110, cacheRead: 256, output: 59 },
  },
  'responses-lmstudio-tool.jsonl': {
    thinking: [has('The user is asking')],
    text: has("I'll get the current"),
    calls: weather,
  },
  'responses-openai-encrypted-4-steps.jsonl': {
    thinking: [has('Calculating')],
    calls: [12, 19, 57].map((a) => ['calculator', { a }]),
    text: has('570'),
    sentBack: including({ type: 'reasoning', encrypted_content: long }, { id: has('fc_'), status: 'completed' }),
  },
  'responses-openai-failed.jsonl': { end: { kind: 'failed', failure: 'billing', detail: has('quota') } },
  'responses-openai-phase-tool.sse': {
    text: has('check the capit'),
    calls: [['get_capital', { country: 'PotatoLand' }]],
    sentBack: including({ type: 'reasoning', encrypted_content: long }, { phase: 'commentary' }),
  },
};

withData('every recording is covered', () => {
  expect(
    readdirSync(FOLDER)
      .filter((name) => /^(chat|responses)-/.test(name))
      .sort(),
  ).toEqual(Object.keys(EXPECTED));
});

withData.each(Object.entries(EXPECTED))('%s', async (file, expected) => {
  expect(await play(file)).toMatchObject({ end: { kind: 'done' }, ...expected });
});
