import { callsIn, noticesIn, once } from '../support/agent';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { eventually } from '../support/eventually';
import { toolUse } from '../support/fake-api';
import { freePorts, startOAuthServer, visit } from '../support/mcp-http';
import { redirect, serve, startSite } from '../support/site';
import { agentWith, mcpRoute } from './scripted-server';

const never = new AbortController().signal;
const browser = (address: string) => void visit(address);
const json = (value: object, status = 200) => serve('application/json', JSON.stringify(value), {}, status);
const warningsIn = (turn: Parameters<typeof noticesIn>[0]) => noticesIn(turn).map((notice: any) => notice.text);
const SECRET = 'consilience-mcp-sign-ins';

test("the SDK's example server: sign in, restart, renew, outlast an outage, sign out", async () => {
  const example = await startOAuthServer();
  const { agent, mcp, server } = await agentWith(() => ({ demo: { url: example.url } }));
  const greet = async () => {
    agent.api.reply(toolUse('mcp__demo__greet', { name: '花子' }));
    await agent.run('Greet', once);
    expect(agent.api.lastToolResults()[0].text).toContain('Hello, 花子!');
  };
  expect(warningsIn(await agent.run('Hello'))).toEqual([expect.stringContaining('Sign in to it in settings')]);

  await mcp.signIn(server, browser, never);
  await greet();
  await agent.restart();
  await greet();

  await example.tell('expire');
  const now = agent.services.mcp;
  await Promise.all([now.prompts(server), now.resources(server), now.tools(server)]);
  await greet();

  await example.tell('down');
  await example.tell('expire');
  await expect(now.tools(server)).rejects.toThrow('could not be renewed just now.\nDown for maintenance');
  await example.tell('up');
  await greet();

  const { issued } = await example.tell('log');
  expect(agent.app.secretStorage.getSecret(SECRET)).toContain(issued.at(-1));
  const files = readdirSync(agent.root, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(agent.root, path)).isFile(),
  );
  const elsewhere = JSON.stringify([
    files.map(agent.text),
    agent.api.requests,
    process.env,
    agent.services.settings.get(),
  ]);
  expect(issued.filter((token) => elsewhere.includes(token))).toEqual([]);

  await now.signOut(server);
  expect((await example.tell('log')).revoked).toEqual([issued.at(-1)]);
  expect(agent.app.secretStorage.getSecret(SECRET)).toBe('{}');
  await expect(now.tools(server)).rejects.toThrow('Sign in to it');

  await now.signIn(server, browser, never);
  await example.tell('withdraw');
  expect(warningsIn(await agent.run('Hello'))).toEqual([expect.stringContaining('Your sign-in has ended')]);
  expect(now.isSignedIn(server)).toBe(false);
}, 60_000);

/** A server with its own issuer, which grants what it is asked for. Writing needs a further scope. */
async function startService(metadata: object = {}) {
  const site = await startSite();
  const issuer = await startSite();
  const [headers, forms]: [Record<string, unknown>[], URLSearchParams[]] = [[], []];
  const service = { site, issuer, headers, forms, scope: '', url: site.url('/mcp') };
  const challenge = `resource_metadata="${site.url('/about')}"`;
  const tools = mcpRoute({
    'tools/list': () => ({ tools: [{ name: 'whoami', inputSchema: {} }] }),
    'tools/call': (_, request) => ({ content: [{ type: 'text', text: `You are ${request.headers.authorization}` }] }),
  });
  site.routes['/mcp'] = (response, request) =>
    request.headers.authorization === 'Bearer token-of-the-user'
      ? tools(response, request)
      : response.writeHead(401, { 'www-authenticate': `Bearer ${challenge}, scope="read"` }).end();
  site.routes['/about'] = json({ resource: service.url, authorization_servers: [issuer.url('')] });
  Object.assign(issuer.routes, {
    '/.well-known/oauth-authorization-server': json({
      issuer: issuer.url(''),
      authorization_endpoint: issuer.url('/authorize'),
      token_endpoint: issuer.url('/token'),
      registration_endpoint: issuer.url('/register'),
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...metadata,
    }),
    '/register': json({ client_id: 'made', redirect_uris: [] }, 201),
    '/token': async (response: any, request: any) => {
      headers.push(request.headers);
      forms.push(new URLSearchParams(await text(request)));
      json({ access_token: 'token-of-the-user', token_type: 'bearer', scope: service.scope })(response, request);
    },
  });
  const backTo = (page: string, answer: object) => {
    const asked = new URL(page).searchParams;
    service.scope = asked.get('scope') ?? '';
    return `${asked.get('redirect_uri')}?${new URLSearchParams({ state: asked.get('state')!, ...answer })}`;
  };
  return Object.assign(service, { backTo, approve: (page: string) => browser(backTo(page, { code: 'c' })) });
}

test('a token goes to its address alone, is hidden when repeated, and leaves with its entry', async () => {
  const service = await startService();
  const sent: unknown[] = [];
  service.site.routes['/other'] = (response, request) => (
    sent.push(request.headers.authorization),
    mcpRoute({})(response, request)
  );
  const entry = { url: service.url, headers: { 'X-Api-Key': 'for-the-server' } };
  const { agent, mcp, server } = await agentWith(() => ({ a: entry, b: { url: service.site.url('/other') } }));
  await mcp.signIn(server, service.approve, never);
  expect([service.scope, service.forms[0]!.get('resource')]).toEqual(['read', service.url]);
  expect(JSON.stringify(service.headers)).not.toContain('for-the-server');

  agent.api.reply(toolUse('mcp__a__whoami', {}));
  await agent.run('Who am I?', once);
  expect(agent.api.lastToolResults()[0].text).toContain('You are Bearer …');
  expect([...new Set(sent)]).toEqual([undefined]);

  const elsewhere = await startSite();
  service.site.routes['/mcp'] = redirect(elsewhere.url('/mcp'));
  await expect(mcp.tools(server)).rejects.toThrow('302');
  expect(elsewhere.received).toEqual([]);

  const configure = (a: object) => agent.services.settings.update({ mcpConfig: JSON.stringify({ mcpServers: { a } }) });
  await configure({ ...entry, disabled: true });
  expect(mcp.isSignedIn(server)).toBe(true);
  await configure({ url: `${service.url}2` });
  expect(agent.app.secretStorage.getSecret(SECRET)).toBe('{}');
});

test('a call that needs more rights says so, and the next sign-in asks for them', async () => {
  const service = await startService();
  const { agent, mcp, server } = await agentWith(() => ({ a: { url: service.url } }));
  await mcp.signIn(server, service.approve, never);
  agent.api.reply(toolUse('mcp__a__whoami', {}));
  const usual = service.site.routes['/mcp']!;
  const turn = await agent.run('Write', async () => {
    service.site.routes['/mcp'] = serve(
      'text/plain',
      '',
      { 'www-authenticate': 'Bearer error="insufficient_scope", scope="write"' },
      403,
    );
    return once;
  });
  expect(callsIn(turn)[0]!.output!.remark).toContain('more rights');
  service.site.routes['/mcp'] = usual;
  await mcp.signIn(server, service.approve, never);
  expect(service.scope).toBe('read write');
});

test('a sign-in that is declined, cancelled or no longer trusted keeps nothing, and closes its port', async () => {
  const service = await startService();
  const { mcp, server } = await agentWith(() => ({ a: { url: service.url } }));
  const decline = (page: string) => browser(service.backTo(page, { error: 'access_denied' }));
  await expect(mcp.signIn(server, decline, never)).rejects.toThrow('not granted (access_denied)');

  const stop = new AbortController();
  for (const end of [() => stop.abort(), () => mcp.setTrust(server, false)]) {
    let page = '';
    const signingIn = mcp.signIn(server, (given) => (page = given), stop.signal.aborted ? never : stop.signal);
    await eventually(() => expect(page).not.toBe(''));
    // As from the tab of an earlier attempt.
    expect(await visit(service.backTo(page, { code: 'c', state: 'old' }))).toBe(404);
    await Promise.all([expect(signingIn).rejects.toBeDefined(), end()]);
    await expect(visit(service.backTo(page, { code: 'c' }))).rejects.toThrow(/ECONNRE/);
  }
  expect([mcp.isSignedIn(server), service.forms]).toEqual([false, []]);
});

test('an issuer without registration needs a client and a port in the entry', async () => {
  const service = await startService({ registration_endpoint: undefined });
  const [callbackPort] = await freePorts(1);
  const oauth = { clientId: 'mine', scope: 'repo', callbackPort };
  const { mcp, servers } = await agentWith(() => ({ a: { url: service.url }, b: { url: service.url, oauth } }));
  await expect(mcp.signIn(servers[0]!, service.approve, never)).rejects.toThrow('registered by hand');
  // The first attempt is abandoned with the port open.
  await new Promise((opened) => void mcp.signIn(servers[1]!, opened, never).catch(() => {}));
  await mcp.signIn(servers[1]!, service.approve, never);
  expect(service.forms[0]!.get('redirect_uri')).toBe(`http://127.0.0.1:${callbackPort}/callback`);
  expect([service.forms[0]!.get('client_id'), service.scope]).toEqual(['mine', 'repo']);
});

test('no page opens for a server with no sign-in, or at an unsafe address', async () => {
  const service = await startService({ authorization_endpoint: 'obsidian://open' });
  const plain = await startSite(
    new Proxy({ '/mcp': mcpRoute({}) } as any, { get: (all, path) => all[path] ?? serve('text/plain', '', {}, 404) }),
  );
  const { agent, mcp, servers } = await agentWith(() => ({ a: { url: service.url }, b: { url: plain.url('/mcp') } }));
  const open = jest.fn();
  await expect(mcp.signIn(servers[0]!, open, never)).rejects.toThrow('obsidian: is not safe');
  await expect(mcp.signIn(servers[1]!, open, never)).rejects.toThrow('offers no sign-in');
  // As if it were on the internet, unencrypted.
  agent.services.system.web.isLocal = async () => false;
  await expect(mcp.signIn(servers[0]!, open, never)).rejects.toThrow(`${service.site.url('')} is not safe`);
  expect(open).not.toHaveBeenCalled();
});
