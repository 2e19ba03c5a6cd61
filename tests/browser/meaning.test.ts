import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_NAME, MODEL_REVISION, TOKENIZER, WEIGHTS } from '../../src/search/meaning/model/files';
import { openPreview } from '../support/browser';
import { describeWithModel } from '../support/embedding-model';
import { eventually } from '../support/eventually';
import { startFakeEmbeddings } from '../support/fake-embeddings';
import { serve, startSite, withoutProxy } from '../support/site';

const FILES = {
  'Chain.md': 'The bicycle chain squeaks. Degrease it, then add a drop of oil to each link.',
  'Starter.md': 'Feed the sourdough starter with rye flour.',
};

const openSettings = (page) => page.evaluate(() => (app.setting.open(), app.setting.openTabById('consilience')));

async function ask(page, text: string) {
  await page.locator('.csl-pane textarea').fill(text);
  await page.keyboard.press('Enter');
}

const isFoundByMeaning = (page) =>
  page
    .locator('.csl-passage', { hasText: /Chain.*Found by meaning.*squeaks/ })
    .first()
    .waitFor();

test('an endpoint gets nothing until its button is pressed, and its key stays out of the vault', async () => {
  withoutProxy();
  const api = await startFakeEmbeddings();
  try {
    const { page, restart } = await openPreview({ files: FILES });
    await openSettings(page);
    await page.getByLabel('Model folder').waitFor();
    await page.evaluate(async () => (await app.plugins.plugins.consilience.services()).meaning.hasModel());
    expect(await page.getByRole('button', { name: 'Delete the downloaded model' }).count()).toBe(0);
    await page.getByRole('combobox', { name: 'Search by meaning' }).selectOption('endpoint');
    await page.getByText('are sent to this address').waitFor();
    const send = page.getByRole('button', { name: 'Send my notes and index them' });
    await page.getByLabel('Embeddings address').fill('localhost:11434');
    await send.click();
    await page.getByText('Enter an address that starts with').waitFor();
    await page.getByLabel('Embeddings address').fill(api.url);
    await page.getByLabel('Embeddings model').fill('small');
    await page.getByLabel('Embeddings key').fill('key-1');
    expect(api.requests).toEqual([]);
    await send.click();
    await page.getByText('Ready. Passages indexed: 2').waitFor();
    const stored = await page.evaluate(async () => [
      await app.plugins.plugins.consilience.loadData(),
      app.loadLocalStorage('consilience-device'),
    ]);
    expect(stored.map((each) => JSON.stringify(each).match(/key-1|small/g))).toEqual([null, ['small']]);

    await page.getByLabel('Embeddings address').fill('https://elsewhere.example/v1');
    expect(await page.getByLabel('Embeddings key').inputValue()).toBe('');
    await restart();
    await openSettings(page);
    await page.getByText('Ready. Passages indexed: 2').waitFor();
    await page.keyboard.press('Escape');
    await ask(page, '自転車');
    await isFoundByMeaning(page);
    expect(api.requests.at(-1)?.authorization).toBe('Bearer key-1');
  } finally {
    await api.close();
  }
});

describeWithModel('search by meaning on the device', (folder) => {
  afterEach(() => delete process.env.HF_ENDPOINT);

  test('one click on the offer downloads the model, which resumes after a failure and can be deleted', async () => {
    withoutProxy();
    const routeOf = ({ name }) => `/${MODEL_NAME}/resolve/${MODEL_REVISION}/${name}`;
    const send =
      ({ name }) =>
      (response) =>
        createReadStream(join(folder, name)).pipe(response);
    const hub = await startSite({
      [routeOf(TOKENIZER)]: send(TOKENIZER),
      [routeOf(WEIGHTS)]: serve('text/plain', '', {}, 503),
    });
    process.env.HF_ENDPOINT = hub.url('');
    const { page, vault } = await openPreview({ files: FILES });
    await ask(page, '自転車の手入れ');
    const card = page.getByRole('region', { name: 'Search by meaning' });
    await card.getByText('granite-embedding-107m-multilingual (223 MB) from huggingface.co').waitFor();
    expect(hub.received).toEqual([]);

    await card.getByRole('button', { name: 'Turn it on' }).click();
    await card.getByText(/Search by words still works.*answered 503/).waitFor();
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    hub.routes[routeOf(WEIGHTS)] = (response) => released.then(() => send(WEIGHTS)(response));
    await card.getByRole('button', { name: 'Resume' }).click();
    await page.getByText('Downloading the model: 9 MB of 223 MB').waitFor();
    release();
    await page.evaluate(async () => (await app.plugins.plugins.consilience.services()).search.settled());
    await ask(page, '自転車の手入れ');
    await isFoundByMeaning(page);
    expect(hub.received).toEqual([TOKENIZER, WEIGHTS, WEIGHTS].map(routeOf));

    const holdsModel = (root: string) => readdirSync(root, { recursive: true }).join().includes(WEIGHTS.name);
    expect([vault, process.env.CONSILIENCE_DATA_DIR!].map(holdsModel)).toEqual([false, true]);
    await openSettings(page);
    await page.getByRole('combobox', { name: 'Search by meaning' }).selectOption('off');
    await page.getByRole('button', { name: 'Delete the downloaded model' }).click();
    await eventually(() => expect(holdsModel(process.env.CONSILIENCE_DATA_DIR!)).toBe(false));
  });
});
