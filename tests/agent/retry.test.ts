import { callsIn, finish, noticesIn, once, openAgent, textIn, until } from '../support/agent';
import { readFileSync } from 'node:fs';
import { replyIdOf } from '../../src/chat/readings';
import { hold, httpError, text, thinking, toolUse } from '../support/fake-api';

type Agent = Awaited<ReturnType<typeof openAgent>>;

const edit = (path = 'a.md', id?: string) =>
  toolUse('edit', { path, edits: [{ old_text: 'one', new_text: 'two' }] }, id);
const retry = async ({ chat }: Agent, ...answers: Parameters<typeof finish>[1][]) => (
  await chat.retry(),
  finish(chat, ...answers)
);
const lastSent = ({ api }: Agent) => JSON.stringify(api.lastRequest.body.messages);

/** A finished turn with a queued message and a note on a card. */
async function withRemarks() {
  const agent = await openAgent({ 'a.md': 'one\n' });
  agent.api.reply(thinking('Edit.'), edit());
  agent.api.reply(thinking('Fine.'), 'Dull.');
  agent.send('Speak');
  await until(agent.chat, ({ question }) => question);
  agent.send('In French');
  return { agent, turn: await finish(agent.chat, { choice: 'deny', note: 'Leave it alone' }) };
}

describe('Retry', () => {
  test('leaves the old reply its sources until there is a new one', async () => {
    const agent = await openAgent({ 'a.md': 'one\n' });
    agent.api.reply(toolUse('read', { path: 'a.md' }));
    agent.api.reply('One [[a.md#L1]].');
    const replyId = replyIdOf((await agent.run('Look')).items.at(-1)!);
    agent.api.reply(httpError(400));
    await retry(agent);
    expect([agent.chat.readings(replyId).map(({ path }) => path), agent.chat.readings()]).toEqual([['a.md'], []]);
  });

  test('keeps queued messages and notes on cards, however often it is pressed', async () => {
    const { agent } = await withRemarks();
    for (const reply of ['Bright.', 'Brighter.']) {
      agent.api.reply(thinking('Again.'), reply);
      const turn = await retry(agent);
      expect(lastSent(agent)).toMatch(/Speak.*Leave it alone.*In French/);
      expect(agent.api.lastRequest.body.messages).toHaveLength(1);
      expect(turn.items).toMatchObject([
        { draft: { text: 'Leave it alone' } },
        { draft: { text: 'In French' } },
        { kind: 'thinking' },
        { text: reply },
      ]);
      await agent.restart();
    }
    expect(readFileSync(agent.logFile(), 'utf8')).not.toMatch(/Dull|Bright\./);
    agent.api.reply('Yes.');
    await agent.run('Next');
    expect(agent.api.rejections).toEqual([]);
  });

  test('keeps the old reply through a failure and a restart, until there is a new one', async () => {
    const { agent } = await withRemarks();
    agent.api.reply(httpError(401));
    expect(textIn(await retry(agent))).toBe('Dull.');
    await agent.restart();
    expect(textIn(agent.chat.view().turns[0])).toBe('Dull.');
    agent.api.reply('Bright.');
    const turn = await retry(agent);
    expect([textIn(turn), noticesIn(turn)]).toEqual(['Bright.', []]);
    expect(lastSent(agent)).not.toContain('Dull');
  });

  test('that is stopped and given up leaves the model with what the thread shows', async () => {
    const { agent } = await withRemarks();
    agent.api.reply(thinking('Read.'), toolUse('read', { path: 'a.md' }));
    agent.api.reply(text('Half', hold()));
    await agent.chat.retry();
    await until(agent.chat, ({ turns }) => textIn(turns[0]).includes('Half'));
    await agent.chat.stop();
    agent.api.reply('Yes.');
    await agent.run('Next');
    expect(textIn(agent.chat.view().turns[0])).toBe('Dull.\nHalf');
    expect(lastSent(agent)).toMatch(/Dull.*Half.*Next/);
    expect(agent.api.rejections).toEqual([]);
  });

  test('pressed twice asks once', async () => {
    const { agent } = await withRemarks();
    agent.api.reply('Bright.');
    await Promise.all([agent.chat.retry(), agent.chat.retry()]);
    expect(textIn(await finish(agent.chat))).toBe('Bright.');
    expect(agent.api.requests).toHaveLength(3);
  });
});

test('a rewind gives back all that the user said in the turn', async () => {
  const { agent, turn } = await withRemarks();
  expect((await agent.chat.rewind(turn.id)).text).toBe('Speak\n\nLeave it alone\n\nIn French');
});

test('a queued message stays in the chat until Stop hands it back', async () => {
  const agent = await openAgent();
  const gate = hold();
  agent.api.reply(gate, 'Slow.');
  agent.send('Speak');
  await gate.reached;
  agent.send('In French');
  const stopping = agent.chat.stop();
  expect(agent.chat.view().queued).toMatchObject([{ text: 'In French' }]);
  expect([await stopping, agent.chat.view().queued]).toMatchObject([[{ text: 'In French' }], []]);
});

describe('Plan mode', () => {
  async function planning() {
    const agent = await openAgent({ 'a.md': 'one\n' });
    await agent.services.settings.update({ editRules: ['a.md'] });
    agent.api.always('Done.');
    agent.chat.setMode('full-access');
    agent.chat.setMode('plan');
    return agent;
  }
  const propose = () => toolUse('propose_plan', { plan: 'Edit it.' });

  test('holds after a restart and Retry, and approving then returns to Ask', async () => {
    const agent = await planning();
    await agent.run('Change it');
    await agent.restart();
    agent.api.reply(edit(), propose());
    const turn = await retry(agent, once);
    expect(callsIn(turn)[0].outcome).toEqual({ kind: 'refused', reason: 'plan-mode' });
    expect([agent.text('a.md'), agent.chat.view().mode]).toEqual(['one\n', 'ask']);
  });

  test('is stored when it is chosen or left between turns, and no other mode is', async () => {
    const agent = await planning();
    await agent.run('Hello');
    for (const [chosen, restored] of [
      ['full-access', 'ask'],
      ['plan', 'plan'],
      ['auto-edit', 'ask'],
    ] as const) {
      agent.chat.setMode(chosen);
      await agent.restart();
      expect([agent.chat.view().mode, noticesIn(agent.chat.view().turns[0])]).toEqual([restored, []]);
    }
  });

  test.each(['fork', 'rewind', 'retry'] as const)('returns when a %s discards the approval', async (how) => {
    const agent = await planning();
    agent.api.reply(propose());
    const { id } = await agent.run('Change it', once);
    expect(agent.chat.view().mode).toBe('full-access');
    if (how === 'fork') agent.chat = await agent.chat.fork(id);
    else await (how === 'rewind' ? agent.chat.rewind(id) : retry(agent));
    expect(agent.chat.view().mode).toBe('plan');
    await agent.restart();
    expect(agent.chat.view().mode).toBe('plan');
  });

  test('does not return against a choice of the user', async () => {
    const agent = await planning();
    await agent.run('Change it');
    agent.chat.setMode('auto-edit');
    await retry(agent);
    expect(agent.chat.view().mode).toBe('auto-edit');
  });
});

test('calls that share an id, in one reply or in two, each have their own result, chip and changes', async () => {
  const agent = await openAgent({ 'a.md': 'one a', 'b.md': 'one b' });
  agent.chat.setMode('auto-edit');
  agent.api.reply(thinking('Read.'), ...['a.md', 'b.md'].map((path) => toolUse('read', { path }, 'call_0')));
  agent.api.reply(edit('a.md', 'call_0'));
  agent.api.reply(edit('b.md', 'call_0'));
  agent.api.reply('Done.');
  const calls = callsIn(await agent.run('Go'));
  expect(agent.api.requests[1].toolResults.map((result) => result.text)).toEqual(['1\tone a', '1\tone b']);
  expect(calls.map(({ summary, outcome }) => `${summary} ${outcome!.kind}`)).toEqual(
    ['a.md', 'b.md', 'a.md', 'b.md'].map((path) => `${path} ran`),
  );
  expect(await agent.chat.versions(calls[3].id, 'b.md')).toEqual({ before: 'one b', after: 'two b' });
  expect(agent.api.rejections).toEqual([]);
});
