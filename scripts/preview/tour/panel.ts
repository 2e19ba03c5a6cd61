import type { ChatLeafView } from '../../../src/ui/pane/chat-view';
import { CHAT_VIEW } from '../../../src/ui/pane/view-type';
import type { Backend, Launch } from '../backend';
import type { App } from '../obsidian/app';
import { TOUR_TEXT } from './text';

async function send(app: App, text: string): Promise<void> {
  await app.commands.run('consilience:open-chat');
  const view = app.workspace.getLeavesOfType(CHAT_VIEW)[0]?.view as unknown as ChatLeafView;
  (await view.ready()).send({ text, attachments: [] }, []);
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
