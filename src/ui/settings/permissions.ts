import { normalizePath, setIcon, type Setting } from 'obsidian';
import { modeText } from '../../i18n/composer';
import { listOf } from '../../i18n/messages';
import { privacyText } from '../../i18n/privacy';
import { sandboxText } from '../../i18n/sandbox';
import { settingsText } from '../../i18n/settings';
import { asObsidianSpells, foldPath } from '../../paths';
import { type Settings, START_MODES } from '../../settings/settings';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';
import { HelperSetup } from './screen-helper';
import { statusLine, whileShown } from './status';

export function startMode(setting: Setting, { settings }: Services): void {
  setting.addDropdown((dropdown) => {
    for (const mode of START_MODES) dropdown.addOption(mode, modeText[mode]());
    dropdown
      .setValue(settings.get().startMode)
      .onChange((mode) => showErrors(settings.update({ startMode: mode as Settings['startMode'] })));
    dropdown.selectEl.setAttr('aria-label', settingsText.startMode());
  });
}

export function privateFolders(setting: Setting, { app, settings }: Services): void {
  const show = statusLine(setting);
  const pointOutTypos = (): void => {
    const existing = new Set(app.vault.getAllLoadedFiles().map(({ path }) => foldPath(path)));
    const unknown = settings.get().privateFolders.filter((path) => !existing.has(foldPath(path)));
    show(unknown.length > 0 ? settingsText.unknownFolders({ paths: listOf(unknown) }) : '', 'bad');
  };
  setting.addTextArea((area) => {
    let shown: string[] = [];
    const fill = (): void => {
      shown = settings.get().privateFolders;
      area.setValue(shown.join('\n'));
    };
    fill();
    area.inputEl.rows = 4;
    area.inputEl.setAttr('aria-label', settingsText.privateFolders());
    // A stale list would make a folder that was renamed meanwhile public again.
    whileShown(setting, settings.onChange, () => {
      if (area.inputEl.doc.activeElement !== area.inputEl) fill();
    });
    // Only once typing has ended, so that a folder is never public for the moment in which its line is being edited.
    area.inputEl.addEventListener('change', () => {
      const lines = area.getValue().split('\n');
      const typed = lines.map((line) => line.trim()).filter(Boolean);
      const arrived = settings.get().privateFolders.filter((path) => !shown.includes(path));
      showErrors(settings.update({ privateFolders: [...new Set([...typed.map(normalizePath), ...arrived])] }));
      fill();
      pointOutTypos();
    });
  });
  if (settings.problem === 'damaged') {
    setting.addButton((button) =>
      button.setButtonText(settingsText.confirmFolders()).onClick(() => {
        showErrors(settings.update({ privateFolders: settings.get().privateFolders }));
        button.buttonEl.remove();
      }),
    );
  }
  pointOutTypos();
}

interface PathList {
  key: 'editRules' | 'keptPrivate';
  hint(isEmpty: boolean): string;
  removeLabel(path: string): string;
  isShown?(path: string): boolean;
}

/** A button for each path, which takes it off the list. */
function pathList(setting: Setting, { settings }: Services, list: PathList): void {
  setting.setClass('csl-setting-rules');
  const draw = (): void => {
    const paths = settings.get()[list.key].filter((path) => list.isShown?.(path) ?? true);
    setting.setDesc(list.hint(paths.length === 0)).controlEl.empty();
    for (const path of paths) {
      const button = setting.controlEl.createEl('button', {
        text: path,
        attr: { 'aria-label': list.removeLabel(path) },
      });
      setIcon(button.createSpan(), 'x');
      button.addEventListener('click', () =>
        showErrors(settings.update({ [list.key]: settings.get()[list.key].filter((other) => other !== path) })),
      );
    }
  };
  whileShown(setting, settings.onChange, draw);
  draw();
}

export const rules = (setting: Setting, services: Services): void =>
  pathList(setting, services, {
    key: 'editRules',
    hint: (isEmpty) => (isEmpty ? settingsText.noRules() : settingsText.rulesHint()),
    removeLabel: (scope) => settingsText.revoke({ scope }),
  });

export const keptPrivate = (setting: Setting, services: Services): void =>
  pathList(setting, services, {
    key: 'keptPrivate',
    hint: (isEmpty) => (isEmpty ? privacyText.noneKept() : privacyText.keptHint()),
    removeLabel: (path) => privacyText.release({ path }),
    // What lies in the trash, and the old name of a folder, would only crowd the list.
    isShown: (path) => services.app.vault.getAbstractFileByPath(asObsidianSpells(path)) !== null,
  });

function addSwitch(setting: Setting, name: string, value: boolean, save: (value: boolean) => Promise<void>): void {
  setting.addToggle((toggle) => {
    toggle.setValue(value).onChange((changed) => showErrors(save(changed)));
    toggle.toggleEl.setAttr('aria-label', name);
  });
}

export function webSearch(setting: Setting, { settings }: Services): void {
  addSwitch(setting, settingsText.webSearch(), settings.get().webSearch, (on) => settings.update({ webSearch: on }));
}

export function screen(setting: Setting, { settings, system }: Services): void {
  const setup = new HelperSetup(setting, system.screen, () => settings.get().screenControl);
  addSwitch(setting, settingsText.screen(), settings.get().screenControl, (screenControl) =>
    settings.update({ screenControl }).then(() => setup.refresh()),
  );
  showErrors(setup.refresh());
}

export async function sandbox(setting: Setting, { system }: Services): Promise<void> {
  if (!system.shell) return void setting.setDesc(settingsText.notOnThisDevice());
  const { sandbox: name, problem } = await system.shell.status();
  const remedy = problem?.kind === 'not-installed' ? settingsText.installSandbox() : (problem?.detail ?? '');
  setting.setDesc(name ? settingsText.sandboxOn({ name }) : `${settingsText.sandboxOff()} ${remedy}`);
  const failing = await system.shell.failingPrograms();
  if (failing.length > 0) statusLine(setting)(sandboxText.failing({ programs: listOf(failing) }), 'bad');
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
        showErrors(settings.update({ [key]: Number(text.getValue()) }));
        text.setValue(String(settings.get()[key]));
      });
    });
    setting.controlEl.createSpan({ text: label, attr: { 'aria-hidden': 'true' } });
  }
}
