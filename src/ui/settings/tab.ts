import { type Plugin, PluginSettingTab, type Setting, type SettingDefinitionGroup, SettingGroup } from 'obsidian';
import { connectionText } from '../../i18n/connections';
import { mcpText } from '../../i18n/mcp';
import { meaningText } from '../../i18n/meaning';
import { privacyText } from '../../i18n/privacy';
import { settingsText as text } from '../../i18n/settings';
import { showErrors } from '../base/show-errors';
import { CHAT_ICON } from '../pane/view-type';
import type { LazyServices } from '../services';
import type { CONTROLS } from './controls';

type Text = () => string;
type Row = [control: keyof typeof CONTROLS, name: Text, hint?: Text];

/** All that Obsidian's search of the settings needs. The controls are loaded when the tab is shown. */
const SECTIONS: { heading?: Text; rows: Row[] }[] = [
  {
    rows: [
      ['connection', connectionText.connection, connectionText.connectionHint],
      ['key', text.key, text.keyHint],
      ['address', text.address, text.addressHint],
      ['model', text.model, text.modelHint],
      ['limits', connectionText.limits, connectionText.limitsHint],
      ['titles', connectionText.titles, connectionText.titlesHint],
    ],
  },
  {
    heading: text.permissions,
    rows: [
      ['startMode', text.startMode, text.startModeHint],
      ['privateFolders', text.privateFolders, text.privateHint],
      ['keptPrivate', privacyText.kept],
      ['rules', text.rules],
      ['webSearch', text.webSearch, text.webSearchHint],
      ['screen', text.screen, text.screenHint],
      ['pause', text.pause, text.pauseHint],
      ['mcp', mcpText.heading, mcpText.hint],
      // Last, since it grows once the sandbox has been tried, which would move a Trust switch under the pointer.
      ['sandbox', text.sandbox],
    ],
  },
  { heading: meaningText.heading, rows: [['searchByMeaning', meaningText.name, meaningText.hint]] },
  {
    heading: text.storage,
    rows: [
      ['learningsFolder', text.learningsFolder],
      ['commandsFolder', text.commandsFolder],
      ['skillsFolder', text.skillsFolder],
      ['checkpoints', text.checkpoints],
    ],
  },
];

export class SettingsTab extends PluginSettingTab {
  override icon = CHAT_ICON;

  constructor(
    plugin: Plugin,
    private readonly services: LazyServices,
  ) {
    super(plugin.app, plugin);
  }

  override getSettingDefinitions(): SettingDefinitionGroup[] {
    return SECTIONS.map(({ heading, rows }) => ({
      type: 'group',
      heading: heading?.(),
      items: rows.map(([control, name, hint]) => ({
        name: name(),
        desc: hint?.(),
        render: (setting: Setting) => showErrors(this.fill(setting, control)),
      })),
    }));
  }

  /** Called only by Obsidian before 1.13, which knows nothing of definitions. */
  override display(): void {
    this.containerEl.empty();
    for (const { heading, rows } of SECTIONS) {
      const group = new SettingGroup(this.containerEl);
      if (heading) group.setHeading(heading());
      for (const [control, name, hint] of rows)
        group.addSetting((setting) => showErrors(this.fill(setting.setName(name()).setDesc(hint?.() ?? ''), control)));
    }
  }

  /** Fields save when they lose the focus, which closing the settings with Escape would skip. */
  override hide(): void {
    this.containerEl.querySelector<HTMLElement>(':focus')?.blur();
    super.hide();
  }

  private async fill(setting: Setting, control: Row[0]): Promise<void> {
    const [{ CONTROLS }, services] = await Promise.all([import('./controls'), this.services()]);
    await CONTROLS[control](setting, services);
  }
}
