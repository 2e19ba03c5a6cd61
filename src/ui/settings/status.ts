import type { Setting } from 'obsidian';

export type ShowStatus = (text: string, tone?: 'good' | 'bad') => void;

/** A line under a setting's description that screen readers announce when it changes. */
export function statusLine(setting: Setting): ShowStatus {
  const line = setting.descEl.createDiv({ cls: 'csl-setting-status', attr: { role: 'status' } });
  return (text, tone) => {
    line.setText(text);
    line.setAttr('data-tone', tone ?? null);
  };
}

/** Calls `redraw` at each change, until the row has left the page. */
export function whileShown(
  setting: Setting,
  subscribe: (listener: () => void) => () => void,
  redraw: () => void,
): void {
  const stop = subscribe(() => (setting.settingEl.isConnected ? redraw() : stop()));
}
