import type { Setting } from 'obsidian';
import { describeError } from '../../i18n/errors';
import { pillText, screenProblemText } from '../../i18n/screen';
import { screenSetupText as text } from '../../i18n/screen-setup';
import { settingsText } from '../../i18n/settings';
import type { HelperRelease, ScreenSystem } from '../../screen/screen';
import { selfTest } from '../../screen/self-test';
import { showErrors } from '../base/show-errors';
import { type ShowStatus, statusLine } from './status';

/** Under the switch for screen control: what is missing, and the one next step. */
export class HelperSetup {
  private readonly show: ShowStatus;
  private readonly steps: HTMLElement;

  constructor(
    setting: Setting,
    private readonly screen: ScreenSystem | undefined,
    private readonly isOn: () => boolean,
  ) {
    this.show = statusLine(setting);
    this.steps = setting.descEl.createDiv('csl-helper-setup');
  }

  async refresh(): Promise<void> {
    const { screen } = this;
    const status = this.isOn() ? await screen?.status() : undefined;
    const needsHelper = status?.problems.some((problem) => problem.startsWith('helper-'));
    const release = needsHelper ? await screen?.release() : undefined;
    this.steps.empty();
    if (!this.isOn()) return this.show('');
    if (!screen || !status) return this.show(settingsText.notOnThisDevice(), 'bad');
    if (release === null) return this.show(text.noBuild(), 'bad');
    const texts = status.problems.map((problem) => screenProblemText[problem]()).concat(status.detail ?? []);
    this.show(texts.join('\n') || settingsText.screenReady(), texts.length > 0 ? 'bad' : 'good');
    if (release) this.offerInstall(screen, release);
    else if (texts.length === 0) this.addButton(text.test(), () => this.test(screen));
  }

  private offerInstall(screen: ScreenSystem, release: HelperRelease): void {
    this.steps.createDiv({ text: text.download({ ...release }) });
    this.addButton(text.copyFolder(), () => this.steps.win.navigator.clipboard.writeText(release.folder));
    this.addButton(text.install(), async () => {
      this.show(text.installing());
      const problem = await screen.install().catch(async (error: unknown) => {
        await this.refresh();
        throw error;
      });
      if (problem) this.show(text[problem]({ ...release }), 'bad');
      else await this.refresh();
    });
  }

  private async test(screen: ScreenSystem): Promise<void> {
    this.show(text.testing());
    const labels = { acting: pillText.acting(), waiting: pillText.waiting() };
    await selfTest(screen, labels, () => this.show(text.pressEscape())).then(
      (passed) => (passed ? this.show(text.passed(), 'good') : this.show(text.noEscape(), 'bad')),
      (error: unknown) => this.show(text.failed({ detail: describeError(error) }), 'bad'),
    );
  }

  private addButton(label: string, act: () => Promise<void>): void {
    const button = this.steps.createEl('button', { text: label });
    button.addEventListener('click', () => {
      button.disabled = true;
      showErrors(act().finally(() => (button.disabled = false)));
    });
  }
}
