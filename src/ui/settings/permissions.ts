import { normalizePath, setIcon, type Setting } from 'obsidian';
import { foldPath } from '../../core/place';
import { screenProblemText } from '../../i18n/screen';
import { settingsText } from '../../i18n/settings';
import { attempt } from '../base/attempt';
import type { Services } from '../services';
import { statusLine } from './status';

export function privateFolders(setting: Setting, { app, settings }: Services): void {
  const show = statusLine(setting);
  const pointOutTypos = (): void => {
    const existing = new Set(app.vault.getAllLoadedFiles().map(({ path }) => foldPath(path)));
    const unknown = settings.get().privateFolders.filter((path) => !existing.has(foldPath(path)));
    show(unknown.length > 0 ? settingsText.unknownFolders({ paths: unknown.join(', ') }) : '', 'bad');
  };
  setting.addTextArea((area) => {
    area
      .setValue(settings.get().privateFolders.join('\n'))
      .inputEl.setAttr('aria-label', settingsText.privateFolders());
    // Only once typing has ended, so that a folder is never public for the moment in which its line is being edited.
    area.inputEl.addEventListener('change', () => {
      const lines = area
        .getValue()
        .split('\n')
        .map((line) => line.trim());
      attempt(settings.update({ privateFolders: lines.filter(Boolean).map(normalizePath) }));
      pointOutTypos();
    });
  });
  pointOutTypos();
}

export function rules(setting: Setting, { settings }: Services): void {
  setting.setClass('csl-setting-rules');
  const draw = (): void => {
    const { editRules } = settings.get();
    setting.setDesc(editRules.length > 0 ? settingsText.rulesHint() : settingsText.noRules()).controlEl.empty();
    for (const scope of editRules) {
      const button = setting.controlEl.createEl('button', {
        text: scope,
        attr: { 'aria-label': settingsText.revoke({ scope }) },
      });
      setIcon(button.createSpan(), 'x');
      button.addEventListener('click', () => {
        attempt(settings.update({ editRules: settings.get().editRules.filter((rule) => rule !== scope) }));
        draw();
      });
    }
  };
  draw();
}

function addSwitch(setting: Setting, name: string, value: boolean, save: (value: boolean) => Promise<void>): void {
  setting.addToggle((toggle) => {
    toggle.setValue(value).onChange((changed) => attempt(save(changed)));
    toggle.toggleEl.setAttr('aria-label', name);
  });
}

export function webSearch(setting: Setting, { settings }: Services): void {
  addSwitch(setting, settingsText.webSearch(), settings.get().webSearch, (on) => settings.update({ webSearch: on }));
}

export function screen(setting: Setting, { settings, system }: Services): void {
  const show = statusLine(setting);
  const check = async (): Promise<void> => {
    if (!settings.get().screenControl) return show('');
    const { problems, detail } = await system.screen.status();
    const texts = problems.map((problem) => screenProblemText[problem]()).concat(detail ?? []);
    show(texts.join('\n') || settingsText.screenReady(), texts.length > 0 ? 'bad' : 'good');
  };
  addSwitch(setting, settingsText.screen(), settings.get().screenControl, (screenControl) =>
    settings.update({ screenControl }).then(check),
  );
  attempt(check());
}

export async function sandbox(setting: Setting, { system }: Services): Promise<void> {
  const { sandbox: name, problem } = await system.shell.status();
  const remedy = problem?.kind === 'not-installed' ? settingsText.installSandbox() : (problem?.detail ?? '');
  setting.setDesc(name ? settingsText.sandboxOn({ name }) : `${settingsText.sandboxOff()} ${remedy}`);
}

export function pause(setting: Setting, { settings }: Services): void {
  setting.setClass('csl-setting-numbers');
  const fields = [
    ['pauseAfterSteps', settingsText.steps()],
    ['pauseAfterCost', settingsText.dollars()],
  ] as const;
  for (const [key, label] of fields) {
    setting.addText((text) => {
      text
        .setValue(String(settings.get()[key]))
        .inputEl.setAttrs({ type: 'number', min: 0, step: 'any', 'aria-label': label });
      text.inputEl.addEventListener('change', () => {
        attempt(settings.update({ [key]: Number(text.getValue()) }));
        text.setValue(String(settings.get()[key]));
      });
    });
    setting.controlEl.createSpan({ text: label, attr: { 'aria-hidden': 'true' } });
  }
}
