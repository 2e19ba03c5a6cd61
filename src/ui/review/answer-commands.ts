import type { App, Plugin } from 'obsidian';
import type { Chats } from '../../chat/chats';
import { callsOf } from '../../chat/items';
import { reviewText } from '../../i18n/editor-review';
import { willChange } from '../../permissions/review';
import { showErrors } from '../base/show-errors';
import { chatViews } from '../pane/open-pane';
import type { PaneState } from '../pane/pane-state';

/** Other applications can run Obsidian's commands, by a link or its command line, and the agent could operate those. */
const usesScreen = (chats: Chats): boolean =>
  chats.active().some((chat) => {
    const { running, turns } = chat.view();
    return (
      running &&
      turns
        .at(-1)
        ?.items.flatMap(callsOf)
        .some(({ toolset }) => toolset === 'computer')
    );
  });

/** Only a card that can be seen is answered. Of several, the one in the pane that has the focus. */
function paneWithCard(app: App): PaneState | undefined {
  const showing = chatViews(app).filter(
    ({ pane, containerEl }) => pane?.screen === 'chat' && pane.chat.view().question && containerEl.isShown(),
  );
  const isOneCard = new Set(showing.map(({ pane }) => pane?.chat)).size === 1;
  const view = isOneCard ? showing[0] : showing.find(({ containerEl }) => containerEl.matches(':focus-within'));
  return view?.pane ?? undefined;
}

export function addAnswerCommands(plugin: Plugin, chats: Chats): void {
  const add = (id: string, name: string, choice: 'once' | 'deny'): void =>
    void plugin.addCommand({
      id,
      name,
      checkCallback(checking) {
        const pane = usesScreen(chats) ? undefined : paneWithCard(plugin.app);
        const question = pane?.chat.view().question;
        if (!pane || !question) return false;
        if (choice === 'once' && question.card.kind === 'files' && !question.card.files.some(willChange)) return false;
        const answer = async (): Promise<void> => {
          await question.review?.settled();
          pane.answer(question.id, { choice }, { keepFocus: true });
        };
        if (!checking) showErrors(answer());
        return true;
      },
    });
  add('allow-card', reviewText.allowCommand(), 'once');
  add('deny-card', reviewText.denyCommand(), 'deny');
}
