import type { DropdownComponent, Setting, TextComponent } from 'obsidian';
import { connectionText } from '../../i18n/connections';
import { effortText, settingsText } from '../../i18n/settings';
import { capabilitiesOf, nameOf, usualModels } from '../../model/catalogue';
import { type Connection, makesTitles, withModel } from '../../model/connection';
import { EFFORTS, type Effort, type ModelInfo } from '../../model/model';
import { setDefaultModel } from '../../settings/connections';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';
import { showValue, shownConnection } from './shown-connection';

const OTHER = '';

/** Keeps what the server has listed of it. */
export function chooseModel(services: Services, model: string): Promise<void> {
  const shown = shownConnection(services);
  const listed = shown.models.find(({ id }) => id === model);
  if (listed) shown.update({ models: withModel(shown.get(), listed) });
  return setDefaultModel(services.settings, shown.get(), model);
}

export function model(setting: Setting, services: Services): void {
  const { settings } = services;
  const shown = shownConnection(services);
  let picker!: DropdownComponent;
  let typed!: TextComponent;
  setting.setClass('csl-setting-wraps');
  setting.addDropdown((dropdown) => {
    picker = dropdown.onChange((model) => {
      typed.inputEl.toggle(model === OTHER);
      if (model !== OTHER) showErrors(chooseModel(services, model));
    });
    dropdown.selectEl.setAttr('aria-label', settingsText.model());
  });
  setting.addText((text) => {
    typed = text;
    text.inputEl.setAttrs({ 'aria-label': settingsText.modelId(), placeholder: settingsText.modelId() });
    // Only once typing has ended, since a running chat would ask for half an id.
    text.inputEl.addEventListener('change', () => {
      if (text.getValue().trim()) showErrors(chooseModel(services, text.getValue().trim()));
    });
  });
  setting.addDropdown((dropdown) => {
    for (const effort of EFFORTS) dropdown.addOption(effort, effortText[effort]());
    dropdown
      .setValue(settings.get().effort)
      .onChange((effort) => showErrors(settings.update({ effort: effort as Effort })));
    dropdown.selectEl.setAttr('aria-label', settingsText.effort());
  });

  shown.draw(setting, (connection) => {
    const usual = usualModels(connection).map((id) => ({ id, name: nameOf(id, connection) }));
    const models = shown.models.length > 0 ? shown.models : usual;
    const isListed = models.some(({ id }) => id === connection.model);
    picker.selectEl.empty();
    for (const { id, name } of models) picker.addOption(id, name ?? id);
    picker.addOption(OTHER, settingsText.otherModel()).setValue(isListed ? connection.model : OTHER);
    showValue(typed.inputEl, connection.model);
    typed.inputEl.toggle(!isListed);
  });
  // Not every server lists its models, and the test button says when one cannot be reached.
  const list = (): void => void shown.list().catch(() => {});
  picker.selectEl.addEventListener('pointerdown', list);
  picker.selectEl.addEventListener('keydown', ({ key }) => key !== 'Tab' && key !== 'Shift' && list());
}

export function titles(setting: Setting, services: Services): void {
  const shown = shownConnection(services);
  setting.addToggle((toggle) => {
    toggle.onChange((titles) => titles !== makesTitles(shown.get()) && shown.update({ titles }));
    toggle.toggleEl.setAttr('aria-label', connectionText.titles());
    shown.draw(setting, (connection) => void toggle.setValue(makesTitles(connection)));
  });
}

const LIMITS = ['contextWindow', 'input', 'cacheRead', 'output'] as const;
/** Less would not hold the system prompt. */
const MIN_CONTEXT = 1024;

const infoOf = ({ model, models }: Connection): ModelInfo => models.find(({ id }) => id === model) ?? { id: model };

export function limits(setting: Setting, services: Services): void {
  const shown = shownConnection(services);
  setting.setClass('csl-setting-limits');
  for (const field of LIMITS) {
    const isPrice = field !== 'contextWindow';
    const input = setting.controlEl.createEl('label', { text: connectionText[field]() }).createEl('input', {
      attr: { type: 'number', min: isPrice ? 0 : MIN_CONTEXT, step: isPrice ? 'any' : 1 },
    });
    shown.draw(setting, (connection) => {
      const info = infoOf(connection);
      showValue(input, String((isPrice ? info.price?.[field] : info.contextWindow) ?? ''));
      input.placeholder = isPrice ? '' : String(capabilitiesOf(connection.model, connection).contextWindow);
      input.disabled = !connection.model;
    });
    input.addEventListener('change', () => {
      if (!input.reportValidity()) return;
      const [info, value] = [infoOf(shown.get()), input.value === '' ? undefined : Number(input.value)];
      const change = isPrice
        ? { price: { ...info.price, [field]: value } }
        : { contextWindow: value, served: undefined };
      shown.update({ models: withModel(shown.get(), { ...info, ...change }) });
    });
  }
}
