import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildPreviewPlugin } from '../../scripts/preview/server/server';
import { startTour } from '../../scripts/preview/tour/server';
import { TOUR_TEXT } from '../../scripts/preview/tour/text';
import { openPreview } from '../support/browser';
import { eventually } from '../support/eventually';

test.each([
  ['en', 'Decisions/Packaging decision.md', 'Allow once', 'Undo', ['We use flat', 'went stale', 'Review in']],
  ['ja', 'Decisions/定休日の変更.md', '今回のみ許可', '元に戻す', ['変更する', 'とどまる', 'で決めた']],
] as const)('the tour in %s cites, reviews by hunk and undoes', async (lang, path, allow, undo, expected) => {
  const text = TOUR_TEXT[lang];
  const plugin = await buildPreviewPlugin();
  const { page } = await openPreview({ lang, plugin, startTour: () => startTour(lang, plugin) });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  await button(text.offer).click();
  await page.getByText(text.label).waitFor();
  const vault = await page.evaluate(() => app.vault.adapter.getBasePath());
  const note = () => readFileSync(join(vault, path), 'utf8');
  const before = note();

  await button(text.ask.message).click();
  await page.locator('.csl-actions').waitFor();
  expect(await page.locator('.csl-reply .is-citation:not(.is-unread)').count()).toBe(2);
  await page.locator('.csl-reply .is-citation').first().click();

  await button(text.polish.message).click();
  const boxes = page.locator('.csl-card').getByRole('checkbox');
  await boxes.first().waitFor();
  await boxes.nth((await boxes.count()) - 3).click();
  await button(allow).click();
  await eventually(() => expect(expected.filter((words) => !note().includes(words))).toEqual([]));
  await button(undo).click();
  await eventually(() => expect(note()).toBe(before));

  await page.locator('.csl-pane textarea').fill('Anything else');
  await page.keyboard.press('Enter');
  await page.getByText(text.otherwise).waitFor();
  await button(text.leave).click();
  await button(text.offer).waitFor();
});
