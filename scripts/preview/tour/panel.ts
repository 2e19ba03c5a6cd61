import type { Backend, Launch } from '../backend';
import type { App } from '../obsidian/app';
import { TOUR_TEXT } from './text';

async function send(app: App, text: string): Promise<void> {
  await app.commands.run('consilience:open-chat');
  const box = document.querySelector<HTMLTextAreaElement>('.csl-pane textarea');
  if (!box) return;
  box.value = text;
  box.dispatchEvent(new InputEvent('input', { bubbles: true }));
  await new Promise(requestAnimationFrame);
  box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }));
}

/** The offer of the tour or, while it runs, its steps. */
export function showTour(app: App, { tour, language }: Launch, backend: Backend): void {
  if (!tour) return;
  const text = TOUR_TEXT[language === 'ja' ? 'ja' : 'en'];
  const panel = document.body.createEl('aside', { cls: 'preview-tour', attr: { 'aria-label': text.title } });
  const button = (parent: HTMLElement, label: string, cls: string, onClick: () => unknown): void =>
    parent.createEl('button', { text: label, cls }).addEventListener('click', onClick);
  if (tour === 'offered')
    return button(panel, text.offer, 'mod-cta', async () => location.assign(await backend.tour()));

  panel.createEl('strong', { text: text.title });
  panel.createEl('p', { text: text.label });
  const steps = panel.createEl('ol');
  for (const { message, hint } of [text.ask, text.polish]) {
    const step = steps.createEl('li');
    button(step, message, 'mod-cta', () => send(app, message));
    step.createEl('p', { text: hint });
  }
  steps.createEl('li', { text: text.undo });
  button(panel, text.leave, '', () => history.back());
}
