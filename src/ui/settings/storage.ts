import { normalizePath, type Setting } from 'obsidian';
import { language } from '../../i18n/messages';
import { settingsText } from '../../i18n/settings';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';

export const folder =
  (key: 'learningsFolder' | 'commandsFolder' | 'skillsFolder') =>
  (setting: Setting, { settings }: Services): void =>
    void setting.addText((text) => {
      text.setValue(settings.get()[key]).inputEl.setAttr('aria-label', settingsText[key]());
      text.inputEl.addEventListener('change', () => {
        // The vault's root is not allowed, so it resets to the default, like an empty field.
        showErrors(settings.update({ [key]: normalizePath(text.getValue().trim()).replace(/^\/$/, '') }));
        text.setValue(settings.get()[key]);
      });
    });

export async function checkpoints(setting: Setting, services: Services): Promise<void> {
  const megabytes = (await services.checkpoints.sizeInBytes()) / 1e6;
  const size = megabytes.toLocaleString(language(), { style: 'unit', unit: 'megabyte', maximumFractionDigits: 1 });
  setting.setDesc(settingsText.checkpointsHint({ size }));
}
