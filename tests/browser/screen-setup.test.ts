import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../manifest.json';
import { buildHelper } from '../../scripts/helper-build';
import { helperPath } from '../../src/screen/node/screen';
import { KEYCODES, startDesktop } from '../helper/support/desktop';
import { describeWithDesktop, pointAt, rimOf } from '../helper/support/rig';
import { openPreview } from '../support/browser';
import { computer, startFakeApi } from '../support/fake-api';

describeWithDesktop('setting up the screen helper from a release', () => {
  test('the pane points to settings, which name the files, check them, install and test the helper', async () => {
    const [built, api, desktop] = [await buildHelper(), await startFakeApi(), await startDesktop([[640, 480]])];
    try {
      pointAt(desktop);
      const { page } = await openPreview({ files: { 'a.md': '' }, apiKey: api.key, baseUrl: api.url });
      const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
      const says = (text: string) => page.getByText(text).first().waitFor();
      const openSettings = () => page.evaluate(() => (app.setting.open(), app.setting.openTabById('consilience')));
      await openSettings();
      await page.getByLabel('Screen control', { exact: true }).click();
      await says('which is not installed');
      await page.evaluate(() => app.setting.close());

      api.reply(computer('screenshot'));
      api.reply('It cannot be done yet.');
      await page.locator('.csl-pane textarea').fill('Look at my screen');
      await page.keyboard.press('Enter');
      await says('It cannot be done yet.');
      await says('Settings → Consilience → Screen control');

      await openSettings();
      const archive = `consilience-helper-${version}-linux-x64.gz`;
      await says(`download ${archive} and SHA256SUMS`);
      await click('Copy the folder’s path');
      const folder = await page.evaluate(() => navigator.clipboard.readText());
      const isRefused = async (why: string) => {
        await click('Check and install');
        await says(why);
        expect(existsSync(helperPath())).toBe(false);
      };
      await isRefused(`${archive} is not in the folder`);
      execSync(`gzip -1 < "${built}" > ${archive}`, { cwd: folder });
      await isRefused('SHA256SUMS is not in the folder');
      writeFileSync(join(folder, 'SHA256SUMS'), `${'0'.repeat(64)}  consilience-helper-0.0.1-linux-x64.gz\n`);
      await isRefused(`is not that of release ${version}`);
      writeFileSync(join(folder, 'SHA256SUMS'), `${'0'.repeat(64)}  ${archive}\n`);
      await isRefused('is wrong, so nothing was installed');
      execSync(`sha256sum ${archive} > SHA256SUMS`, { cwd: folder });
      await click('Check and install');

      await click('Run the self-test');
      await says('Now press ESC.');
      await desktop.user.key(KEYCODES.escape);
      await says('The glow, screenshots and ESC all work.');
      expect(rimOf(await desktop.look(), [[640, 480]]).state).toBe('none');
      expect(readdirSync(folder).filter((name) => /\.(gz|new)$|SUMS/.test(name))).toEqual([]);
      expect(execSync(`"${helperPath()}" --licenses`, { encoding: 'utf8' })).toMatch(/== Node\.js ==/);
    } finally {
      await Promise.all([api.close(), desktop.close()]);
    }
  }, 600_000);
});

test('the release workflow names its files as settings do', () => {
  const workflow = readFileSync(join(__dirname, '../../.github/workflows/release.yml'), 'utf8');
  expect(workflow).toContain('consilience-helper-$GITHUB_REF_NAME-$SYSTEM.gz');
});
