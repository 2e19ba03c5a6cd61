import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchPreview, openPreview, type Preview } from '../support/browser';

declare const probe: any;

const entry = join(__dirname, 'probe-plugin.ts');

// Its Japanese text can be read only with a character map that the file does not hold.
const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
4 0 obj <</Length 37>> stream
BT /F 20 Tf 20 40 Td <89EF8B63> Tj ET
endstream endobj
5 0 obj <</Type/Font/Subtype/Type0/BaseFont/Mincho/Encoding/90ms-RKSJ-H/DescendantFonts[6 0 R]>> endobj
6 0 obj <</Type/Font/Subtype/CIDFontType0/BaseFont/Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
/FontDescriptor<</Type/FontDescriptor/FontName/Mincho/Flags 4>>>> endobj
trailer <</Root 1 0 R>>`;

describe('in the browser', () => {
  let preview: Preview;
  let page: Preview['page'];

  beforeAll(async () => ({ page } = preview = await launchPreview({ entry })));
  beforeEach(async () => {
    await preview.restart();
    await preview.indexed();
  });
  afterAll(() => preview.close());

  const open = (link: string, eState = {}) =>
    page.evaluate(([link, eState]) => app.workspace.openLinkText(link, '', false, { eState }), [link, eState]);

  test("the pane's field is the only textbox at the start, also when a note was open before", async () => {
    await open('Home');
    await preview.restart();
    expect(await page.getByRole('textbox').getAttribute('aria-label')).toBe('Message');
  });

  test('typing is saved after a pause, and an outside change reaches the editor', async () => {
    const path = join(preview.vault, 'Journal.md');
    await page.locator('[data-path="Journal.md"]').click();
    await page.locator('.cm-editor[data-note="Journal.md"] .cm-content:focus').waitFor();
    await page.evaluate(() => void (probe.saved = new Promise((resolve) => app.vault.on('modify', () => resolve(0)))));
    await page.keyboard.insertText('会議 ');
    await page.evaluate(() => probe.saved);
    expect(readFileSync(path, 'utf8')).toMatch(/^会議 ---/);
    writeFileSync(path, 'From outside');
    await page.locator('.cm-content', { hasText: 'From outside' }).waitFor();
  });

  test('a note opens at a heading, a line or a match', async () => {
    const marked = () =>
      page
        .locator('.is-flashing')
        .allTextContents()
        .then((parts) => parts.join(''));
    await open('Roast profiles#Medium');
    expect(await marked()).toBe('## Medium');
    await open('Roast profiles', { line: 4 });
    expect(await marked()).toBe('# Roast profiles');
    await open('Roast profiles', { match: { matches: [[4, 11]] } });
    expect(await marked()).toBe('created');
  });

  test('the palette runs an editor command', async () => {
    await open('Decaf idea', { cursor: { from: { line: 0, ch: 0 }, to: { line: 0, ch: 5 } } });
    await page.keyboard.press('ControlOrMeta+p');
    await page.keyboard.type('shout');
    await page.keyboard.press('Enter');
    await page.getByText('THREE people').waitFor();
  });

  test('the file and editor menus take items, by mouse and by keyboard', async () => {
    await page.locator('[data-path="Home.md"]').click({ button: 'right' });
    await page.getByRole('menuitem', { name: 'Ask' }).click();
    await open('Home');
    await page.locator('.cm-content').click({ button: 'right' });
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    expect(await page.locator('.notice').allTextContents()).toEqual(['file-menu', 'editor-menu']);
  });

  test('Escape leaves a sidebar whose view does not claim it', async () => {
    await open('Home');
    await page.getByLabel('Message').press('Escape');
    await page.locator('.cm-content:focus').waitFor();
  });

  test('hovering a link previews its target', async () => {
    await page.getByText('The decision').hover();
    expect(await page.locator('.hover-popover').textContent()).toMatch(/^## Why/);
  });

  test('a tab moves to a window with its own globals, which follows the theme', async () => {
    const opened = page.waitForEvent('popup');
    await page.evaluate(() => void app.workspace.moveLeafToPopout(app.workspace.getLeavesOfType('probe')[0]));
    const popout = await opened;
    await popout.locator('[data-migrated=true] textarea').fill('typed');
    const checks = await page.evaluate(() => {
      const el = app.workspace.getLeavesOfType('probe')[0].view.contentEl.createDiv();
      return [el instanceof HTMLElement, el.win === window, el.doc.compatMode];
    });
    expect(checks).toEqual([false, false, 'CSS1Compat']);
    await preview.setTheme('dark');
    await popout.locator('body.theme-dark').waitFor();
    await popout.evaluate(() => void setTimeout(() => window.close()));
    await page.waitForFunction(() => app.workspace.getLeavesOfType('probe').length === 0);
  });

  test('the sidebar is resized by dragging, and a reloaded plugin gets its pane back', async () => {
    await page.locator('.mod-right-split .workspace-leaf-resize-handle').hover();
    await page.mouse.down();
    await page.mouse.move(980, 300);
    await page.mouse.up();
    await preview.reloadPlugin();
    expect((await page.locator('.view-content:has(textarea)').boundingBox())!.width).toBe(300);
  });

  test('workers, WebGL and PDF.js with its character maps are there', async () => {
    expect(await page.evaluate(() => probe.startWorker().api.double(21))).toBe(42);
    expect(await page.evaluate(() => !!document.createElement('canvas').getContext('webgl2'))).toBe(true);
    const text = await page.evaluate(async (source) => {
      const data = new TextEncoder().encode(source);
      await app.vault.createBinary('paper.pdf', data.buffer);
      const pdfjs = await probe.obsidian.loadPdfJs();
      const pdf = await pdfjs.getDocument({ data, cMapUrl: '/lib/pdfjs/cmaps/', cMapPacked: true }).promise;
      return (await (await pdf.getPage(1)).getTextContent()).items[0].str;
    }, PDF);
    expect(text).toBe('会議');
    await open('paper.pdf#page=1');
    await page.locator('canvas[data-page-number="1"][width="300"]').waitFor();
  });

  test('System is reached on the server until it is disposed', async () => {
    const outcomes = await page.evaluate(async () => {
      const system = probe.createSystem({ vaultRoot: app.vault.adapter.getBasePath(), configDir: '.obsidian' });
      const call = () => system.no.such().catch((error: Error) => error.message);
      return [await call(), await system.dispose(), await call()];
    });
    expect(outcomes).toEqual(['system.no.such is not a function', undefined, expect.stringMatching(/gone away/)]);
  });
});

test('an uncaught error in the page fails the test', async () => {
  const preview = await openPreview({ plugin: false, files: {} });
  const thrown = preview.page.waitForEvent('pageerror');
  await preview.page.evaluate(() => void setTimeout(() => Promise.reject(new Error('stray'))));
  await thrown;
  await expect(preview.close()).rejects.toThrow('stray');
});
