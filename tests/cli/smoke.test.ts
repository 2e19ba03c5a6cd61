import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { smokeFailures } from '../../scripts/cli/smoke/check';
import { openPreview, type Preview } from '../support/browser';
import { tempVault } from '../support/temp-vault';
import { bin, startNode } from './command';

/** Stands in for Obsidian's command line, over the preview host. */
const cliOver = (preview: Preview) => async (command: string, argument?: string) => {
  if (command === 'eval') return String(await preview.page.evaluate(argument!.slice('code='.length)));
  if (command === 'plugin:reload') await preview.reloadPlugin();
  if (command === 'restart') await preview.restart();
  return command === 'dev:errors' ? preview.errors.map(({ stack }) => stack).join('\n') : '';
};

test('the smoke check passes on the plugin, and leaves no note, chat or connection behind', async () => {
  const preview = await openPreview({ files: { 'Own.md': 'Mine.' }, lang: 'ja' });
  expect(await smokeFailures(cliOver(preview))).toEqual([]);
  expect(readdirSync(preview.vault).filter((name) => !name.startsWith('.'))).toEqual(['Own.md']);
  expect(readdirSync(join(preview.vault, '.consilience/chats'))).toEqual([]);
  const connections = await preview.page.evaluate(() => app.loadLocalStorage('consilience-connections'));
  expect(JSON.stringify(connections)).not.toContain('scripted');
});

test('the smoke check names the step that fails', async () => {
  const preview = await openPreview({ files: {} });
  const cli = cliOver(preview);
  const losingTyping = (command: string, argument?: string) => {
    if (command === 'restart') writeFileSync(join(preview.vault, 'Consilience smoke check/Old kettle.md'), 'Other');
    return cli(command, argument);
  };
  expect(await smokeFailures(losingTyping)).toEqual(['Not so: Undo follows the rename and keeps the typing.']);
});

test('the smoke check fails on a plugin without the chat pane', async () => {
  const preview = await openPreview({ entry: join(__dirname, '../preview/probe-plugin.ts') });
  expect(await smokeFailures(cliOver(preview))).toEqual(['Not so: The chat pane shows its composer.']);
});

test("without Obsidian's command line, it says how to turn that on", async () => {
  const { ended } = startNode([bin, 'smoke', tempVault()], { env: { PATH: tempVault() } });
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('Command line interface') });
});
