import { toolUse } from '../support/fake-api';
import { everything } from '../support/mcp';
import { startModernServer, startOAuthServer } from '../support/mcp-http';
import { sharedPane } from './shared-pane';

const pane = sharedPane({ files: { 'a.md': 'one\n' } });
const { box, button, thread } = pane;
const option = (name: RegExp) => pane.page.getByRole('option', { name });
const sent = () => JSON.stringify(pane.api.requests.at(-1)!.body.messages);
const openSettings = () => pane.page.evaluate(() => (app.setting.open(), app.setting.openTabById('consilience')));
const closeSettings = () => pane.page.evaluate(() => app.setting.close());

afterEach(closeSettings);

/** Presses the switch as it was while the field had the focus, which fails if leaving the field has replaced it. */
async function pasteAndTrust(name: string, entry: object) {
  await openSettings();
  const json = `\`\`\`json\n{ // from a README\n"mcpServers": ${JSON.stringify({ [name]: entry })},\n}\n\`\`\``;
  const field = pane.page.getByRole('textbox', { name: 'MCP servers' });
  await field.fill(json);
  const trust = await pane.page.getByLabel(`Trust “${name}”`).elementHandle();
  await field.blur();
  await trust!.click();
  await pane.page.getByText('Read-only tools').waitFor();
}

test('signing in through the browser, and out', async () => {
  const { page } = pane;
  const example = await startOAuthServer();
  await pasteAndTrust('demo', { url: example.url });
  const [tab] = await Promise.all([page.context().waitForEvent('page'), button('Sign in').click()]);
  await tab.getByText('go back to Obsidian').waitFor();
  await tab.close();
  await page.getByText('Signed in on this device.').waitFor();
  await closeSettings();

  await pane.turn('/demo:greeting-template 花子', 'Hello.');
  expect(sent()).toContain('Please greet 花子');
  const { issued } = await example.tell('log');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(issued[0]);

  await openSettings();
  await button('Sign out').click();
  await button('Sign in').waitFor();
  await closeSettings();
  await pane.turn('Again', 'Hello.');
  await thread().getByText('Sign in to it in settings').waitFor();
}, 90_000);

test('a prompt is picked with / and a resource with @', async () => {
  const { page } = pane;
  await pasteAndTrust('all', everything());
  await closeSettings();
  await box().fill('/args');
  await option(/all:args-prompt/).click();
  await page.getByText('required · Name of the city').waitFor();
  await box().press('Enter');
  await page.getByText('It needs: city').waitFor();
  expect(await box().inputValue()).toBe('/all:args-prompt ');

  await box().pressSequentially('Kyoto @archit');
  await option(/architecture\.md/).click();
  await box().pressSequentially('@all:demo://resource/dynamic/text/5');
  await option(/dynamic\/text\/5/).click();
  expect(await page.locator('.csl-composer .csl-pill').count()).toBe(2);
  await pane.turn('/all:args-prompt Kyoto', 'Fine.');
  for (const part of ["What's weather in Kyoto?", 'Everything Server', 'Resource 5']) expect(sent()).toContain(part);

  await button('Prompt from all').click();
  await button('Attached from all').last().click();
  await thread().getByText("What's weather in Kyoto?").waitFor();
  await thread().getByText('Resource 5').waitFor();
  expect(await thread().innerText()).not.toMatch(/web_content|came from outside|app_note|<command>/);
}, 90_000);

test('a call carries the headers that a server asks for, and its chip shows no JSON', async () => {
  await pasteAndTrust('hub', { url: await startModernServer() });
  await closeSettings();
  pane.api.reply(toolUse('mcp__hub__issues', { owner: 'roastery', filter: { labels: ['bug'] } }));
  pane.api.reply('One.');
  await pane.send('List them');
  await button('Allow once').click();
  await pane.idle();
  await button('hub: issues').click();
  await thread().getByText('agent: Consilience/').waitFor();
  const shown = await pane.page.locator('.csl-chip').innerText();
  expect(shown).toMatch(/roastery · bug[^]*• bug[^]*Found one\.[^]*• owner: roastery/);
  expect(shown).not.toMatch(/[{}<>"]/);
}, 90_000);
