import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Chat } from '../../chat/chats';
import type { ChatView } from '../../chat/view';
import { describeError } from '../../i18n/errors';
import { historyText, paneText } from '../../i18n/pane';
import { showErrors } from '../base/show-errors';
import { formatCount } from '../base/format';
import { useChanges, useRedraw } from '../base/hooks';
import { Icon, IconButton } from '../base/Icon';
import { ErrorBoundary, Remark } from '../base/Remark';
import { ApprovalCard } from '../cards/ApprovalCard';
import { Composer } from '../composer/Composer';
import { useFileDrop } from '../composer/file-drop';
import { Meter } from '../composer/Meter';
import { Queue } from '../composer/Queue';
import { useServices, mount } from '../context';
import { History } from '../history/History';
import { MeaningNotice } from '../meaning/MeaningNotice';
import { ModelBar } from '../models/ModelBar';
import { SilentServer } from '../models/SilentServer';
import { PlantedNotice } from '../planted-files/Planted';
import { HeldBack } from '../privacy/HeldBack';
import { UnappliedRewordings } from '../review/UnappliedRewordings';
import type { Services } from '../services';
import { PlannedFiles } from '../diff/planned-files';
import { Thread } from '../thread/Thread';
import { PaneContext, usePane } from './pane-context';
import type { PaneState } from './pane-state';

/** Returns the unmount function. */
export const mountPane = (element: HTMLElement, services: Services, pane: PaneState): (() => void) =>
  mount(
    element,
    services,
    <PaneContext.Provider value={pane}>
      <Pane win={element.win} />
    </PaneContext.Provider>,
  );

function Pane({ win }: { win: Window }): JSX.Element {
  const pane = usePane();
  useChanges(pane.shownChanged);
  return pane.screen === 'history' ? <History /> : <ChatScreen key={pane.chat.id} chat={pane.chat} win={win} />;
}

/** However fast tokens arrive, the chat is read and drawn once a frame. */
function useChatView(chat: Chat, win: Window): ChatView {
  const redraw = useRedraw();
  useLayoutEffect(() => {
    let frame = 0;
    const unsubscribe = chat.subscribe(() => {
      frame ||= win.requestAnimationFrame(() => {
        frame = 0;
        redraw();
      });
    });
    return () => {
      unsubscribe();
      win.cancelAnimationFrame(frame);
    };
  }, [chat, win]);
  return chat.view();
}

function ChatScreen({ chat, win }: { chat: Chat; win: Window }): JSX.Element {
  const view = useChatView(chat, win);
  const { question, running, problem } = view;
  const drop = useFileDrop();
  const planned = question?.card.kind === 'files' ? question.card.files : null;
  return (
    <div class={drop.over ? 'csl-pane is-drop-target' : 'csl-pane'} {...drop.handlers}>
      <Header view={view} />
      <PlannedFiles.Provider value={planned}>
        <Thread turns={view.turns} waiting={question !== null} />
      </PlannedFiles.Provider>
      <div class="csl-dock">
        <Indexing />
        <MeaningNotice busy={running} />
        <PlantedNotice />
        <HeldBack />
        <UnappliedRewordings />
        {problem && (
          <Remark tone="warning">
            {problem.kind === 'unsaved'
              ? paneText.unsaved({ detail: describeError(problem.detail) })
              : paneText[problem.kind]()}
          </Remark>
        )}
        {question && (
          <ErrorBoundary key={question.id}>
            <PlannedFiles.Provider value={planned}>
              <ApprovalCard question={question} mode={view.mode} />
            </PlannedFiles.Provider>
          </ErrorBoundary>
        )}
        {view.waiting && <SilentServer waiting={view.waiting} />}
        <Queue drafts={view.queued} />
        <Composer mode={view.mode} running={running} readOnly={problem?.kind === 'newer'}>
          <Meter context={view.context} usage={view.usage} cost={view.cost} unpriced={view.unpriced} />
        </Composer>
        <ModelBar chat={chat} />
      </div>
      <div class="csl-unseen" role="status">
        {question ? paneText.statusWaiting() : running && paneText.statusWorking()}
      </div>
    </div>
  );
}

function Header({ view: { title, origin } }: { view: ChatView }): JSX.Element {
  const pane = usePane();
  return (
    <>
      <div class="csl-header">
        <div class="csl-title">{title || paneText.newChat()}</div>
        <HistoryButton />
        <IconButton icon="square-pen" label={paneText.newChat()} onClick={() => pane.newChat()} />
      </div>
      {origin && (
        <button type="button" class="csl-plain csl-origin" onClick={() => showErrors(pane.openChat(origin.id))}>
          <Icon name="git-branch" />
          <span>{paneText.forkedFrom({ title: origin.title })}</span>
        </button>
      )}
    </>
  );
}

function HistoryButton(): JSX.Element {
  const { chats } = useServices();
  const pane = usePane();
  const redraw = useRedraw();
  useLayoutEffect(() => chats.onActivity(redraw), [chats]);
  const otherWaits = chats.active().some((chat) => chat !== pane.chat && chat.view().question);
  return (
    <div class="csl-marked">
      <IconButton icon="history" label={historyText.history()} onClick={() => pane.showHistory()} />
      {otherWaits && <span role="img" aria-label={historyText.otherWaits()} />}
    </div>
  );
}

function Indexing(): JSX.Element | null {
  const { search } = useServices();
  const redraw = useRedraw();
  useLayoutEffect(() => search.onProgress(redraw), [search]);
  const progress = search.progress();
  if (!progress || progress.total === 0) return null;
  return (
    <label class="csl-indexing">
      {paneText.indexing({ indexed: formatCount(progress.indexed), total: formatCount(progress.total) })}
      <progress value={progress.indexed} max={progress.total} />
    </label>
  );
}
