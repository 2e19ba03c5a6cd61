import type { Setting } from 'obsidian';
import type { SettingsStore } from '../../settings/settings';

export type ShowStatus = (text: string, tone?: 'good' | 'bad') => void;

/** A line under a setting's description that screen readers announce when it changes. */
export function statusLine(setting: Setting): ShowStatus {
  const line = setting.descEl.createDiv({ cls: 'csl-setting-status', attr: { role: 'status' } });
  return (text, tone) => {
    line.setText(text);
    line.setAttr('data-tone', tone ?? null);
  };
}

/** Calls `redraw` whenever the settings change, until the row has left the page. */
export function whileShown(setting: Setting, settings: SettingsStore, redraw: () => void): void {
  const stop = settings.onChange(() => (setting.settingEl.isConnected ? redraw() : stop()));
}
