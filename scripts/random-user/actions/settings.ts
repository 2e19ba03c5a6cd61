/** The settings tab as a user meets it. */
import { need } from '../dice';
import * as ui from '../pane';
import type { World } from '../world';

export function inSettings(world: World, act: (settings: HTMLElement) => Promise<void> | void): Promise<void> {
  need(world.full.length === 0);
  const { setting } = world.app;
  return world.finish(async () => {
    setting.open();
    await sleep(1);
    try {
      await act(need(ui.dialog()));
    } finally {
      setting.close();
    }
    await sleep(1);
  });
}

export const control = <T extends HTMLElement = HTMLInputElement>(settings: HTMLElement, label: string): T =>
  need(ui.all<T>('input, select, textarea, label', settings).find((each) => ui.labelOf(each) === label));

/** Types or picks a value, and leaves the control. */
export function set(settings: HTMLElement, label: string, value: string): void {
  const field = control(settings, label);
  ui.fill(field, value);
  field.dispatchEvent(new Event('change'));
}

/** Presses a button, and gives the status lines once its work is done. */
export async function statusAfter(settings: HTMLElement, label: string): Promise<string> {
  ui.click(ui.button(label, settings));
  await sleep(100);
  return ui.all('[role=status]', settings).map(ui.textOf).join('\n');
}
