import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ChatSummary } from '../../chat/chats';
import { historyText, paneText } from '../../i18n/pane';
import { useRevision } from '../base/hooks';
import { showErrors } from '../base/show-errors';
import { IconButton } from '../base/Icon';
import { isComposing, isEnter } from '../base/keys';
import { Paged } from '../base/Paged';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { HistoryRow } from './HistoryRow';

const PAUSE_MS = 150;

interface Listing {
  query: string;
  summaries: ChatSummary[];
}

/** A search reads every chat, so it waits for a pause in the typing, and for the search before it. */
function useListing(query: string, revision: number): Listing | undefined {
  const { chats } = useServices();
  const [listing, setListing] = useState<Listing>();
  const previous = useRef<Promise<unknown>>(Promise.resolve());
  useLayoutEffect(() => {
    let wanted = true;
    const list = async (): Promise<void> => {
      if (query) await Promise.all([sleep(PAUSE_MS), previous.current]);
      if (!wanted) return;
      const listed = chats.list(query || undefined);
      previous.current = listed.catch(() => {});
      const summaries = await listed;
      if (wanted) setListing({ query, summaries });
    };
    showErrors(list());
    return () => void (wanted = false);
  }, [chats, query, revision]);
  return listing;
}

export function History(): JSX.Element {
  const { chats } = useServices();
  const pane = usePane();
  const field = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState('');
  const [revision, reload] = useRevision();
  const listing = useListing(query.trim(), revision);
  const busy = listing?.query !== query.trim();
  useLayoutEffect(() => {
    field.current?.focus();
    return chats.onActivity(reload);
  }, [chats]);
  const openFirst = (): void => {
    const first = listing?.summaries[0];
    if (first && !busy) showErrors(pane.openChat(first.id, listing?.query));
  };
  const onDelete = (): void => {
    reload();
    field.current?.focus();
  };
  return (
    <div class="csl-pane" onKeyDown={(event) => event.key === 'Escape' && !isComposing(event) && pane.focus()}>
      <div class="csl-header">
        <IconButton icon="arrow-left" label={historyText.back()} onClick={() => pane.focus()} />
        <div class="csl-title">{historyText.history()}</div>
        <IconButton icon="square-pen" label={paneText.newChat()} onClick={() => pane.newChat()} />
      </div>
      <div class="csl-history" aria-busy={busy}>
        <div class="search-input-container">
          <input
            ref={field}
            type="search"
            aria-label={historyText.search()}
            placeholder={historyText.search()}
            value={query}
            onInput={({ currentTarget }) => setQuery(currentTarget.value)}
            onKeyDown={(event) => isEnter(event) && openFirst()}
          />
        </div>
        {listing?.summaries.length === 0 && (
          <p class="csl-history-empty">{listing.query ? historyText.noMatch() : historyText.none()}</p>
        )}
        <ul>
          <Paged items={listing?.summaries ?? []} first={50}>
            {(summary) => (
              <HistoryRow
                key={summary.id}
                summary={summary}
                query={listing?.query}
                reload={reload}
                onDelete={onDelete}
              />
            )}
          </Paged>
        </ul>
      </div>
    </div>
  );
}
