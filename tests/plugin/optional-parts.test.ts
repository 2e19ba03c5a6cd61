import { callsIn, noticesIn, once, openAgent } from '../support/agent';
import * as nodeSystem from '../../src/plugin/node/system';
import { toolUse } from '../support/fake-api';
import { everything } from '../support/mcp';

jest.mock('../../src/plugin/node/system', () => ({ createSystem: jest.fn() }));
const { createSystem } = jest.requireActual<typeof nodeSystem>('../../src/plugin/node/system');

const TOOLS_OF = { shell: /^shell$/, mcp: /^mcp__/, screen: /^computer/ };
type Part = keyof typeof TOOLS_OF;
const PARTS = Object.keys(TOOLS_OF) as Part[];

/** With screen control on and a local server trusted, as far as the device allows. */
async function openWithout(...parts: Part[]) {
  jest.mocked(nodeSystem.createSystem).mockImplementation((location) => {
    const system = createSystem(location);
    for (const part of parts) delete system[part];
    return system;
  });
  const agent = await openAgent({ 'a.md': 'one\n', 'secret.md': '---\nprivate: true\n---\n4711\n' });
  const { mcp, settings } = agent.services;
  await settings.update({ screenControl: true, mcpConfig: JSON.stringify({ mcpServers: { local: everything() } }) });
  const [server] = (await mcp.configured()).servers;
  await mcp.setTrust(server!, true);
  // Started now, so that a busy machine cannot make it miss the first turn.
  if (!parts.includes('mcp')) await mcp.tools(server!);
  agent.api.always('Done.');
  return agent;
}

async function toolsWithout(...parts: Part[]): Promise<string[]> {
  const agent = await openWithout(...parts);
  await agent.run('Hello');
  return agent.api.requests.at(-1)!.body.tools.map(({ name, type }: any) => name ?? type);
}

test.each(PARTS)('a device without %s lacks its tools and no others', async (part) => {
  const all = await toolsWithout();
  expect(all).toContainEqual(expect.stringMatching(TOOLS_OF[part]));
  expect(await toolsWithout(part)).toEqual(all.filter((name) => !TOOLS_OF[part].test(name)));
});

test('the prompt does not speak of a shell that is not there', async () => {
  const agent = await openWithout(...PARTS);
  await agent.run('Hello');
  expect(agent.api.requests[0]!.wire).not.toMatch(/shell/i);
});

test('without all three, notes are edited and restored, and private ones stay private', async () => {
  const agent = await openWithout(...PARTS);
  agent.api.reply(toolUse('read', { path: 'secret.md' }));
  agent.api.reply(toolUse('edit', { path: 'a.md', edits: [{ old_text: 'one', new_text: 'two' }] }));
  const turn = await agent.run('Change it', once);
  expect(agent.text('a.md')).toBe('two\n');
  expect(agent.sent()).not.toContain('4711');
  expect(JSON.stringify(noticesIn(turn))).toContain('This device cannot run local servers.');
  expect(await agent.services.planted.list()).toEqual([]);
  await agent.chat.undo(await agent.services.checkpoints.planUndo(agent.chat.changesSince(turn.id)), {});
  expect(agent.text('a.md')).toBe('one\n');
});

test('a local server can be called without the shell', async () => {
  const agent = await openWithout('shell');
  agent.api.reply(toolUse('mcp__local__echo', { message: 'hello' }));
  expect(JSON.stringify(callsIn(await agent.run('Echo', once)))).toContain('Echo: hello');
});
