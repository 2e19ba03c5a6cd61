import type { DropdownComponent, Setting } from 'obsidian';
import { connectionText } from '../../i18n/connections';
import { settingsProblemText } from '../../i18n/plugin';
import { settingsText } from '../../i18n/settings';
import { testModel } from '../../model/connect';
import { isSetUp } from '../../model/connection';
import { isAddress } from '../../model/failures';
import { type Api, PROVIDER_IDS, type ProviderId, PROVIDERS } from '../../model/providers';
import { confirmRemoval } from '../base/dialog';
import { showErrors } from '../base/show-errors';
import { TIMEOUT_MS } from '../models/list-models';
import { connectionName, destinationText, failureText, providerName } from '../models/wording';
import type { Services } from '../services';
import { chooseModel } from './model';
import { showValue, shownConnection } from './shown-connection';
import { statusLine, type ShowStatus } from './status';

const API_NAMES: Record<Api, string> = { messages: 'Messages', chat: 'Chat Completions', responses: 'Responses' };

function offer(dropdown: DropdownComponent, options: [value: string, label: string][], value: string): void {
  dropdown.selectEl.empty();
  for (const option of options) dropdown.addOption(...option);
  dropdown.setValue(value);
}

async function remove(services: Services): Promise<void> {
  const shown = shownConnection(services).get();
  const title = connectionText.removeTitle({ name: connectionName(shown) });
  if (await confirmRemoval(services, title, connectionText.removeBody(), connectionText.remove()))
    services.settings.connections.remove(shown.id);
}

export function connection(setting: Setting, services: Services): void {
  const { connections } = services.settings;
  const shown = shownConnection(services);
  const show = statusLine(setting);
  setting.setClass('csl-setting-wraps');
  setting.addDropdown((dropdown) => {
    dropdown.onChange((id) => shown.show(id)).selectEl.setAttr('aria-label', connectionText.connection());
    shown.draw(setting, (now) => {
      offer(
        dropdown,
        connections.list().map((each) => [each.id, connectionName(each)]),
        now.id,
      );
      const isPreferred = now.id === connections.preferred().id;
      show(
        isSetUp(now)
          ? [destinationText(now, now.model), ...(isPreferred ? [connectionText.preferred()] : [])].join('\n')
          : '',
      );
    });
  });
  setting.addDropdown((dropdown) => {
    offer(
      dropdown,
      [['', connectionText.addPrompt()], ...PROVIDER_IDS.map((id): [string, string] => [id, providerName(id)])],
      '',
    );
    dropdown.selectEl.setAttr('aria-label', connectionText.add());
    dropdown.onChange((provider) => {
      dropdown.setValue('');
      if (provider) shown.show(connections.add(provider as ProviderId).id);
    });
  });
  setting.addButton((button) => {
    button.setButtonText(connectionText.prefer()).onClick(() => connections.prefer(shown.get().id));
    shown.draw(setting, (now) => button.buttonEl.toggle(isSetUp(now) && now.id !== connections.preferred().id));
  });
  setting.addButton((button) => {
    button.setButtonText(connectionText.remove()).onClick(() => showErrors(remove(services)));
    shown.draw(setting, () => button.buttonEl.toggle(connections.list().length > 1));
  });
}

async function test(services: Services, show: ShowStatus): Promise<void> {
  const shown = shownConnection(services);
  if (!isSetUp(shown.get())) return show(settingsText.notConfigured(), 'bad');
  const { server } = shown;
  let { model } = shown.get();
  // An answer about another key, address or model would be untrue of what the rows now hold.
  const report: ShowStatus = (...status) =>
    void (shown.server === server && shown.get().model === model && show(...status));
  show(settingsText.testing());
  try {
    if (!model) {
      await shown.list();
      const [only, ...others] = shown.models;
      if (!only || others.length > 0) return report(connectionText.chooseListed());
      await chooseModel(services, (model = only.id));
    }
    await testModel(services.connect(shown.get()), model, AbortSignal.timeout(TIMEOUT_MS));
    report(settingsText.connected({ model }), 'good');
  } catch (error) {
    report(failureText(error), 'bad');
  }
}

export function key(setting: Setting, services: Services): void {
  const { problem } = services.settings;
  const shown = shownConnection(services);
  const show = statusLine(setting);
  let drawn: string | undefined;
  setting.addText((text) => {
    text.onChange((apiKey) => shown.update({ apiKey }));
    text.inputEl.setAttrs({ type: 'password', autocomplete: 'off', 'aria-label': settingsText.key() });
    shown.draw(setting, ({ apiKey, model }) => {
      showValue(text.inputEl, apiKey ?? '');
      if (drawn !== shown.server + model) show(problem ? settingsProblemText[problem]() : '', 'bad');
      drawn = shown.server + model;
    });
  });
  setting.addButton((button) =>
    button.setButtonText(settingsText.test()).onClick(() => showErrors(test(services, show))),
  );
}

export function address(setting: Setting, services: Services): void {
  const shown = shownConnection(services);
  const show = statusLine(setting);
  setting.addText(({ inputEl }) => {
    let drawn: string | undefined;
    inputEl.setAttr('aria-label', settingsText.address());
    shown.draw(setting, ({ id, provider, baseUrl }) => {
      // An address that was refused stays, to be corrected.
      if (drawn === `${id} ${baseUrl}`) return;
      drawn = `${id} ${baseUrl}`;
      Object.assign(inputEl, { value: baseUrl ?? '', placeholder: PROVIDERS[provider].address || 'https://…/v1' });
      show('');
    });
    // Only once typing has ended: half an address is another host, and a running chat would send notes there.
    inputEl.addEventListener('change', () => {
      const baseUrl = inputEl.value.trim();
      const valid = baseUrl === '' || isAddress(baseUrl);
      show(valid ? '' : settingsText.badAddress(), 'bad');
      if (valid) shown.update({ baseUrl });
    });
  });
  setting.addDropdown((dropdown) => {
    dropdown.onChange((api) => shown.update({ api: api as Api })).selectEl.setAttr('aria-label', connectionText.api());
    shown.draw(setting, ({ provider, api }) => {
      const { apis } = PROVIDERS[provider];
      offer(
        dropdown,
        apis.map((each) => [each, API_NAMES[each]]),
        api,
      );
      dropdown.selectEl.toggle(apis.length > 1);
    });
  });
}
