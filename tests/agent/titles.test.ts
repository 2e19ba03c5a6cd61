import { openAgent, textIn, until } from '../support/agent';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentChat } from '../../src/agent/chat';
import { titleIn, titleModel } from '../../src/agent/title';
import { newConnection } from '../../src/model/connect';
import { makesTitles } from '../../src/model/connection';
import { httpError, stall } from '../support/fake-api';

async function open(files: Record<string, string> = {}) {
  const agent = await openAgent(files);
  agent.services.settings.connections.update('first', { titles: true });
  const named = async () => (await (agent.chat as AgentChat).named(), agent.chat.view().title);
  return Object.assign(agent, { named });
}

test('the first message alone is made a title, once, and its cost counts', async () => {
  const agent = await open({ 'a.md': 'heron' });
  agent.api.reply('A crane.').reply('“Birds of the river.”');
  const turn = await agent.run({ text: 'Which bird is it?', attachments: [{ kind: 'note', path: 'a.md' }] });
  const { used } = agent.chat.view().context;
  expect(await agent.named()).toBe('Birds of the river');
  expect(agent.api.lastRequest.userText).toContain('Which bird is it?');
  expect(agent.api.lastRequest.wire).not.toMatch(/heron|crane|a\.md|"tools"/);
  expect(agent.chat.view().cost).toBeGreaterThan(turn.cost!);
  expect(agent.chat.view().context.used).toBe(used);

  await agent.restart();
  agent.api.reply('Yes.');
  await agent.run('Sure?');
  expect([await agent.named(), agent.api.requests.length, agent.api.rejections]).toEqual(['Birds of the river', 3, []]);
});

test('a name that has turned private since the message is not sent', async () => {
  const agent = await open({ 'Heron.md': 'x' });
  const mentions = [{ text: '[[Heron]]', path: 'Heron.md', at: Date.now() }];
  agent.api
    .reply(() => (writeFileSync(join(agent.root, 'Heron.md'), '---\nprivate: true\n---\n'), 'OK'))
    .reply('Title');
  await agent.run({ text: 'About [[Heron]]', attachments: [], mentions });
  await agent.named();
  expect(agent.api.requests.map(({ userText }) => userText.includes('About [[Heron]]'))).toEqual([true, false]);
  expect(agent.api.lastRequest.userText).toContain('About (name withheld)');
});

test("the user's own title wins, also one given while the model writes", async () => {
  const agent = await open();
  agent.api.reply('OK').reply(async () => (await agent.services.chats.rename(agent.chat.id, 'Mine'), 'Theirs'));
  await agent.run('Hello');
  expect(await agent.named()).toBe('Mine');
});

test('the next message does not wait for the title, and a failure leaves the first words in silence', async () => {
  const agent = await open();
  agent.api.reply('One').reply(stall()).reply('Two').reply(httpError(500)).reply('Three');
  await agent.run('Hello');
  const asked = await agent.api.request(1);
  expect(textIn(await agent.run('More'))).toBe('Two');
  await asked.closed;
  expect(await agent.named()).toBe('Hello');
  expect(textIn(await agent.run('Last'))).toBe('Three');
  expect([await agent.named(), agent.api.requests.length]).toEqual(['Hello', 5]);
});

test('a chat that the user has left gets its title too', async () => {
  const agent = await open();
  agent.api.reply('OK').reply('Greeting');
  agent.send('Hello');
  agent.services.chats.release(agent.chat);
  await until(agent.chat, ({ title }) => title === 'Greeting');
  expect(await agent.services.chats.list()).toMatchObject([{ title: 'Greeting' }]);
});

test("titles come from Claude's cheapest model, and from an address of the user's own only if they wish", () => {
  const [claude, gateway] = [newConnection('anthropic'), newConnection('anthropic', 'https://gateway.example')];
  expect([claude, newConnection('ollama'), gateway].map(makesTitles)).toEqual([true, true, false]);
  const models = [claude, gateway].map((connection) => titleModel({ connection, model: 'big', effort: 'max' }));
  expect(models).toEqual(['claude-haiku-5-5', 'big']);
});

test.each([
  ['**Title: Roast log**\n', 'Roast log'],
  ['<title>Sacks in the shed</title>', 'Sacks in the shed'],
  ['「来週の会議」', '来週の会議'],
  ['"Blue" or "green"', '"Blue" or "green"'],
  ['Sure!\nHere is one.', ''],
  ['long '.repeat(20), ''],
])('%j is the title %j', (reply, title) => expect(titleIn(reply)).toBe(title));
