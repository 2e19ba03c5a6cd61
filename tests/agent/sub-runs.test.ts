import { callsIn, deny, finish, noticesIn, once, openAgent, textIn, until } from '../support/agent';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hold, httpError, startFakeApi, text, toolUse, usage } from '../support/fake-api';
import type { ReceivedRequest, Script } from '../support/fake-api';
import { pretendNames, serve, startSite } from '../support/site';

const FILES = {
  'Kenya.md': 'Kenya costs 12 a kilo. LONG-KENYA\n'.repeat(60),
  'Peru.md': 'Peru costs 9 a kilo. LONG-PERU\n',
  'Diary.md': '---\nprivate: true\n---\nSECRET\n',
};

const isSubRun = ({ system }: ReceivedRequest) => system.startsWith('You research');
const questionOf = ({ body }: ReceivedRequest) => /Question: ([^"]+)/.exec(JSON.stringify(body.messages))![1]!;
const research = (question: string) => toolUse('research', { question });

/** Each conversation's replies in order, by its question. The chat's own are under `chat`. */
async function scripted(replies: Record<string, Script[]>) {
  const agent = await openAgent(FILES);
  agent.api.always((request) => replies[isSubRun(request) ? questionOf(request) : 'chat']!.shift()!);
  const toChat = () => JSON.stringify(agent.api.requests.filter((each) => !isSubRun(each)).map(({ body }) => body));
  return { agent, toChat };
}

test('sub-runs work side by side, and the chat gets their findings but not what they read', async () => {
  const [kenya, peru] = [hold(), hold()];
  const { agent, toChat } = await scripted({
    chat: [[research('Kenya'), research('Peru')], 'Kenya is dearer.'],
    Kenya: [['Looking.', toolUse('read', { path: 'Kenya.md' })], text('12 ', kenya, '[[Kenya.md#L1]]')],
    Peru: [toolUse('read', { path: 'Peru.md' }), [text('9 ', peru, '[[Peru.md#L1]]'), usage({ output_tokens: 7000 })]],
  });
  agent.send('Compare');
  await Promise.all([kenya.reached, peru.reached]);
  await until(agent.chat, ({ turns }) => callsIn(turns[0]!).every(({ subRun }) => /\d $/.test(textIn(subRun!))));
  for (const each of [kenya, peru]) each.release();
  const turn = await finish(agent.chat);

  expect(agent.api.lastToolResults().map(({ text }) => text)).toEqual(['12 [[Kenya.md#L1]]', '9 [[Peru.md#L1]]']);
  expect(toChat()).not.toContain('LONG');
  expect(turn.usage.output).toBeGreaterThan(7000);

  await agent.restart();
  const [first] = callsIn(agent.chat.view().turns[0]!);
  expect(callsIn(first!.subRun!)).toMatchObject([{ name: 'read', summary: 'Kenya.md', outcome: { kind: 'ran' } }]);
  expect(agent.chat.view().cost).toBe(turn.cost);
  expect(agent.api.rejections).toEqual([]);
});

test('in Full access a sub-run can still change nothing, start no other, and read no private note', async () => {
  const { agent } = await scripted({
    chat: [research('/help'), 'Done.'],
    '/help': [
      [
        toolUse('write', { path: 'New.md', content: 'x' }),
        toolUse('shell', { command: 'touch New.md' }),
        toolUse('learn', { title: 'x', fact: 'x' }),
        research('More'),
        toolUse('read', { path: 'Diary.md' }),
      ],
      'Nothing.',
    ],
  });
  agent.chat.setMode('full-access');
  const [call] = callsIn(await agent.run('Look'));
  expect(callsIn(call!.subRun!).map(({ outcome }) => outcome!.kind)).toEqual([...Array(4).fill('failed'), 'refused']);
  expect([agent.exists('New.md'), call!.output!.content]).toEqual([false, [{ type: 'text', text: 'Nothing.' }]]);
  expect(agent.sent()).not.toContain('SECRET');
});

test('what only a sub-run has read does not count as read for an overwrite', async () => {
  const { agent } = await scripted({
    chat: [research('Kenya'), toolUse('write', { path: 'Kenya.md', content: 'New' }), 'Done.'],
    Kenya: [toolUse('read', { path: 'Kenya.md' }), '12'],
  });
  agent.chat.setMode('auto-edit');
  expect((await agent.run('Rewrite', deny)).cards).toMatchObject([{ reasons: ['unread'] }]);
});

test('an address in the question is not the user’s, and a page that a sub-run read guards the chat', async () => {
  const site = await startSite({ '/': serve('text/html', '<p>News</p>') });
  const url = site.url('/', 'news.test');
  const { agent } = await scripted({
    chat: [research(url), toolUse('fetch', { url: site.url('/next', 'news.test') }), 'Done.'],
    [url]: [toolUse('fetch', { url }), 'News.'],
  });
  pretendNames(agent.services.system.web);
  const { cards } = await agent.run(`Look, and then read ${site.url('/next', 'news.test')}`, once, deny);
  expect(cards).toMatchObject([{ reasons: ['composed-address'] }, { card: { kind: 'fetch-guard' } }]);
  expect(site.received).toEqual(['/']);
});

test.each([
  ['read', toolUse('read', { path: 'Kenya.md' })],
  ['listed', toolUse('list', {})],
])('findings are withheld when a note that their sub-run %s turns private first', async (_, look) => {
  const pause = hold();
  const { agent, toChat } = await scripted({
    chat: [research('Prices'), 'Done.'],
    Prices: [look, text('Kenya ', pause, 'is FOUND')],
  });
  agent.send('Look');
  await pause.reached;
  writeFileSync(join(agent.root, 'Kenya.md'), `---\nprivate: true\n---\n${FILES['Kenya.md']}`);
  pause.release();
  const turn = await finish(agent.chat);
  expect(toChat()).not.toContain('FOUND');
  expect(noticesIn(turn)).toEqual([{ kind: 'withheld', paths: ['Kenya.md'] }]);
});

test('Stop ends the sub-runs, and nothing of them is written after the turn', async () => {
  const pause = hold();
  const { agent } = await scripted({ chat: [research('Kenya')], Kenya: [text('Half ', pause, 'way')] });
  agent.send('Look');
  await until(agent.chat, ({ turns }) => callsIn(turns[0]!).some(({ subRun }) => subRun && textIn(subRun)));
  await agent.chat.stop();
  await agent.api.lastRequest.closed;
  await agent.chat.saved();
  const [call] = callsIn(agent.chat.view().turns[0]!);
  expect([call!.outcome, textIn(call!.subRun!)]).toEqual([{ kind: 'stopped' }, 'Half ']);
  expect(JSON.parse(readFileSync(agent.logFile(), 'utf8').trim().split('\n').at(-1)!).type).toBe('turn-ended');
});

test('a failed sub-run is an error for the model, and the seventh at once is refused', async () => {
  const questions = [...'abcdefg'];
  const { agent } = await scripted({
    chat: [questions.map(research), 'Done.'],
    ...Object.fromEntries(questions.map((each) => [each, [each === 'a' ? httpError(400) : each]])),
  });
  expect((await agent.run('Look')).end).toEqual({ kind: 'done' });
  expect(agent.api.lastToolResults().map(({ isError, text }) => (isError ? text.slice(0, 19) : text))).toEqual([
    'The sub-run ended w',
    ...'bcdef',
    'At most 6 sub-runs ',
  ]);
});

test('their steps count towards the pause, with one card, and denying it stops all', async () => {
  const reading = () => Array.from({ length: 9 }, () => toolUse('read', { path: 'Peru.md' }));
  const { agent } = await scripted({ chat: [[research('a'), research('b')]], a: reading(), b: reading() });
  await agent.services.settings.update({ pauseAfterSteps: 5 });
  const { cards, end } = await agent.run('Look', deny);
  expect([cards.map(({ card }) => card.kind), end]).toEqual([['budget'], { kind: 'stopped' }]);
  expect(agent.api.requests.length).toBeLessThanOrEqual(6);
});

test('a question is not sent on to a server that is chosen meanwhile', async () => {
  const pause = hold();
  const { agent } = await scripted({
    chat: [research('Kenya'), 'Done.'],
    Kenya: [[pause, toolUse('read', { path: 'Kenya.md' })]],
  });
  const other = await startFakeApi({ key: null });
  other.always('Done.');
  const { connections } = agent.services.settings;
  const { id } = connections.add('other');
  connections.update(id, { baseUrl: other.url, api: 'messages', model: agent.chat.target()!.model });
  agent.send('Look');
  await pause.reached;
  agent.chat.choose({ connection: id });
  pause.release();
  expect((await finish(agent.chat)).end).toEqual({ kind: 'done' });
  expect(other.requests.map(isSubRun)).toEqual([false]);
  await other.close();
});
