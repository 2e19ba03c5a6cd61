import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useMemo } from 'preact/hooks';
import { replyIdOf } from '../../chat/readings';
import type { Citation, ThreadItem } from '../../chat/view';
import type { Reading } from '../../citations/anchor';
import { threadText } from '../../i18n/thread';
import type { ChecklistItem } from '../../tools/tool';
import { Icon } from '../base/Icon';
import { Markdown } from '../markdown/Markdown';
import { usePane } from '../pane/pane-context';
import { CallChip } from './CallChip';
import { FilesChip, Reads, Thinking, WebSearches } from './chips';
import { NoticeItem } from './Notices';
import { Passages } from './Passages';
import { FetchedChip } from './ServerOutput';
import { UserMessage } from './UserMessage';

/** `over` is set once the turn has ended, after which nothing in it may look as if it were running. */
export const Item = memo(function Item({ item, over }: { item: ThreadItem; over: boolean }): JSX.Element {
  switch (item.kind) {
    case 'text':
      return <Reply id={replyIdOf(item)} text={item.text} citations={item.citations} streaming={item.streaming} />;
    case 'thinking':
      return (
        <Thinking text={item.text} startedAt={item.startedAt} durationMs={item.durationMs ?? (over ? 0 : undefined)} />
      );
    case 'call':
      return <CallChip call={item.call} Step={Item} />;
    case 'reads':
      return <Reads calls={item.calls} />;
    case 'web-searches':
      return <WebSearches searches={item.searches} />;
    case 'checklist':
      return <Checklist items={item.items} />;
    case 'steering':
      return <UserMessage draft={item.draft} />;
    case 'fetched':
      return <FetchedChip output={item.output} />;
    case 'learnings':
      return <FilesChip icon="graduation-cap" label={threadText.recalled()} paths={item.paths} time={item.at} />;
    case 'passages':
      return <Passages item={item} />;
    case 'notice':
      return <NoticeItem notice={item.notice} />;
  }
});

interface ReplyProps {
  /** That of the model's message. */
  id: string;
  text: string;
  citations: Citation[];
  streaming: boolean;
}

/** The items of a reply that is still arriving are rebuilt with every token, mostly as they were. */
const sameReply = (a: ReplyProps, b: ReplyProps): boolean =>
  a.text === b.text && a.streaming === b.streaming && a.citations.length === b.citations.length;

const Reply = memo(function Reply({ id, ...props }: ReplyProps): JSX.Element {
  const { chat } = usePane();
  const readings = useMemo(() => {
    let before: readonly Reading[] | undefined;
    return (until?: 'turn-end') => (until ? chat.readings(id, until) : (before ??= chat.readings(id)));
  }, [chat, id]);
  return (
    <div class="csl-reply">
      <Markdown {...props} readings={readings} />
    </div>
  );
}, sameReply);

const BOXES: Record<ChecklistItem['status'], string> = {
  pending: 'square',
  in_progress: 'square-asterisk',
  done: 'square-check',
};

function Checklist({ items }: { items: ChecklistItem[] }): JSX.Element {
  return (
    <div class="csl-checklist">
      <div class="csl-checklist-head">
        <span>{threadText.checklist()}</span>
        <span>
          {items.filter(({ status }) => status === 'done').length} / {items.length}
        </span>
      </div>
      <ul>
        {items.map(({ text, status }, index) => (
          <li key={index} data-status={status}>
            <span role="img" aria-label={threadText[status]()}>
              <Icon name={BOXES[status]} />
            </span>
            <span>{text}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
