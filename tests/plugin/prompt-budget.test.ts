import { openAgent } from '../support/agent';

const BUDGET = 7500;
/** An estimate, a little stricter than the fake API's four. */
const BYTES_PER_TOKEN = 3.7;

test(`the system prompt with every tool stays under ${BUDGET} tokens`, async () => {
  const agent = await openAgent();
  await agent.services.settings.update({ screenControl: true, webSearch: true });
  agent.api.reply('Hello.');
  await agent.run('Hello');
  const { body, toolNames } = agent.api.requests[0]!;
  expect(toolNames).toEqual(expect.arrayContaining(['shell', 'web_search', 'computer_toolset_20260801']));
  const tokens = (value: unknown) => Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
  const total = tokens([body.system, body.tools]);
  const sizes = body.tools.map((tool: any) => `${tool.name ?? tool.type} ${tokens(tool)}`).join(', ');
  expect(total < BUDGET ? 'within the budget' : `${total}: system ${tokens(body.system)}, ${sizes}`).toBe(
    'within the budget',
  );
});
