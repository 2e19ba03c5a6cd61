import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ChatSummary, withChat } from '../../chat/chats';
import { eventsOf } from '../../chat/events';
import { undoStatesIn } from '../../chat/history';
import { historyText } from '../../i18n/pane';
import { plainExcerpt } from '../../markdown/partial-links';
import { isStillApplied } from '../../undo/undo-state';
import { showErrors } from '../base/show-errors';
import { confirmRemoval } from '../base/dialog';
import { formatWhen } from '../base/format';
import { useId, useLoaded } from '../base/hooks';
import { Icon } from '../base/Icon';
import { isComposing, isEnter } from '../base/keys';
import { MenuButton, type MenuEntry } from '../base/MenuButton';
import { createNote } from '../base/notes';
import type { ChatInputs } from '../composer/chat-inputs';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { loadedPanes } from '../pane/view-type';
import type { Services } from '../services';
import { changedFiles } from '../undo/changed-files';
import { transcriptOf } from './transcript';

async function exportChat(services: Services, { id }: ChatSummary): Promise<void> {
  const view = await withChat(services.chats, id, (chat) => chat.view());
  const { title, text } = await transcriptOf(services.vault, view);
  await createNote(services, title, text);
}

async function deleteChat(services: Services, inputs: ChatInputs, { id, title }: ChatSummary): Promise<boolean> {
  const text = historyText.deleteBody({ title });
  if (!(await confirmRemoval(services, historyText.deleteTitle(), text, historyText.delete()))) return false;
  for (const pane of loadedPanes(services.app)) if (pane.chat.id === id) pane.replaceChat(services.chats.create());
  await services.chats.delete(id);
  await inputs.delete(id);
  return true;
}

interface RowProps {
  summary: ChatSummary;
  /** What was searched for. */
  query?: string;
  reload: () => void;
  /** Called when the row goes, so that the focus does not go with it. */
  onDelete: () => void;
}

export function HistoryRow({ summary, query, reload, onDelete }: RowProps): JSX.Element {
  const services = useServices();
  const pane = usePane();
  const factsId = useId();
  const [renaming, setRenaming] = useState(false);
  const { id, title, updatedAt, excerpt } = summary;
  const live = services.chats
    .active()
    .find((chat) => chat.id === id)
    ?.view();
  const entries = (): MenuEntry[] => [
    { icon: 'pencil', label: historyText.rename(), choose: () => setRenaming(true) },
    { icon: 'file-output', label: historyText.export(), choose: () => exportChat(services, summary) },
    {
      icon: 'trash-2',
      label: historyText.delete(),
      warning: true,
      choose: () => deleteChat(services, pane.inputs, summary).then((deleted) => deleted && onDelete()),
    },
  ];
  const rename = (to: string): void => {
    setRenaming(false);
    if (to && to !== title) showErrors(services.chats.rename(id, to).then(reload));
  };
  return (
    <li class="csl-history-row" aria-current={id === pane.chat.id}>
      <div>
        {renaming ? (
          <TitleField title={title} finish={rename} />
        ) : (
          <button
            type="button"
            class="csl-plain"
            aria-describedby={factsId}
            onClick={() => showErrors(pane.openChat(id, query))}
          >
            {title}
          </button>
        )}
        <div id={factsId} class="csl-history-facts">
          {live?.running && (
            <span class="csl-tag" data-tone={live.question ? 'accent' : undefined}>
              {live.question ? historyText.waiting() : historyText.running()}
            </span>
          )}
          {summary.failed && !live?.running && (
            <span class="csl-tag" data-tone="error">
              {historyText.failed()}
            </span>
          )}
          <span>{formatWhen(updatedAt)}</span>
          <ChangesMark summary={summary} />
          {excerpt && <span class="csl-history-excerpt">{plainExcerpt(excerpt)}</span>}
        </div>
      </div>
      <MenuButton class="clickable-icon csl-icon-button" label={historyText.actions({ title })} entries={entries}>
        <Icon name="more-horizontal" />
      </MenuButton>
    </li>
  );
}

/** How many files still hold a change of the chat's. */
function ChangesMark({ summary: { id, updatedAt } }: { summary: ChatSummary }): JSX.Element | null {
  const { system } = useServices();
  const files = useLoaded(async () => {
    const [events = []] = await system.chats.fileEvents([id]);
    const states = undoStatesIn(events);
    const changes = eventsOf(events, 'files-changed').flatMap((event) => event.changes);
    return changedFiles(changes.map((change) => ({ ...change, ...states.get(change.id) })));
  }, [id, updatedAt]);
  if (!files?.length) return null;
  const count = files.filter(({ changes }) => changes.some(isStillApplied)).length;
  return <span class="csl-tag">{count > 0 ? historyText.filesChanged({ count }) : historyText.changesUndone()}</span>;
}

function TitleField({ title, finish }: { title: string; finish: (title: string) => void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  return (
    <input
      ref={field}
      type="text"
      aria-label={historyText.title()}
      defaultValue={title}
      onBlur={({ currentTarget }) => finish(currentTarget.value.trim())}
      onKeyDown={(event) => {
        const cancelled = event.key === 'Escape' && !isComposing(event);
        if (cancelled) event.currentTarget.value = title;
        // Leaving the field is what ends it. The focus goes back to the menu that it came from.
        if (cancelled || isEnter(event)) {
          event.preventDefault();
          event.currentTarget.closest('li')?.querySelector<HTMLElement>('[aria-haspopup]')?.focus();
        }
        event.stopPropagation();
      }}
    />
  );
}
