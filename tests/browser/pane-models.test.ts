import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { openPreview } from '../support/browser';
import { stall, startFakeApi, usage } from '../support/fake-api';

test('the empty chat finds a local server and connects it, and a chat then moves between connections', async () => {
  const local = await startFakeApi({ key: null, localModels: ['qwen3', 'nomic-embed-text'], contextLimit: 4096 });
  const hosted = await startFakeApi();
  let asked = 0;
  const webApp = createServer((_, response) => (asked++, response.end('<html></html>')));
  await once(webApp.listen(0, '127.0.0.1').unref(), 'listening');
  const notAModel = `http://127.0.0.1:${(webApp.address() as AddressInfo).port}/v1`;

  const { page, restart } = await openPreview({ files: { 'a.md': 'alpha\n' } });
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
  const status = (text: string) => page.getByRole('status').getByText(text).waitFor();
  const send = async (text: string) => {
    await page.locator('.csl-pane textarea').fill(text);
    await page.keyboard.press('Enter');
  };
  const listen = (ollama: string) =>
    page.evaluate(
      async (addresses) =>
        void Object.assign((await app.plugins.plugins.consilience.services()).localAddresses, addresses),
      { ollama, lmstudio: notAModel, 'llama-server': notAModel },
    );
  const stored = () =>
    page.evaluate(async () => (await app.plugins.plugins.consilience.services()).settings.connections.list());

  await listen(notAModel);
  await button('Connect another provider').click();
  await page.getByLabel('Provider').selectOption('other');
  await page.getByLabel('Base address').fill(hosted.url);
  await page.getByLabel('API key').fill('wrong');
  await page.keyboard.press('Enter');
  await status('The API key was not accepted.');
  expect([await stored(), asked]).toMatchObject([[{ id: 'first', apiKey: null }], 0]);
  await button('Back').click();

  await button('Find a server on this device').click();
  await status('did not answer at their usual ports');
  expect(asked).toBe(3);
  await listen(`${local.url}/v1`);
  await button('Find a server on this device').click();
  const model = page.getByRole('combobox', { name: 'Model' });
  await model.selectOption('qwen3');
  expect(await model.innerText()).not.toContain('embed');
  local.reply('OK');
  await button('Test and connect').click();
  await button('Model: qwen3').waitFor();
  expect([local.requests.length, local.lastRequest.userText]).toEqual([1, 'Say OK.']);

  local.reply('From here.');
  await page.keyboard.type('Hello');
  await page.keyboard.press('Enter');
  await page.getByText('From here.').waitFor();
  await page.getByText('This model has room for only 4,096 tokens').waitFor();
  expect(await page.locator('.csl-destination').innerText()).toBe('On this device');

  await page.evaluate(
    async (endpoint) =>
      (await app.plugins.plugins.consilience.services()).settings.connections.update('first', endpoint),
    { baseUrl: hosted.url, apiKey: hosted.key },
  );
  await button('Model: qwen3').click();
  await page.getByRole('menu').getByText('Claude Sonnet 5.6').click();
  await button(/^Effort: /).click();
  await page.getByRole('menu').getByText('Low').click();
  hosted.reply('From afar.');
  await send('And you?');
  await page.getByText('From afar.').waitFor();
  expect(hosted.lastRequest.body).toMatchObject({ model: 'claude-sonnet-5-6', output_config: { effort: 'low' } });
  expect(hosted.lastRequest.wire).toContain('From here.');
  expect(await page.locator('.csl-destination').innerText()).toBe(`Sent on by ${new URL(hosted.url).host}`);

  await restart();
  await button('Model: Claude Sonnet 5.6').waitFor();
  await button('New chat').click();
  await button('Model: qwen3').waitFor();

  local.contextLimit = 65_536;
  local.reply('Partly.', usage({ prompt_tokens: 2040 }));
  await send('Cut');
  await page.getByText('The server read only 2,040 of about').waitFor();
  await button('Keep within 2,048 tokens').click();

  await page.clock.install();
  local.reply('A summary.').reply(stall()).reply('At last.');
  const sent = local.requests.length + 1;
  await send('Slow');
  expect((await local.request(sent)).toolNames).toHaveLength(7);
  await page.clock.fastForward(21_000);
  await status('has not begun to reply');
  await page.getByRole('status').getByRole('button', { name: 'Retry' }).click();
  await page.getByText('At last.').waitFor();

  webApp.close();
  await Promise.all([local.close(), hosted.close()]);
});
