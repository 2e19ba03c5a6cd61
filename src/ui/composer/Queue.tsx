import type { JSX } from 'preact';
import type { Draft } from '../../chat/draft';
import { composerText } from '../../i18n/composer';
import { listOf } from '../../i18n/messages';
import { IconButton } from '../base/Icon';
import { usePane } from '../pane/pane-context';
import { labelOf } from './Pill';

/** Messages that wait for the agent's next safe point. */
export function Queue({ drafts }: { drafts: readonly Draft[] }): JSX.Element | null {
  const pane = usePane();
  if (drafts.length === 0) return null;
  const takeBack = (draft: Draft): void => {
    // It may have reached the agent since this was drawn.
    if (!pane.chat.view().queued.includes(draft)) return;
    pane.input.takeBack([draft]);
    pane.chat.unqueue(draft);
    pane.focus();
  };
  return (
    <ul class="csl-queue">
      {drafts.map((draft, index) => (
        <li key={index}>
          <span class="csl-tag">{composerText.queued()}</span>
          <span class="csl-queued-text">{draft.text || listOf(draft.attachments.map(labelOf))}</span>
          <IconButton icon="x" label={composerText.unqueue()} onClick={() => takeBack(draft)} />
        </li>
      ))}
    </ul>
  );
}
