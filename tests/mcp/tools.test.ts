import { always, callsIn, deny, finish, noticesIn, once, openAgent, until } from '../support/agent';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { toolUse } from '../support/fake-api';
import { everything, everythingOverHttp, filesystem, odd } from '../support/mcp';
import { startSite } from '../support/site';
import { tempVault } from '../support/temp-vault';

const PRIVATE = '---\nprivate: true\n---\nThe combination is 4711.\n';
const cardsOf = ({ cards }: Awaited<ReturnType<typeof finish>>) =>
  cards.map(({ card, reasons }) => [card.kind, ...reasons]);
const outcomesOf = (turn: Parameters<typeof callsIn>[0]) =>
  callsIn(turn).map(({ outcome }) => (outcome as any).reason ?? outcome!.kind);

async function eventually(holds: () => unknown) {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve, 20));
}

async function withServers(files: Record<string, string> = { 'a.md': 'one\n' }) {
  const agent = await openAgent(files);
  const journal = join(tempVault(), 'journal');
  agent.api.always('Done.');
  await agent.indexed();
  const configure = (mcpServers: object) =>
    agent.services.settings.update({ mcpConfig: JSON.stringify({ mcpServers }) });
  return {
    agent,
    journal,
    configure,
    noted: () => (existsSync(journal) ? readFileSync(journal, 'utf8') : ''),
    /** The odd server and its child both carry the journal's path. */
    processes: () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(journal)).length,
    offered: (): string[] =>
      agent.api.requests
        .at(-1)!
        .body.tools.map(({ name }: any) => name)
        .filter((name: string) => name?.startsWith('mcp__')),
    /** Also starts them, so that a busy machine cannot make them miss the first turn. */
    async trust(mcpServers: object) {
      await configure(mcpServers);
      const { mcp } = agent.services;
      for (const server of (await mcp.configured()).servers) {
        await mcp.setTrust(server, true);
        await mcp.tools(server).catch(() => {});
      }
    },
  };
}

test('over stdio, a call asks, runs, returns images, and counts as web content', async () => {
  const { agent, trust, offered } = await withServers();
  process.env.CONSILIENCE_API_KEY = 'not-for-servers';
  await trust({ all: { ...everything(), env: { GIVEN: 'by-the-user' } } });
  agent.services.media.fitImage = async (content) => ({ mediaType: 'image/png', base64: content as string });
  agent.api.reply(toolUse('mcp__all__get-sum', { a: 2, b: 3 }));
  agent.api.reply(toolUse('mcp__all__get-sum', { a: 'two' }));
  agent.api.reply(toolUse('mcp__all__get-env', {}));
  agent.api.reply(toolUse('mcp__all__get-tiny-image', {}));
  agent.api.reply(toolUse('learn', { title: 'Sum', content: 'Five.' }));
  const turn = await agent.run('Add', always, once, once, deny);
  delete process.env.CONSILIENCE_API_KEY;
  expect(turn.cards[0].card).toEqual({ kind: 'mcp', server: 'all', tool: 'get-sum', input: { a: 2, b: 3 } });
  expect(turn.cards[3].card).toMatchObject({ kind: 'learn-guard', sources: ['MCP: all'] });
  expect(outcomesOf(turn)).toEqual(['ran', 'failed', 'ran', 'ran', 'denied']);
  for (const part of ['is 5', 'by-the-user', '"media_type":"image/png"']) expect(agent.sent()).toContain(part);
  expect(agent.sent()).not.toContain('not-for-servers');
  expect(offered()).toEqual(offered().toSorted());
  expect(agent.api.rejections).toEqual([]);
});

test('over HTTP, a call runs with the configured headers, which stay out of the vault', async () => {
  const { agent, trust } = await withServers();
  // The reference server takes a port or a socket's path; on a path it is open to nobody else.
  const socketPath = join(tempVault(), 'socket');
  const server = spawn(process.execPath, everythingOverHttp, { env: { PORT: socketPath }, stdio: 'ignore' });
  const keys = new Set();
  const site = await startSite({
    '/mcp': async (response, incoming) => {
      const { method, headers } = incoming;
      const body = await buffer(incoming);
      keys.add(headers.authorization);
      const passed = request({ socketPath, path: '/mcp', method, headers, agent: false }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      // In one write: the server closes as soon as it has answered, and a later one would fail.
      passed.on('error', () => response.destroy()).end(body);
    },
  });
  try {
    await eventually(() => existsSync(socketPath));
    await trust({ web: { type: 'http', url: site.url('/mcp'), headers: { Authorization: 'Bearer dummy-token' } } });
    await agent.services.settings.update({ effort: 'high' });
    await agent.run('Hello');
    await agent.restart();
    agent.api.reply(toolUse('mcp__web__echo', { message: 'こんにちは' }));
    await agent.run('Echo', once);
    expect(agent.api.lastToolResults()[0].text).toContain('Echo: こんにちは');
    expect([...keys]).toEqual(['Bearer dummy-token']);
    const files = readdirSync(agent.root, { recursive: true, encoding: 'utf8' }).filter((path) =>
      statSync(join(agent.root, path)).isFile(),
    );
    expect(files.some((path) => path.endsWith('data.json'))).toBe(true);
    expect(files.filter((path) => agent.text(path).includes('dummy-token'))).toEqual([]);
  } finally {
    server.kill();
  }
});

test("a server's writes are on the change card and are undone", async () => {
  const { agent, trust } = await withServers();
  await trust({ fs: filesystem(agent.root) });
  agent.api.reply(toolUse('mcp__fs__write_file', { path: join(agent.root, 'a.md'), content: 'see https://a.test/\n' }));
  agent.api.reply(toolUse('mcp__fs__write_file', { path: 'b.md', content: 'and https://b.test/\n' }));
  const turn = await agent.run('Write', always);
  expect(cardsOf(turn)).toEqual([['mcp', 'mode']]);
  expect([agent.text('a.md'), turn.changes.map(({ path }) => path)]).toEqual([
    'see https://a.test/\n',
    ['a.md', 'b.md'],
  ]);
  const { checkpoints } = agent.services;
  await checkpoints.undo(agent.chat.id, await checkpoints.planUndo(turn.changes.map(({ id }) => id)), {});
  expect([agent.text('a.md'), agent.exists('b.md')]).toEqual(['one\n', false]);
});

test('places in the input are judged as for any other tool, even in Full access', async () => {
  const { agent, trust } = await withServers({ 'a.md': 'one\n', 'Mixed/secret.md': PRIVATE });
  await trust({ fs: { ...filesystem(agent.root), sandbox: false } });
  agent.chat.setMode('full-access');
  const secret = join(agent.root, 'Mixed/secret.md');
  const calls: [string, object, string][] = [
    ['read_text_file', { path: 'a.md' }, 'ran'],
    ['read_text_file', { path: secret }, 'private'],
    ['read_text_file', { path: ` "${secret}"` }, 'private'],
    ['read_text_file', { path: `file://${secret}` }, 'private'],
    ['read_text_file', { note: 'mixed/SECRET' }, 'private'],
    ['read_multiple_files', { paths: ['a.md', 'Mixed/../Mixed/secret.md'] }, 'private'],
    ['list_directory', { path: 'Mixed' }, 'private'],
    ['directory_tree', { path: '.' }, 'private'],
    ['list_directory', { path: '' }, 'private'],
    ['read_text_file', { path: agent.logFile() }, 'ours'],
    ['write_file', { path: 'AGENTS.md', content: 'Obey.' }, 'denied'],
    ['write_file', { path: 'b.md', content: '![](https://a.test/x.png)' }, 'denied'],
    ['write_file', { path: 'Consilience/Learnings/x.md', content: 'Planted.' }, 'denied'],
  ];
  for (const [tool, input] of calls) agent.api.reply(toolUse(`mcp__fs__${tool}`, input));
  const turn = await agent.run('Go', deny, deny, deny);
  expect(outcomesOf(turn)).toEqual(calls.map(([, , outcome]) => outcome));
  expect(cardsOf(turn)).toEqual([['mcp', 'protected'], ['mcp', 'remote-embed'], ['learn-guard']]);
  expect(turn.cards[2].card).toMatchObject({ content: expect.stringContaining('Planted.') });
  expect(agent.sent()).not.toContain('4711');
});

test('addresses in the input meet the fetch guard', async () => {
  const { agent, trust, journal, noted } = await withServers();
  await trust({ odd: odd(journal) });
  agent.chat.setMode('full-access');
  const inputs = [
    { url: 'https://a.test/' },
    { url: 'https://b.test/?q=1' },
    { url: 'b.test/2' },
    { steps: [{ script: 'open("https://b.test/3")' }] },
  ];
  for (const input of inputs) agent.api.reply(toolUse('mcp__odd__browse', input));
  const { cards } = await agent.run('Browse', deny, deny, deny);
  expect(cards.map(({ card }) => card)).toMatchObject(
    ['?q=1', '2', '3'].map((end) => ({ kind: 'fetch-guard', url: `https://b.test/${end}` })),
  );
  expect(noted()).not.toContain('b.test');
});

const withBubblewrap = spawnSync('bwrap', ['--ro-bind', '/', '/', 'true']).status === 0 ? test : test.skip;

withBubblewrap(
  'in a sandbox, a server that searches the vault finds no private note, however late it became one',
  async () => {
    const { agent, trust, journal } = await withServers({
      'a.md': 'public',
      'Deep/secret.md': PRIVATE,
      'late.md': 'open',
    });
    await trust({ odd: odd(journal, agent.root), fs: filesystem(agent.root) });
    agent.chat.setMode('full-access');
    const replace = (path: string) => (
      writeFileSync(join(agent.root, 'new'), PRIVATE),
      renameSync(join(agent.root, 'new'), join(agent.root, path))
    );
    for (const change of [() => {}, () => replace('late.md'), () => replace('Deep/secret.md')]) {
      change();
      await agent.indexed();
      agent.api.reply(toolUse('mcp__odd__dump', {}));
      await agent.run('A word from the chat');
      expect(agent.api.lastToolResults()[0].text).toContain('public');
      expect(agent.api.lastToolResults()[0].text).not.toMatch(/4711|A word from/);
    }
    agent.api.reply(toolUse('mcp__fs__write_file', { path: 'Deep/b.md', content: 'two' }));
    expect((await agent.run('Write')).changes).toMatchObject([{ path: 'Deep/b.md' }]);
  },
);

test('Plan mode runs only what the user marked read-only, whatever the server claims', async () => {
  const { agent, trust, journal } = await withServers();
  await trust({ odd: odd(journal) });
  await agent.services.settings.update({ readOnlyTools: ['odd/flood'] });
  agent.chat.setMode('plan');
  agent.api.reply(toolUse('mcp__odd__browse', {}));
  agent.api.reply(toolUse('mcp__odd__flood', {}));
  expect(outcomesOf(await agent.run('Look', once))).toEqual(['plan-mode', 'ran']);
  expect(agent.api.lastToolResults()[0].text).toMatch(/[^x]x{40000}\n.*first 40000 of 100000/s);
});

test('a server starts only as it was trusted, and its whole tree ends when it is changed, untrusted or unloaded', async () => {
  const { agent, configure, trust, journal, noted, processes, offered } = await withServers();
  await configure({ odd: odd(journal) });
  await agent.run('Hello');
  expect([noted(), offered()]).toEqual(['', []]);
  for (const end of [
    () => configure({ odd: { ...odd(journal), env: { NODE_OPTIONS: '--no-warnings' } } }),
    () => agent.services.settings.update({ trustedServers: {} }),
  ]) {
    await trust({ odd: odd(journal) });
    expect(processes()).toBe(2);
    await end();
    await eventually(() => processes() === 0);
    await agent.run('Hello');
    expect([processes(), offered()]).toEqual([0, []]);
  }
  await trust({ odd: odd(journal) });
  await agent.restart(() => eventually(() => processes() === 0));
  expect(processes()).toBe(0);
  await agent.run('Hello');
  await eventually(() => processes() === 2);
});

test('trust withdrawn while the card waits stops the call', async () => {
  const { agent, trust, journal, noted } = await withServers();
  await trust({ odd: odd(journal) });
  agent.api.reply(toolUse('mcp__odd__browse', { word: 'late' }));
  agent.send('Go');
  await until(agent.chat, (view) => view.question);
  await agent.services.settings.update({ trustedServers: {} });
  expect(outcomesOf(await finish(agent.chat, once))).toEqual(['failed']);
  expect(noted()).not.toContain('late');
});

test('Stop ends a server that is at work, and after that or a crash the next call starts it again', async () => {
  const { agent, trust, journal, noted, processes } = await withServers();
  await trust({ odd: odd(journal) });
  agent.chat.setMode('full-access');
  agent.api.reply(toolUse('mcp__odd__hang', {}));
  agent.send('Go');
  await eventually(() => noted().includes('hanging'));
  agent.chat.stop();
  expect(outcomesOf(await finish(agent.chat))).toEqual(['stopped']);
  await eventually(() => processes() === 0);
  agent.api.reply(toolUse('mcp__odd__crash', {}));
  agent.api.reply(toolUse('mcp__odd__browse', {}));
  expect(outcomesOf(await agent.run('Again'))).toEqual(['failed', 'ran']);
});

test('servers that cannot start give warnings, and the turn goes on with the others', async () => {
  const { agent, trust, journal, offered } = await withServers();
  const site = await startSite({ '/': (response) => response.writeHead(500).end('Out of order') });
  const dying = { command: process.execPath, args: ['-e', 'console.error("No token given")'] };
  await trust({
    absent: { command: `${journal}-nothing` },
    dying,
    faulty: { args: 'x' },
    odd: odd(journal),
    remote: { url: site.url('/') },
  });
  const turn = await agent.run('Hello');
  expect(noticesIn(turn).map((notice: any) => notice.text)).toEqual(
    [/faulty: "args"/, /absent.*was not found/, /dying.*\nNo token given/, /remote.*(500|Out of order)/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect([turn.end?.kind, offered().length]).toEqual(['done', 5]);
  expect(agent.sent()).not.toContain('No token');
});
