import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useState } from 'preact/hooks';
import { callsOf, isAnswered } from '../../chat/items';
import type { ThreadItem, TurnView } from '../../chat/view';
import { noticeText, threadText } from '../../i18n/thread';
import { undoText } from '../../i18n/undo';
import { formatCount, wholeSeconds } from '../base/format';
import { MoreButton } from '../base/Paged';
import { Remark } from '../base/Remark';
import { TurnLinks, TurnLinksContext } from '../citations/turn-links';
import { TurnSources } from '../graph/Sources';
import { ChangeCard } from '../undo/ChangeCard';
import { RewindMenu } from '../undo/RewindMenu';
import { RewoundCards } from '../undo/RewoundCards';
import { Item } from './Item';
import { TurnEndNotice } from './Notices';
import { ReplyActions } from './ReplyActions';
import { UserMessage } from './UserMessage';

/** Whether the item itself shows that work is going on. */
function isLive(item: ThreadItem): boolean {
  switch (item.kind) {
    case 'text':
      return item.streaming;
    case 'thinking':
      return item.durationMs === undefined;

    case 'web-searches':
      return item.searches.some(({ results, error }) => !results && !error);
    default:
      return callsOf(item).some(({ state }) => state === 'running');
  }
}

/** When a long turn is first rendered, earlier items are hidden behind a button. */
const ITEMS_PER_PAGE = 100;

interface TurnProps {
  turn: TurnView;
  last: boolean;
  /** A card waits for an answer. */
  waiting: boolean;
}

export const Turn = memo(function Turn({ turn, last, waiting }: TurnProps): JSX.Element {
  const { items, end, graph } = turn;
  const [links] = useState(() => new TurnLinks());
  const [wanted, setWanted] = useState(items.length - ITEMS_PER_PAGE);
  const first = Math.max(0, Math.min(wanted, items.length - ITEMS_PER_PAGE));
  return (
    <article class="csl-turn">
      <UserMessage draft={turn.draft}>
        <RewindMenu turn={turn} />
      </UserMessage>
      {first > 0 && (
        <MoreButton onClick={() => setWanted(first - ITEMS_PER_PAGE)}>
          {threadText.earlierSteps({ count: formatCount(first) })}
        </MoreButton>
      )}
      <TurnLinksContext.Provider value={links}>
        {items.slice(first).map((item) => (
          <Item key={item.key} item={item} over={end !== undefined} />
        ))}
      </TurnLinksContext.Provider>
      {!end && !waiting && !items.some(isLive) && <div class="csl-working csl-shimmer">{threadText.working()}</div>}
      {end?.kind === 'done' && !isAnswered(items) && <Remark icon="message-square">{noticeText.empty()}</Remark>}
      {end && graph && <TurnSources graph={graph} turn={turn} links={links} />}
      {end && <TurnEndNotice end={end} canRetry={last && (end.kind !== 'refused' || turn.changes.length === 0)} />}
      {end && turn.changes.length > 0 && (
        <ChangeCard title={undoText.worked({ n: wholeSeconds(turn.workedMs) })} changes={turn.changes} />
      )}
      {end && <ReplyActions turn={turn} last={last} />}
      {turn.rewound && <RewoundCards turns={turn.rewound} />}
    </article>
  );
});
