import type { Setting } from 'obsidian';
import { meaningText } from '../../i18n/meaning';
import { TOKENIZER, WEIGHTS } from '../../search/meaning/model/files';
import { showErrors } from '../base/show-errors';
import type { Services } from '../services';
import { type ShowStatus, statusLine, whileShown } from '../settings/status';
import { describeDownload, describeStatus } from './wording';

const OLLAMA_ADDRESS = 'http://localhost:11434/v1';
const CHOICES = ['off', 'device', 'endpoint'] as const;
type Choice = (typeof CHOICES)[number];

type Fields = (parent: HTMLElement, services: Services, show: ShowStatus) => void;

function field(parent: HTMLElement, label: string, value: string, type = 'text'): HTMLInputElement {
  const input = parent.createEl('label', { text: label }).createEl('input', { attr: { type, autocomplete: 'off' } });
  input.value = value;
  return input;
}

function button(parent: HTMLElement, text: string, onClick: () => void): HTMLElement {
  const element = parent.createEl('button', { text });
  element.addEventListener('click', onClick);
  return element;
}

const localFields: Fields = (parent, { settings, meaning }, show) => {
  parent.createDiv({ text: describeDownload() });
  const folder = field(parent, meaningText.folder(), settings.get().modelFolder);
  folder.addEventListener('change', () => showErrors(settings.update({ modelFolder: folder.value.trim() })));
  parent.createDiv({ text: meaningText.folderHint({ files: `${WEIGHTS.name}, ${TOKENIZER.name}` }) });
  const offerRemoval = async (): Promise<void> => {
    // Another choice may have been drawn meanwhile.
    if (!(await meaning.hasModel()) || !parent.contains(folder)) return;
    const remove = button(parent, meaningText.removeModel(), () => {
      showErrors(
        meaning
          .removeModel()
          .then(() => show(meaningText.removed()))
          .then(() => remove.remove()),
      );
    });
  };
  if (settings.get().meaning !== 'device') showErrors(offerRemoval());
};

/** Nothing is saved before the button is pressed: half an address is another host, and would get every note. */
const endpointFields: Fields = (parent, { settings }, show) => {
  const saved = settings.get();
  parent.createDiv({ text: meaningText.sends() });
  const url = field(parent, meaningText.url(), saved.embeddingsUrl);
  const model = field(parent, meaningText.model(), saved.embeddingsModel);
  const key = field(parent, meaningText.key(), saved.embeddingsKey, 'password');
  url.placeholder = OLLAMA_ADDRESS;
  const originOf = (address: string): string =>
    /^https?:/.test(address) && URL.canParse(address) ? new URL(address).origin : '';
  url.addEventListener('input', () => {
    // A key goes only to the server that it was entered for.
    if (
      key.value === settings.get().embeddingsKey &&
      originOf(url.value.trim()) !== originOf(settings.get().embeddingsUrl)
    )
      key.value = '';
  });
  button(parent, meaningText.connect(), () => {
    const [embeddingsUrl, embeddingsModel, embeddingsKey] = [url.value.trim(), model.value.trim(), key.value.trim()];
    if (!originOf(embeddingsUrl) || !embeddingsModel) return show(meaningText.incomplete(), 'bad');
    showErrors(settings.update({ meaning: 'endpoint', embeddingsUrl, embeddingsModel, embeddingsKey }));
  });
};

export function searchByMeaning(setting: Setting, services: Services): void {
  const { settings, meaning } = services;
  const fields = setting.descEl.createDiv({ cls: 'csl-meaning-fields' });
  const show = statusLine(setting);
  let shown: Choice;
  const showStatus = (): void => {
    // An endpoint that is being entered is not yet the one that runs.
    const status = shown === settings.get().meaning ? meaning.status() : ({ state: 'off' } as const);
    show(describeStatus(status), status.state === 'failed' ? 'bad' : undefined);
  };
  whileShown(setting, meaning.subscribe, showStatus);
  const draw = (choice: Choice): void => {
    shown = choice;
    fields.empty();
    (choice === 'endpoint' ? endpointFields : localFields)(fields, services, show);
    showStatus();
  };
  const saved = CHOICES.find((choice) => choice === settings.get().meaning) ?? 'off';
  setting.addDropdown((dropdown) => {
    for (const choice of CHOICES) dropdown.addOption(choice, meaningText[choice]());
    dropdown.setValue(saved).onChange((choice) => {
      if (choice !== 'endpoint') showErrors(settings.update({ meaning: choice as Choice }));
      draw(choice as Choice);
    });
    dropdown.selectEl.setAttr('aria-label', meaningText.name());
  });
  draw(saved);
}
