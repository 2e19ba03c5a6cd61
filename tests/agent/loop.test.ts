import { callsIn, deny, finish, noticesIn, once, openAgent, textIn, until } from '../support/agent';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import {
  brokenToolUse,
  citeWeb,
  drop,
  errorEvent,
  hold,
  httpError,
  pendingSearch,
  refusal,
  searchResults,
  stop,
  text,
  thinking,
  toolUse,
  usage,
  webSearch,
} from '../support/fake-api';

const NOTES = { 'a.md': 'alpha\n', 'b.md': 'beta\n' };
const now = { headers: { 'retry-after': '0' } };
const kinds = (turn) => turn.items.map(({ kind }) => kind);

test('thinks, reads side by side and answers, and the thread is the same after a restart', async () => {
  const agent = await openAgent(NOTES);
  agent.api.reply(thinking('Look first.'), toolUse('read', { path: 'a.md' }), toolUse('read', { path: 'b.md' }));
  agent.api.reply('Both are Greek.');
  const turn = await agent.run('What do they say?');

  expect(kinds(turn)).toEqual(['thinking', 'reads', 'text']);
  expect(agent.api.lastToolResults().map(({ text }) => text)).toEqual([
    expect.stringContaining('alpha'),
    expect.stringContaining('beta'),
  ]);
  expect(callsIn(turn)[0]).toMatchObject({ outcome: { kind: 'ran' }, allowedBy: { by: 'mode', mode: 'ask' } });
  const before = agent.chat.view().turns;
  await agent.restart();
  expect(agent.chat.view().turns).toEqual(before);
  agent.api.reply('Still here.');
  expect((await agent.run('And now?')).end).toEqual({ kind: 'done' });
  expect(JSON.stringify(agent.api.lastRequest.body)).toContain('Look first.');
});

test('a long turn reads nine tenths of its input from the cache', async () => {
  const agent = await openAgent({ 'a.md': 'A line of an ordinary note.\n'.repeat(60) });
  for (let step = 0; step < 30; step++) agent.api.reply(thinking(`Step ${step}`), toolUse('read', { path: 'a.md' }));
  agent.api.reply('Done.');
  const { usage } = await agent.run('Go');
  expect(usage.cacheRead / (usage.cacheRead + usage.cacheWrite + usage.input)).toBeGreaterThan(0.9);
});

test('an unknown tool and bad input come back as errors that the model can act on', async () => {
  const agent = await openAgent(NOTES);
  agent.api.reply(toolUse('teleport'), toolUse('read', { file: 'a.md' }));
  agent.api.reply('Sorry.');
  await agent.run('Go');
  expect(agent.api.lastToolResults()).toMatchObject([
    { isError: true, text: expect.stringContaining('no tool named teleport') },
    { isError: true, text: expect.stringContaining('path') },
  ]);
});

describe('failures', () => {
  test('retries are shown, and text from a broken stream is not repeated', async () => {
    const agent = await openAgent();
    agent.api.reply(httpError(529, now));
    agent.api.reply(text('Half of', drop()));
    agent.api.reply(text('Half', errorEvent()));
    agent.api.reply('Whole.');
    const turn = await agent.run('Hello');
    expect(noticesIn(turn).map(({ failure }: any) => failure)).toEqual(['overloaded', 'network', 'overloaded']);
    expect(textIn(turn)).toBe('Whole.');
  });

  test.each([
    [401, 'bad-key', 1],
    [529, 'overloaded', 5],
  ])('status %i ends the turn as %s, keeps the message, and can be retried', async (status, failure, attempts) => {
    const agent = await openAgent();
    for (let attempt = 0; attempt < attempts; attempt++) agent.api.reply(httpError(status, now));
    expect(await agent.run('Keep me')).toMatchObject({ draft: { text: 'Keep me' }, end: { kind: 'failed', failure } });
    agent.api.reply('Back.');
    await agent.chat.retry();
    expect(textIn(await finish(agent.chat))).toBe('Back.');
    expect(agent.api.lastRequest.userText.match(/Keep me/g)).toHaveLength(1);
  });

  test('an attachment that the API rejects does not spoil later turns', async () => {
    const agent = await openAgent();
    const broken = { kind: 'image', name: 'x.png', mediaType: 'image/png', base64: 'AAAA' } as const;
    expect((await agent.run({ text: 'Look', attachments: [broken] })).end).toMatchObject({
      failure: 'invalid-request',
    });
    agent.api.reply('Fine.');
    expect((await agent.run('Never mind')).end).toEqual({ kind: 'done' });
  });

  test('retrying after a refusal keeps the steps before it, and their undo', async () => {
    const agent = await openAgent(NOTES);
    agent.api.reply(toolUse('write', { path: 'c.md', content: 'new\n' }));
    agent.api.reply(refusal('No.'));
    agent.api.reply('Done.');
    await agent.run('Create', once);
    await agent.chat.retry();
    expect(await finish(agent.chat)).toMatchObject({ end: { kind: 'done' }, changes: [{ path: 'c.md' }] });
  });

  test('thinking is dropped when the instructions or the model change, and when the API refuses it', async () => {
    const agent = await openAgent();
    agent.api.always([thinking('Hmm.'), 'Yes.']);
    await agent.run('One');
    await agent.app.vault.create('AGENTS.md', 'Answer in haiku.');
    await agent.run('Two');
    expect(agent.api.lastRequest.system).toContain('Answer in haiku.');
    await agent.services.settings.update({ model: 'claude-haiku-4-5' });
    await agent.run('Three');
    expect(agent.api.rejections).toEqual([]);

    await agent.restart(() =>
      writeFileSync(agent.logFile(), readFileSync(agent.logFile(), 'utf8').replaceAll('Two', 'Deux')),
    );
    expect((await agent.run('Four')).end).toEqual({ kind: 'done' });
    expect((await agent.run('Five')).end).toEqual({ kind: 'done' });
    expect(agent.api.rejections).toHaveLength(1);
  });
});

describe('stop reasons', () => {
  test('a cut-off call never runs, and is asked for again with more room', async () => {
    const agent = await openAgent();
    agent.chat.setMode('full-access');
    agent.api.reply(brokenToolUse('write', '{"path":"half.md","content":"ha'), stop('max_tokens'));
    agent.api.reply('Done.');
    await agent.run('Write');
    const [first, second] = agent.api.requests.map(({ body }) => body);
    expect(second.max_tokens).toBeGreaterThan(first.max_tokens);
    expect(agent.exists('half.md')).toBe(false);
  });

  test('cut-off text is kept and continued', async () => {
    const agent = await openAgent();
    agent.api.reply(thinking('Long.'), 'Once upon', stop('max_tokens'));
    agent.api.reply(thinking('On.'), ' a time.');
    expect(textIn(await agent.run('Tell'))).toBe('Once upon a time.');
    expect(agent.api.lastRequest.userText).toContain('cut off');
  });

  test.each([
    ['a refusal', refusal('Not this.'), { kind: 'refused', explanation: 'Not this.' }],
    [
      'a reply that failed its schema',
      stop('schema_enforcement_failed'),
      { kind: 'failed', failure: 'unusable-reply' },
    ],
  ])('%s is discarded and runs nothing', async (_, ending, end) => {
    const agent = await openAgent();
    agent.chat.setMode('full-access');
    agent.api.reply('Partial', toolUse('write', { path: 'x.md', content: 'x' }), ending);
    expect(await agent.run('Go')).toMatchObject({ end, items: [] });
    expect(agent.exists('x.md')).toBe(false);
    agent.api.reply('Next.');
    expect((await agent.run('Other')).end).toEqual({ kind: 'done' });
  });

  test('an empty reply is not replayed', async () => {
    const agent = await openAgent();
    agent.api.reply(thinking('Nothing to say.'), stop('end_turn'));
    agent.api.reply('Now I do.');
    await agent.run('One');
    expect(textIn(await agent.run('Two'))).toBe('Now I do.');
  });

  test('a paused search is resumed; searches fold into one item, with citations', async () => {
    const agent = await openAgent();
    const page = { url: 'https://example.com/a', title: 'A' };
    agent.api.reply(webSearch('first', [page]), pendingSearch('second'));
    agent.api.reply(searchResults([page]), text('It rains.', citeWeb(page.url, 'A')), text(' Truly.'));
    const turn = await agent.run('Weather?');
    expect(turn.items).toMatchObject([
      { kind: 'web-searches', searches: [{ query: 'first' }, { query: 'second', results: [page] }] },
      { kind: 'text', text: 'It rains. Truly.', citations: [{ end: 9, url: page.url }] },
    ]);
  });
});

describe('Stop leaves a chat that can go on', () => {
  async function goesOn(agent) {
    agent.api.reply('Going on.');
    expect(textIn(await agent.run('Go on'))).toBe('Going on.');
    expect(agent.api.rejections).toEqual([]);
  }

  test.each([
    ['before the reply', (gate) => [gate, 'Late'], ''],
    ['while thinking', (gate) => [thinking('So', gate, ' far')], ''],
    ['in the text', (gate) => [thinking('Hm.'), text('Half', gate, ' more')], 'Half'],
    ['after a call has streamed', (gate) => ['Reading.', toolUse('read', { path: 'a.md' }), gate], 'Reading.'],
    ['in a web search', (gate) => ['Searching.', pendingSearch('q'), text('x', gate)], 'Searching.\nx'],
  ])('%s', async (_, script, kept) => {
    const agent = await openAgent(NOTES);
    const gate = hold();
    agent.api.reply(script(gate));
    agent.send('Start');
    await gate.reached;
    await until(agent.chat, ({ turns }) => textIn(turns[0]) === kept);
    await agent.chat.stop();
    expect(agent.chat.view().turns[0].end).toEqual({ kind: 'stopped' });
    expect(textIn(agent.chat.view().turns[0])).toBe(kept);
    await goesOn(agent);
  });

  test('and what the stopped request cost is counted', async () => {
    const agent = await openAgent(NOTES);
    agent.api.reply(text('Half', hold()));
    agent.send('Start');
    await until(agent.chat, ({ turns }) => textIn(turns[0]) === 'Half');
    await agent.chat.stop();
    expect(agent.chat.view().usage.cacheWrite).toBe(agent.api.lastRequest.usage.cache_creation_input_tokens);
    expect(agent.chat.view().cost).toBeGreaterThan(0);
  });

  test('and the output of the stopped reply is estimated from its text', async () => {
    const agent = await openAgent(NOTES);
    const said = 'word '.repeat(79) + 'words';
    agent.api.reply(text(said, hold()));
    agent.send('Start');
    await until(agent.chat, ({ turns }) => textIn(turns[0]) === said);
    await agent.chat.stop();
    expect(agent.chat.view().usage.output).toBe(100);
  });

  test('at a card, with a search still open', async () => {
    const agent = await openAgent(NOTES);
    agent.api.reply(
      thinking('Both.'),
      toolUse('write', { path: 'c.md', content: 'c' }),
      toolUse('list'),
      pendingSearch('q'),
      stop('tool_use'),
    );
    agent.send('Start');
    await until(agent.chat, ({ question }) => question);
    await agent.chat.stop();
    expect(callsIn(agent.chat.view().turns[0]).map(({ outcome }) => outcome!.kind)).toEqual(['stopped', 'stopped']);
    expect(agent.exists('c.md')).toBe(false);
    await goesOn(agent);
  });

  test('after a crash at a card, which leaves a torn line', async () => {
    const agent = await openAgent(NOTES);
    agent.api.reply(thinking('Write.'), toolUse('write', { path: 'c.md', content: 'c' }));
    agent.send('Start');
    await until(agent.chat, ({ question }) => question);
    await agent.services.chats.list();
    const atCrash = readFileSync(agent.logFile());
    await agent.restart(() => {
      writeFileSync(agent.logFile(), atCrash);
      appendFileSync(agent.logFile(), '{"type":"approval-ans');
    });
    expect(agent.chat.view()).toMatchObject({ question: null, turns: [{ end: { kind: 'interrupted' } }] });
    await goesOn(agent);
    expect(agent.exists('c.md')).toBe(false);
    await agent.restart();
    expect(agent.chat.view()).toMatchObject({ problem: undefined, turns: [{}, { end: { kind: 'done' } }] });
  });
});

describe('a message typed meanwhile', () => {
  test('reaches the model after the tool results', async () => {
    const agent = await openAgent(NOTES);
    const gate = hold();
    agent.api.reply(gate, toolUse('read', { path: 'a.md' }));
    agent.api.reply('Noted.');
    agent.send('Start');
    await gate.reached;
    agent.send('Also b');
    expect(agent.chat.view().queued).toHaveLength(1);
    gate.release();
    expect(kinds(await finish(agent.chat))).toEqual(['call', 'steering', 'text']);
    expect(agent.api.lastRequest.userText).toContain('Also b');
  });

  test('survives a restart', async () => {
    const agent = await openAgent();
    const gate = hold();
    agent.api.reply(gate, 'Never.');
    agent.send('Start');
    await gate.reached;
    agent.send('Do not lose me');
    await agent.restart();
    expect(agent.chat.view().queued).toEqual([{ text: 'Do not lose me', attachments: [] }]);
  });

  test('starts the next turn when no step is left, and comes back on Stop', async () => {
    const agent = await openAgent();
    const [first, second] = [hold(), hold()];
    agent.api.reply(first, 'One.');
    agent.api.reply(second, 'Two.');
    agent.send('Start');
    await first.reached;
    agent.send('Next');
    first.release();
    await second.reached;
    agent.send('Unsent');
    expect(await agent.chat.stop()).toEqual([{ text: 'Unsent', attachments: [] }]);
    expect(agent.chat.view().turns.map(({ draft }) => draft.text)).toEqual(['Start', 'Next']);
  });
});

describe('long chats', () => {
  test('are compacted before the window fills, in the middle of a turn too', async () => {
    const agent = await openAgent(NOTES);
    agent.api.reply(thinking('Read.'), toolUse('read', { path: 'a.md' }), usage({ input_tokens: 900_000 }));
    agent.api.reply('The user wants a.md explained; it says alpha.');
    agent.api.reply('Explained.');
    const turn = await agent.run('Explain a.md');
    expect(noticesIn(turn)).toMatchObject([{ kind: 'compacted' }]);
    expect(agent.api.lastRequest.body.messages).toHaveLength(1);
    expect(agent.api.lastRequest.userText).toMatch(/it says alpha[^]*Mode: Ask/);
    expect(agent.chat.view().context.used).toBeLessThan(100_000);
  });

  test('a full context is mended by a summary, and the new message is kept word for word', async () => {
    const agent = await openAgent();
    agent.api.reply('word '.repeat(40_000));
    await agent.run('Ramble');
    agent.api.contextLimit = 30_000;
    agent.api.reply('We rambled.');
    agent.api.reply('Short.');
    expect(textIn(await agent.run('Now be brief'))).toBe('Short.');
    expect(agent.api.lastRequest.userText).toMatch(/We rambled[^]*Now be brief/);
  });

  test.each([
    ['first', []],
    ['later', ['Hello']],
  ])('a %s message that cannot fit says so, and the chat goes on', async (_, earlier) => {
    const agent = await openAgent({}, { fake: { contextLimit: 30_000 } });
    agent.api.always('Fine.');
    for (const message of earlier) await agent.run(message);
    const attachments = [{ kind: 'text' as const, name: 'log.txt', text: 'word '.repeat(40_000) }];
    expect((await agent.run({ text: 'Explain', attachments })).end).toMatchObject({ failure: 'context-full' });
    expect((await agent.run('Never mind')).end).toEqual({ kind: 'done' });
  });

  test('an earlier summary goes whole into the next one', async () => {
    const agent = await openAgent({}, { fake: { contextLimit: 30_000 } });
    agent.api.reply('Hi.', usage({ input_tokens: 900_000 }));
    agent.api.reply(`${'Much was said. '.repeat(500)}The venue is Kyoto.`);
    agent.api.reply('word '.repeat(40_000));
    agent.api.always('Fine.');
    for (const message of ['Hello', 'Ramble', 'Now be brief']) await agent.run(message);
    expect(agent.api.requests.at(-2)!.userText).toMatch(/<transcript>[^]*Kyoto/);
  });

  test('what the rounds of a web search are billed for is not taken for the size of the chat', async () => {
    const agent = await openAgent(NOTES);
    agent.api.always('Done.');
    const searches = Array.from({ length: 9 }, (_, n) => webSearch(`q${n}`, [{ url: 'https://a.test/', title: 'A' }]));
    agent.api.reply(...searches, toolUse('list'), usage({ input_tokens: 900_000 }));
    expect(noticesIn(await agent.run('Research'))).toEqual([]);

    const round = (input_tokens: number) => ({ type: 'message', input_tokens, output_tokens: 10 });
    const iterations = [round(500_000), round(510_000)];
    agent.api.reply(searches[0], 'Found.', usage({ input_tokens: 1_010_000, iterations } as any));
    await agent.run('More');
    expect(agent.chat.view().context.used).toBe(510_010);
  });

  test('the open note is sent again when the summary has just replaced it', async () => {
    const agent = await openAgent(NOTES);
    const attachments = [{ kind: 'note' as const, path: 'a.md', active: true }];
    agent.api.reply('Seen.', usage({ input_tokens: 900_000 }));
    agent.api.always('Done.');
    await agent.run({ text: 'Look', attachments });
    expect(noticesIn(await agent.run({ text: 'Again', attachments }))).toMatchObject([{ kind: 'compacted' }]);
    expect(agent.api.lastRequest.userText).toMatch(/alpha[^]*Again/);
  });

  test.each([
    ['steps', { pauseAfterSteps: 2 }, {}],
    ['cost', { pauseAfterCost: 1 }, { output_tokens: 30_000 }],
  ])('a turn pauses to ask after the set %s', async (_, limit, tokens) => {
    const agent = await openAgent(NOTES);
    await agent.services.settings.update(limit);
    agent.api.always(() => [toolUse('list'), usage(tokens)]);
    const turn = await agent.run('Loop', once, deny);
    expect(turn.cards.map(({ card }) => card)).toMatchObject([
      { kind: 'budget', steps: 2 },
      { kind: 'budget', steps: 4 },
    ]);
    expect(turn.end).toEqual({ kind: 'stopped' });
  });
});

test('with no model, search answers, and that turn never reaches a model set up later', async () => {
  const agent = await openAgent({ '予定.md': '来週の会議は雨で延期' }, { apiKey: undefined, baseUrl: undefined });
  await agent.indexed();
  expect((await agent.run('会議')).items).toMatchObject([{ kind: 'passages', found: { hits: [{ path: '予定.md' }] } }]);
  agent.services.settings.connections.update('first', { apiKey: agent.api.key, baseUrl: agent.api.url });
  agent.api.reply('Hi.');
  await agent.run('Hello');
  expect(agent.sent()).not.toContain('会議');
});

test('a local model gets no key and only our own tools', async () => {
  const agent = await openAgent(NOTES, { fake: { key: null, localModels: ['qwen3'] } });
  await agent.services.settings.update({ model: 'qwen3' });
  agent.api.reply(toolUse('read', { path: 'a.md' }));
  agent.api.reply('Alpha.');
  expect(textIn(await agent.run('Read'))).toBe('Alpha.');
  expect(agent.api.lastRequest.toolNames).not.toContain('web_search');
  expect(agent.api.lastRequest.headers.authorization).toBeUndefined();
});

test('a chat can move from a local model to Claude and back', async () => {
  const agent = await openAgent(NOTES, { fake: { localModels: ['qwen3'] } });
  agent.api.reply(thinking('Local.'), 'One');
  agent.api.reply(thinking('Claude.'), webSearch('q'), toolUse('read', { path: 'missing.md' })).reply('Two');
  agent.api.reply('Three');
  for (const model of ['qwen3', 'claude-opus-5-6', 'qwen3']) {
    await agent.services.settings.update({ model });
    expect((await agent.run('Hello')).end).toEqual({ kind: 'done' });
  }
  expect(agent.api.requests[1].wire).not.toContain('Local.');
  expect(agent.api.requests[2].wire).not.toContain('The call failed.');
  expect(agent.api.requests[3].wire).not.toContain('server_tool_use');
  expect(agent.api.requests[3].wire).toContain('The call failed.');
});
