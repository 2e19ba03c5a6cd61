import { callsIn, finish, noticesIn, once, openAgent, textIn, until } from '../support/agent';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Attachment } from '../../src/chat/draft';
import { formatCost } from '../../src/ui/base/format';
import { openAgentOn, type ServerName, SERVERS } from '../support/dialects';
import {
  brokenToolUse,
  type FakeApi,
  httpError,
  recorded,
  stall,
  startFakeApi,
  stop,
  text,
  thinking,
  toolUse,
  usage,
} from '../support/fake-api';

type Agent = Awaited<ReturnType<typeof openAgent>>;

const NAMES = Object.keys(SERVERS) as ServerName[];
const image: Attachment = {
  kind: 'image',
  name: 'a.png',
  mediaType: 'image/png',
  base64: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
};
const pdf: Attachment = { kind: 'pdf', name: 'a.pdf', base64: Buffer.from('%PDF-1.4').toString('base64') };

const others: FakeApi[] = [];
afterEach(() => Promise.all(others.splice(0).map((api) => api.close())));

/** Adds a connection to a fake of its own, and gives it to the chat. */
async function moveTo(agent: Agent, name: ServerName) {
  const { provider, api: dialect, model, rules } = SERVERS[name];
  const api = await startFakeApi({ key: `key-of-${provider}`, provider: rules, localModels: [model] });
  others.push(api);
  const { connections } = agent.services.settings;
  const { id } = connections.add(provider);
  connections.update(id, { api: dialect, baseUrl: `${api.url}/v1`, apiKey: api.key, model });
  agent.chat.choose({ connection: id, model });
  return Object.assign(api.always('OK'), { id });
}

const readsPdfs = (agent: Agent) =>
  jest.spyOn(agent.services.media, 'pdfText').mockResolvedValue({ pages: [{ number: 1, text: 'heron' }] } as never);
const makePrivate = (agent: Agent, path: string) =>
  writeFileSync(join(agent.root, path), `---\nprivate: true\n---\n${agent.text(path)}`);

test.each(NAMES)('%s: reasoning, parallel calls and an edit, a restart, and then a summary', async (name) => {
  const agent = await openAgentOn(name, { 'a.md': 'one' });
  const { api } = agent;
  await agent.services.settings.update({ effort: 'max' });
  api.reply(
    thinking('Look first.'),
    'Reading.',
    toolUse('read', { path: 'a.md' }),
    toolUse('read', { path: 'none.md' }),
  );
  api.reply(toolUse('edit', { path: 'a.md', edits: [{ old_text: 'one', new_text: '二' }] }));
  api.reply(thinking('Over.'), 'Done.');
  const turn = await agent.run('Change it', once);
  expect([turn.end, api.rejections, agent.text('a.md')]).toEqual([{ kind: 'done' }, [], '二']);
  expect(api.requests[1].toolResults).toMatchObject([{ isError: false }, { isError: true }]);
  const hidesReasoning = name === 'Gemini' || name === 'OpenAI chat';
  expect(turn.items.some((item) => item.kind === 'thinking' && item.text === 'Look first.')).toBe(!hidesReasoning);

  await agent.restart();
  api.reply('Still here.', usage({ prompt_tokens: 2e6, input_tokens: 2e6 }));
  await agent.run('Again');
  expect(api.lastRequest.wire.includes('Look first.')).toBe(!hidesReasoning);
  expect(api.lastRequest.wire).not.toContain('skip_thought');
  api.reply('A summary.').reply('Go on.');
  expect([textIn(await agent.run('More')), api.rejections]).toEqual(['Go on.', []]);
});

test('one chat goes through every provider and back to Claude, each with its own key', async () => {
  const agent = await openAgent({ 'a.md': 'one' });
  agent.api
    .reply(thinking('Claude thinks.'), toolUse('read', { path: 'a.md' }, `toolu_${'x'.repeat(50)}`))
    .reply('Read.');
  await agent.run({ text: 'Look', attachments: [image] });
  for (const name of NAMES) {
    const api = await moveTo(agent, name);
    api.reply(thinking(`${name} thinks.`), toolUse('read', { path: 'a.md' }, `functions.read:${NAMES.indexOf(name)}`));
    expect([name, (await agent.run('And you?')).end, api.rejections]).toEqual([name, { kind: 'done' }, []]);
    expect(api.requests[0].wire).toContain('Read.');
    expect(api.requests[0].wire).not.toContain('thinks.');
  }
  agent.chat.choose({ connection: 'first', model: 'claude-sonnet-5-6', effort: 'high' });
  agent.api.reply('Back.');
  expect([textIn(await agent.run('Home')), agent.api.rejections]).toEqual(['Back.', []]);
  expect(agent.api.lastRequest.body).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'high' } });
});

describe("a chat's model", () => {
  test('outlasts a rewind, a fork, a restart and another default, and is in nothing that syncs', async () => {
    const agent = await openAgent();
    const local = await moveTo(agent, 'Ollama');
    await agent.chat.rewind((await agent.run('One')).id);
    const { id } = await agent.run('Two');
    await agent.restart();
    agent.services.settings.connections.prefer('first');
    await agent.run('Three');
    expect(readFileSync(agent.logFile(), 'utf8')).not.toContain(local.id);
    agent.chat = await agent.chat.fork(id);
    await agent.run('Four');
    expect([local.requests.length, agent.api.requests.length]).toEqual([4, 0]);
    expect(agent.services.chats.create().target()?.connection.id).toBe('first');
  });

  test('is not replaced by another when its connection is removed', async () => {
    const agent = await openAgent();
    const local = await moveTo(agent, 'Ollama');
    await agent.run('One');
    agent.services.settings.connections.remove(local.id);
    expect((await agent.run('Two')).end).toMatchObject({ failure: 'no-connection' });
    expect([agent.api.requests, agent.app.secretStorage.getSecret(`consilience-api-key-${local.id}`)]).toEqual([
      [],
      '',
    ]);
  });

  test('changes with the next request of a running turn', async () => {
    const agent = await openAgent();
    agent.api.reply(toolUse('write', { path: 'a.md', content: 'a' }));
    agent.send('Write');
    await until(agent.chat, ({ question }) => question);
    const other = await moveTo(agent, 'Gemini');
    expect((await finish(agent.chat, once)).end).toEqual({ kind: 'done' });
    expect([agent.api.requests.length, other.lastToolResults().length]).toEqual([1, 1]);
  });
});

describe('a chat that goes to another place', () => {
  async function afterReading() {
    const agent = await openAgent({ 'Open.md': 'heron', 'Diary.md': 'walrus' });
    agent.api.reply(toolUse('read', { path: 'Open.md' })).reply('It is a bird.');
    await agent.run('First question');
    agent.api.reply(toolUse('read', { path: 'Diary.md' })).reply('It is about a walrus.');
    await agent.run('Second question');
    agent.api.reply('The walrus again.');
    await agent.run('Third question');
    return agent;
  }

  test('takes no note that has become private, and no reply that may quote it', async () => {
    const agent = await afterReading();
    makePrivate(agent, 'Diary.md');
    await agent.restart();
    const next = await moveTo(agent, 'OpenAI');
    next.reply('A fresh reply.');
    const turn = await agent.run('Fourth question');
    const third = await moveTo(agent, 'Gemini');
    await agent.run('Fifth question');
    for (const { wire } of [next.lastRequest, third.lastRequest]) {
      expect(wire).not.toMatch(/walrus|Diary/);
      expect(wire).toMatch(/heron.*It is a bird.*Second question.*Third question.*Fourth question/);
    }
    expect(third.lastRequest.wire).toContain('A fresh reply.');
    expect(noticesIn(turn)).toMatchObject([{ kind: 'withheld', paths: ['Diary.md'] }, { forPrivacy: true }]);
    expect(JSON.stringify(callsIn(agent.chat.view().turns[1]))).toContain('walrus');
  });

  test('takes no name in a private folder that a reply held, also once that file cannot be followed', async () => {
    const agent = await openAgent({ 'Diary/Walrus.md': 'Tusks', 'Diary/Other.md': '' });
    await agent.services.settings.update({ privateFolders: ['Diary'] });
    agent.api.reply(toolUse('read', { path: 'Diary/Walrus.md' })).reply('Closed to me.');
    await agent.run('First question');
    await agent.restart(() => rmSync(join(agent.root, 'Diary/Walrus.md')));
    const next = await moveTo(agent, 'OpenAI');
    await agent.run('Second question');
    expect(next.lastRequest.wire).not.toContain('Walrus');
  });

  test.each(["mv 'My Walrus.md' Other.md", 'cat Walrus.md Other.md', 'See `My Walrus.md`.'])(
    'takes no name that has become private in %s',
    async (words) => {
      const agent = await openAgent({ 'My Walrus.md': '', 'Walrus.md': '' });
      agent.api.reply(words);
      await agent.run('First question');
      makePrivate(agent, words.includes('My') ? 'My Walrus.md' : 'Walrus.md');
      const next = await moveTo(agent, 'OpenAI');
      await agent.run('Second question');
      expect(next.lastRequest.wire).not.toContain('Walrus');
    },
  );

  test('is judged again after a failure, and after the judgement is rewound', async () => {
    const agent = await afterReading();
    const next = await moveTo(agent, 'Ollama');
    next.reply(httpError(401));
    const { id } = await agent.run('Fourth question');
    makePrivate(agent, 'Diary.md');
    await agent.chat.retry();
    await finish(agent.chat);
    await agent.chat.rewind(id);
    await agent.run('Again');
    expect(next.requests.map(({ wire }) => wire.includes('walrus'))).toEqual([true, false, false]);
  });

  test('takes no reply that only names a private note', async () => {
    const agent = await openAgent({ 'Diary.md': 'walrus' });
    agent.api.reply('See [[Diary.md]].');
    await agent.run('Where?');
    makePrivate(agent, 'Diary.md');
    const next = await moveTo(agent, 'Ollama');
    await agent.run('And now?');
    expect(next.lastRequest.wire).not.toContain('Diary');
  });
});

describe('attachments', () => {
  test('a PDF goes as text, once, when Retry has a model that takes none', async () => {
    const agent = await openAgent();
    readsPdfs(agent);
    agent.api.reply(httpError(404, { message: 'model: unknown' }));
    await agent.run({ text: 'Read this', attachments: [pdf] });
    const local = await moveTo(agent, 'Ollama');
    await agent.chat.retry();
    await finish(agent.chat);
    await agent.run('Again');
    expect(local.requests.map(({ wire }) => wire.match(/heron/g)?.length)).toEqual([1, 1]);
  });

  test.each(['OpenAI', 'OpenAI chat'] as const)('%s gets images and PDFs as they are', async (name) => {
    const agent = await openAgentOn(name);
    agent.api.reply('Seen.');
    await agent.run({ text: 'Look', attachments: [image, pdf] });
    expect(agent.api.lastRequest.body.messages[0].content).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ type: 'image' }),
        expect.objectContaining({ type: 'document' }),
      ]),
    );
  });

  test('a model that refuses images is asked without them, and the user is told', async () => {
    const agent = await openAgentOn('llama-server');
    agent.api.reply(httpError(500, { message: 'image input is not supported' })).reply('I see none.');
    const turn = await agent.run({ text: 'Look', attachments: [image] });
    expect([turn.end, noticesIn(turn)]).toEqual([{ kind: 'done' }, [{ kind: 'no-images' }]]);
    expect(agent.api.lastRequest.userText).toContain('An image is left out');
  });
});

test('cost is what the server says, the price that was entered, or nothing on this device', async () => {
  const agent = await openAgentOn('Ollama');
  agent.api.always(
    'OK',
    usage({ prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 500 } }),
  );
  expect((await agent.run('One')).cost).toBe(0);
  agent.services.settings.connections.update('first', {
    models: [{ id: 'qwen3', price: { input: 2, cacheRead: 1, output: 10 } }],
  });
  expect((await agent.run('Two')).cost).toBeCloseTo(0.0025, 9);
  agent.api.reply('OK', usage({ cost: 0.5 }));
  expect((await agent.run('Three')).cost).toBe(0.5);
});

test('what is known of the cost stays, and still pauses a turn, beside replies with no known price', async () => {
  const agent = await openAgentOn('DeepSeek');
  agent.api
    .reply('OK')
    .reply('OK', usage({ cost: 0.5 }))
    .reply('OK');
  const shown = [];
  for (const text of ['One', 'Two', 'Three'])
    shown.push([formatCost(await agent.run(text)), formatCost(agent.chat.view())]);
  expect(shown).toEqual([
    ['', ''],
    ['$0.50', '$0.50+'],
    ['', '$0.50+'],
  ]);

  agent.api
    .reply(toolUse('list', {}))
    .reply(toolUse('list', {}), usage({ cost: 6 }))
    .reply('OK');
  const { cards } = await agent.run('Four', once);
  expect(cards.map(({ card }) => card)).toEqual([{ kind: 'budget', steps: 2, cost: 6, unpriced: true }]);
});

describe('servers and models that bend the rules', () => {
  test('a call runs though its reply ends with end_turn, and events need no usage', async () => {
    const agent = await openAgent({ 'a.md': 'one' });
    const events = [
      { type: 'message_start', message: { id: 'm', role: 'assistant', content: [] } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: 'Read.' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
      { type: 'message_stop' },
    ];
    agent.api.reply(toolUse('read', { path: 'a.md' }), stop('end_turn'));
    agent.api.reply(
      recorded(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')),
    );
    const turn = await agent.run('Read');
    expect([callsIn(turn)[0].outcome, textIn(turn), noticesIn(turn)]).toEqual([{ kind: 'ran' }, 'Read.', []]);
  });

  test('inputs are taken where their meaning is plain, and malformed ones go back as errors', async () => {
    const agent = await openAgentOn('Ollama', { 'a.md': 'one two' });
    agent.api.reply(
      toolUse('read', { path: 'a.md' }),
      toolUse('grep', { pattern: 'one', path: '', folder: null }),
      brokenToolUse('list', '{"a'),
    );
    agent.api
      .reply(toolUse('edit', { path: 'a.md', edits: JSON.stringify([{ old_text: ' two', new_text: '' }]) }))
      .reply('Done.');
    const turn = await agent.run('Change it', once);
    expect(callsIn(turn).map(({ outcome }) => outcome?.kind)).toEqual(['ran', 'ran', 'failed', 'ran']);
    expect([agent.text('a.md'), agent.api.rejections]).toEqual(['one', []]);
  });

  test.each([openAgent, () => openAgentOn('Ollama')])(
    '<think> at the start is thinking, and is not sent back',
    async (open) => {
      const agent = await open();
      const shown = new Set<string>();
      agent.chat.subscribe(() => shown.add(agent.chat.view().turns.map(textIn).join()));
      agent.api.reply(text('\n<th', 'ink>Hm', 'm.</think>\n\n', 'Yes <think>.')).reply('OK');
      expect((await agent.run('Well?')).items).toMatchObject([
        { kind: 'thinking', text: 'Hmm.' },
        { text: 'Yes <think>.' },
      ]);
      expect([...shown]).toEqual(['', 'Yes <think>.']);
      await agent.run('Again');
      expect(agent.api.lastRequest.wire).not.toContain('Hmm');
    },
  );

  test('a request that is never answered can be sent again, without ending the turn', async () => {
    const agent = await openAgent();
    agent.api.reply(stall()).reply('At last.');
    agent.send('Hello');
    const { closed } = await agent.api.request(0);
    agent.chat.view().waiting!.retry();
    await closed;
    expect([textIn(await finish(agent.chat)), agent.chat.view().waiting]).toEqual(['At last.', undefined]);
  });
});
