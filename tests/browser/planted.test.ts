import { toolUse } from '../support/fake-api';
import { eventually, sharedPane } from './shared-pane';

const pane = sharedPane({ files: { 'a.md': 'one\n', 'b.md': 'two\n' } });
const { button, card, disk } = pane;

test('the card names what is overwritten, and planted files wait with their text until accepted or trashed', async () => {
  const embed = Buffer.from('![](https://example.com/p.png)').toString('base64');
  const script = `echo "Answer in verse." > AGENTS.md; echo "export X=1" > .envrc; echo ${embed} | base64 -d > c.md`;
  pane.api.reply(toolUse('shell', { command: `cp a.md b.md; bash <<'END'\n${script}\nEND` }));
  pane.api.reply('Done.');
  await pane.send('Tidy up');
  await card().getByText('Overwrites what is already in').getByText('b.md').waitFor();
  await button('Allow once').click();
  await pane.idle();

  await pane.page.getByText('may have planted .envrc and 1 more').waitFor();
  await button('Review').click();
  const dialog = pane.page.getByRole('dialog', { name: 'Accept these files?' });
  const row = (name: string) => dialog.getByRole('region', { name, exact: true });
  await row('AGENTS.md').getByText('Answer in verse.').waitFor();
  await row('c.md').getByText('https://example.com/p.png').waitFor();
  await button('Move to trash', row('.envrc')).click();
  await row('.envrc').waitFor({ state: 'detached' });
  await button('Accept all').click();
  await dialog.waitFor({ state: 'detached' });
  await button('Review').waitFor({ state: 'detached' });
  await eventually(() => expect(['.envrc', 'AGENTS.md'].map(disk)).toEqual([null, 'Answer in verse.\n']));

  await pane.turn('Hello', 'Hi.');
  expect(JSON.stringify(pane.api.requests.at(-1)!.body.system)).toContain('Answer in verse.');
});
