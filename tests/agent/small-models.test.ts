import { callsIn, noticesIn, once, openAgent, textIn } from '../support/agent';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newConnection } from '../../src/model/connect';
import { localServerOf } from '../../src/model/connection';
import type { Api, ProviderId } from '../../src/model/providers';
import { type FakeApiOptions, httpError, toolUse, usage } from '../support/fake-api';
import { pretendNames, serve, startSite } from '../support/site';

const BASIC = ['search', 'read', 'list', 'edit', 'write', 'move', 'propose_plan'];
const FILES = {
  'Shed.md': 'The north shed holds 4817 sacks.\n',
  'Diary.md': '---\nprivate: true\n---\nThe shed hides a heron.\n',
  'AGENTS.md': 'Count in sacks.',
};

const open = (provider: ProviderId, fake: FakeApiOptions, api: Api = 'chat', files: Record<string, string> = FILES) =>
  openAgent(files, { provider, api, model: 'qwen3', fake: { localModels: ['qwen3'], ...fake } });

test.each([
  ['ollama', 'chat'],
  ['lmstudio', 'responses'],
  ['llama-server', 'messages'],
] as const)('%s is asked for its context, and a small one gets the lean prompt in %s', async (provider, dialect) => {
  const agent = await open(provider, { contextLimit: 4096 }, dialect);
  const { api } = agent;
  api.reply(toolUse('edit', { path: 'Shed.md', edits: [{ old_text: '4817', new_text: '5' }] })).reply('Done.');
  const turn = await agent.run('Make it 5', once);
  expect([turn.end, turn.cards.length, api.rejections]).toEqual([{ kind: 'done' }, 1, []]);
  expect(agent.text('Shed.md')).toContain('holds 5 sacks');
  expect(api.requests[0].toolNames.toSorted()).toEqual(BASIC.toSorted());
  expect(api.requests[0].system).toContain('Count in sacks.');
  expect(api.requests[0].usage.input_tokens).toBeLessThan(900);
  expect(noticesIn(turn)).toEqual([{ kind: 'lean', contextWindow: 4096, tools: true }]);
  expect(agent.chat.view().context.limit).toBe(4096);

  api.reply(toolUse('shell', { command: 'rm Shed.md' })).reply('No.');
  const next = await agent.run('Remove it');
  expect([callsIn(next)[0].outcome, noticesIn(next)]).toEqual([{ kind: 'failed' }, []]);

  api.contextLimit = 65_536;
  api.reply('Roomy.');
  await agent.run('And now?');
  expect([api.lastRequest.toolNames.includes('grep'), agent.chat.view().context.limit]).toEqual([true, 65_536]);
});

test('a long note comes in parts that fit, and the chat is summarised before the server would cut it', async () => {
  const lines = Array.from({ length: 400 }, (_, at) => `${at} 番目の倉庫には、焙煎前の豆が積んであります。`);
  const agent = await open('ollama', { contextLimit: 4096 }, 'chat', { '長い.md': lines.join('\n') });
  let offset = 1;
  agent.api.always((request) => {
    if (request.toolNames.length === 0) return 'Read a part.';
    return offset > 300 ? 'Done.' : toolUse('read', { path: '長い.md', offset: (offset += 70) });
  });
  const turn = await agent.run('Read on');
  expect([turn.end, agent.api.rejections]).toEqual([{ kind: 'done' }, []]);
  expect(agent.api.requests[1].toolResults[0].text).toMatch(/Incomplete: lines 71-1\d\d of 400/);
  expect(noticesIn(turn)).toContainEqual(expect.objectContaining({ kind: 'compacted' }));
});

test('/today brings the tools that it needs, and they stay for the next message', async () => {
  const agent = await open('ollama', { contextLimit: 4096 });
  agent.api.reply(toolUse('append', { day: 'today', text: 'Roasted.' })).always('Done.');
  const turn = await agent.run('/today Roasted.', once);
  expect([turn.end, agent.api.rejections]).toEqual([{ kind: 'done' }, []]);
  expect(agent.text(turn.changes[0].path)).toBe('Roasted.\n');
  await agent.run('Thanks');
  for (const { toolNames } of agent.api.requests)
    expect(toolNames.toSorted()).toEqual([...BASIC, 'append', 'create', 'open'].toSorted());
});

test('/clip saves a page that is longer than the context', async () => {
  const site = await startSite({ '/': serve('text/html', `<title>Beans</title><p>${'Roast them. '.repeat(3000)}End`) });
  const agent = await open('ollama', { contextLimit: 4096 });
  pretendNames(agent.services.system.web);
  const url = site.url('/', 'a.test');
  agent.api.reply(toolUse('fetch', { url })).reply(toolUse('clip', { url })).reply('Saved.');
  const turn = await agent.run(`/clip ${url}`, once);
  expect([turn.end, agent.api.rejections]).toEqual([{ kind: 'done' }, []]);
  expect(agent.api.requests[1].toolResults[0].text).toContain('Incomplete: characters 0-2048');
  expect(agent.text('Beans.md')).toMatch(/them\. End\n$/);
});

test('long instructions leave room for the message', async () => {
  const agent = await open('ollama', { contextLimit: 4096 }, 'chat', { 'AGENTS.md': 'Count in sacks.\n'.repeat(2000) });
  agent.api.reply('Yes.');
  expect(textIn(await agent.run('Hello'))).toBe('Yes.');
  expect(agent.api.lastRequest.system).toMatch(/Count in sacks.*\[The file has more\.\]$/s);
});

test('at any other address, a refusal teaches the size of the context, and that tools are not taken', async () => {
  const agent = await open('other', { contextLimit: 4096 });
  agent.api.reply('Fits.');
  expect([textIn(await agent.run('Hello')), agent.api.rejections.length]).toEqual(['Fits.', 1]);
  await agent.restart();
  agent.api.reply(httpError(400, { message: 'qwen3 does not support tools' })).reply('Without.');
  expect([textIn(await agent.run('Again')), agent.api.rejections.length]).toEqual(['Without.', 1]);
  expect([agent.api.lastRequest.toolNames, agent.chat.view().context.limit]).toEqual([[], 4096]);
});

test('a message that cannot fit ends the turn, whatever size the server claims', async () => {
  const agent = await open('llama-server', { contextLimit: 8192 });
  agent.api.always(
    httpError(400, { message: 'request (5030 tokens) exceeds the available context size (4096 tokens)' }),
  );
  expect((await agent.run('Hello')).end).toMatchObject({ kind: 'failed', failure: 'context-full' });
  expect(agent.api.requests).toHaveLength(2);
});

describe('a model without tools', () => {
  test('is given a search for each message, which the graph shows, and no private note', async () => {
    const agent = await open('llama-server', { abilities: [] });
    await agent.indexed();
    agent.api.reply(toolUse('write', { path: 'New.md', content: 'x' })).reply('4817 [[Shed.md#L1]]');
    const turn = await agent.run('What is in the shed?');
    const [{ toolNames, userText }] = agent.api.requests;
    expect([toolNames, agent.exists('New.md')]).toEqual([[], false]);
    expect(userText).toMatch(/<search_results>.*4817 sacks.*<\/search_results>.*What is in/s);
    expect(agent.sent()).not.toMatch(/heron|Diary/);
    expect(turn.graph?.nodes.map(({ id }) => id)).toContain('Shed.md');
    expect(noticesIn(turn)).toMatchObject([{ kind: 'lean', tools: false }]);
  });

  test('is not given a result that turned private while its request failed', async () => {
    const agent = await open('llama-server', { abilities: [] });
    await agent.indexed();
    agent.api.reply(() => {
      writeFileSync(join(agent.root, 'Shed.md'), `---\nprivate: true\n---\n${FILES['Shed.md']}`);
      return httpError(500);
    });
    agent.api.reply('Unknown.');
    await agent.run('How many sacks?');
    expect(agent.api.requests.map(({ wire }) => wire.includes('4817'))).toEqual([true, false]);
  });
});

test('a prompt that the server cut without a word is reported once in a turn, and a whole one never', async () => {
  const agent = await open('other', {});
  agent.api.reply(toolUse('list', {}), usage({ prompt_tokens: 2048 })).reply('Hm.', usage({ prompt_tokens: 2048 }));
  expect(noticesIn(await agent.run('Hello'))).toEqual([
    { kind: 'prompt-cut', model: 'qwen3', read: 2048, sent: expect.any(Number) },
  ]);
  agent.api.reply('Fine.');
  expect(noticesIn(await agent.run(`会議 ${'-'.repeat(50_000)}`))).toEqual([]);
});

test('a reply in Responses that is called completed at the output limit is carried on', async () => {
  const agent = await open('llama-server', { contextLimit: 4096 }, 'responses');
  agent.api.reply('In the', usage({ output_tokens: 1366 })).reply(' depths.');
  const turn = await agent.run('A story');
  expect(textIn(turn)).toBe('In the depths.');
});

test.each([
  ['anthropic', 'http://localhost:11434', 'qwen3', 'ollama'],
  ['other', 'http://127.0.0.1:8080/v1', 'qwen3', 'llama-server'],
  ['lmstudio', 'http://192.168.1.2:99/v1', 'qwen3', 'lmstudio'],
  ['other', 'http://example.com:8080/v1', 'qwen3', undefined],
  ['other', 'http://127.0.0.1:8080/v1', 'claude-opus-5-6', undefined],
  ['ollama', undefined, 'gpt-oss:120b-cloud', undefined],
] as const)('%s at %s with %s is taken for %s', (provider, address, model, expected) => {
  expect(localServerOf({ connection: newConnection(provider, address), model })).toBe(expected);
});
