import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TurnView } from '../../chat/view';
import { threadText } from '../../i18n/thread';
import { useId } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { MoreButton } from '../base/Paged';
import { ErrorBoundary } from '../base/Remark';
import { usePane } from '../pane/pane-context';
import { RewoundCards } from '../undo/RewoundCards';
import { useFollowBottom } from './follow-bottom';
import { blockWith, findMatch } from './match';
import { Turn } from './Turn';
import { Welcome } from './Welcome';

/** Only the latest turns are drawn, so that a chat of any length opens and streams like a short one. */
const TURNS_PER_PAGE = 12;
const LOAD_WITHIN_PIXELS = 400;

export function Thread({ turns, waiting }: { turns: readonly TurnView[]; waiting: boolean }): JSX.Element {
  const id = useId();
  const pane = usePane();
  const { rewound } = pane.chat.view();
  const scroller = useRef<HTMLDivElement>(null);
  const { following, follow, rest, reveal } = useFollowBottom(scroller);
  const latestPage = (count: number): number => Math.max(0, count - TURNS_PER_PAGE);
  const [match] = useState(() => findMatch(turns, pane.wantsMatch));
  const [wanted, setWanted] = useState(Math.min(match?.turn ?? Infinity, latestPage(turns.length)));
  const first = Math.min(wanted, latestPage(turns.length));
  useLayoutEffect(
    () =>
      pane.sent.subscribe(() => {
        setWanted(latestPage(pane.chat.view().turns.length));
        follow();
      }),
    [pane],
  );

  // Passages come all at once and best first, so they are read from their top.
  const latest = turns.at(-1);
  const answeredBySearch = latest?.end && latest.items.some(({ kind }) => kind === 'passages') && latest.id;
  useLayoutEffect(() => {
    if (answeredBySearch) rest();
  }, [answeredBySearch]);

  useLayoutEffect(() => {
    pane.wantsMatch = undefined;
    const turn = match && scroller.current?.querySelectorAll('.csl-turns > .csl-turn')[match.turn - first];
    if (!turn) return;
    const block = blockWith(turn, match.word);
    block.setAttribute('data-match', '');
    reveal(block);
  }, []);

  const fromBottom = useRef<number | null>(null);
  const showEarlier = (): void => {
    if (first === 0 || !scroller.current) return;
    fromBottom.current = scroller.current.scrollHeight - scroller.current.scrollTop;
    setWanted(latestPage(first));
  };
  useLayoutEffect(() => {
    if (scroller.current && fromBottom.current)
      scroller.current.scrollTop = scroller.current.scrollHeight - fromBottom.current;
    fromBottom.current = null;
  }, [first]);

  return (
    <div class="csl-thread-frame">
      <div
        ref={scroller}
        class={following ? 'csl-thread is-following' : 'csl-thread'}
        role="log"
        aria-live="off"
        aria-labelledby={id}
        tabIndex={0}
        onScroll={({ currentTarget }) => currentTarget.scrollTop < LOAD_WITHIN_PIXELS && showEarlier()}
      >
        <div class="csl-turns">
          {turns.length + rewound.length === 0 && <Welcome />}
          {first === 0 && <RewoundCards turns={rewound} />}
          {first > 0 && <MoreButton onClick={showEarlier}>{threadText.earlier()}</MoreButton>}
          {turns.slice(first).map((turn) => (
            <ErrorBoundary key={turn.id}>
              <Turn turn={turn} last={turn === latest} waiting={waiting && !turn.end} />
            </ErrorBoundary>
          ))}
        </div>
      </div>
      <span id={id} hidden>
        {threadText.conversation()}
      </span>
      {!following && (
        <div class="csl-to-latest">
          <IconButton icon="arrow-down" label={threadText.toLatest()} onClick={follow} />
        </div>
      )}
    </div>
  );
}
