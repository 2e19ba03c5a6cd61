import { type Setting, type DropdownComponent, type TextComponent } from 'obsidian';
import { settingsProblemText } from '../../i18n/plugin';
import { effortText, settingsText } from '../../i18n/settings';
import { failureCause } from '../../i18n/turn-failures';
import { awaitsAddress } from '../../model/api-key';
import { KNOWN_MODELS } from '../../model/catalogue';
import { EFFORTS, ModelError, type Effort } from '../../model/model';
import { messageOf } from '../../platform/errors';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';
import { statusLine, whileShown, type ShowStatus } from './status';

interface Offered {
  id: string;
  name: string;
}

const OTHER = '';
const TIMEOUT_MS = 60_000;

const isConfigured = ({ settings }: Services): boolean => Object.values(settings.connection()).some(Boolean);

const isAddress = (text: string): boolean => URL.canParse(text) && /^https?:$/.test(new URL(text).protocol);

async function testConnection(services: Services, show: ShowStatus): Promise<void> {
  if (!isConfigured(services)) return show(settingsText.notConfigured(), 'bad');
  const { model } = services.settings.get();
  show(settingsText.testing());
  try {
    await services.model.test(model, AbortSignal.timeout(TIMEOUT_MS));
    show(settingsText.connected({ model }), 'good');
  } catch (error) {
    show(`${error instanceof ModelError ? failureCause[error.failure]() : ''} ${messageOf(error)}`.trim(), 'bad');
  }
}

/** Gives a function that lists the server's models, unless it has already asked with this key and address. */
function modelLister(services: Services, offer: (models: readonly Offered[]) => void): () => void {
  let asked: string | undefined;
  return () => {
    const connection = JSON.stringify(services.settings.connection());
    if (connection === asked || !isConfigured(services) || awaitsAddress(services.settings.connection())) return;
    asked = connection;
    // Not every server lists its models, and the test button says when one cannot be reached.
    services.model.listModels(AbortSignal.timeout(TIMEOUT_MS)).then(
      (models) => models.length > 0 && connection === asked && offer(models),
      () => {},
    );
  };
}

export function model(setting: Setting, services: Services): void {
  const { settings } = services;
  let picker!: DropdownComponent;
  let typed!: TextComponent;
  const offer = (models: readonly Offered[]): void => {
    const { model } = settings.get();
    const listed = models.some(({ id }) => id === model);
    picker.selectEl.empty();
    for (const { id, name } of models) picker.addOption(id, name);
    picker.addOption(OTHER, settingsText.otherModel()).setValue(listed ? model : OTHER);
    typed.setValue(model).inputEl.toggle(!listed);
  };
  const choose = (model: string): void => {
    if (model !== OTHER) showErrors(settings.update({ model }));
  };

  setting.addDropdown((dropdown) => {
    picker = dropdown.onChange((model) => {
      typed.setValue(settings.get().model).inputEl.toggle(model === OTHER);
      choose(model);
    });
    dropdown.selectEl.setAttr('aria-label', settingsText.model());
  });
  setting.addText((text) => {
    typed = text.onChange((model) => choose(model.trim()));
    text.inputEl.setAttr('aria-label', settingsText.modelId());
  });
  setting.addDropdown((dropdown) => {
    for (const effort of EFFORTS) dropdown.addOption(effort, effortText[effort]());
    dropdown
      .setValue(settings.get().effort)
      .onChange((effort) => showErrors(settings.update({ effort: effort as Effort })));
    dropdown.selectEl.setAttr('aria-label', settingsText.effort());
  });
  offer(KNOWN_MODELS);

  const list = modelLister(services, offer);
  // The key is sent only when the user asks for something.
  picker.selectEl.addEventListener('pointerdown', list);
  picker.selectEl.addEventListener('keydown', ({ key }) => key !== 'Tab' && key !== 'Shift' && list());
}

export function key(setting: Setting, services: Services): void {
  const { settings } = services;
  const show = statusLine(setting);
  if (settings.problem) show(settingsProblemText[settings.problem](), 'bad');
  setting.addText((text) => {
    text.setValue(settings.connection().apiKey ?? '').onChange((value) => settings.setApiKey(value));
    // Another address has another key.
    whileShown(setting, settings, () => {
      if (text.inputEl.doc.activeElement !== text.inputEl) text.setValue(settings.connection().apiKey ?? '');
    });
    text.inputEl.setAttrs({ type: 'password', autocomplete: 'off', 'aria-label': settingsText.key() });
  });
  setting.addButton((button) =>
    button.setButtonText(settingsText.test()).onClick(() => showErrors(testConnection(services, show))),
  );
}

export function address(setting: Setting, { settings }: Services): void {
  const show = statusLine(setting);
  setting.addText((text) => {
    text.setValue(settings.get().baseUrl).inputEl.setAttr('aria-label', settingsText.address());
    // Only once typing has ended: half an address is another host, and a running chat would send notes there.
    text.inputEl.addEventListener('change', () => {
      const baseUrl = text.getValue().trim();
      const valid = baseUrl === '' || isAddress(baseUrl);
      show(valid ? '' : settingsText.badAddress(), 'bad');
      if (valid) showErrors(settings.update({ baseUrl }));
    });
  });
}
