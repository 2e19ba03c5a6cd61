import { Notice } from 'obsidian';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { textAfterLast } from '../../chat/items';
import { replyIdOf } from '../../chat/readings';
import type { ThreadItem, TurnView } from '../../chat/view';
import { threadText } from '../../i18n/thread';
import { withoutPrivateNames } from '../../privacy/mentions';
import { showErrors } from '../base/show-errors';
import { describeUsage, formatCost, formatTokens, totalTokens } from '../base/format';
import { IconButton } from '../base/Icon';
import { createNote, currentEditor } from '../base/notes';
import { savedReply } from '../citations/saved-reply';
import { useServices } from '../context';
import { withDollarMaths } from '../markdown/dollar-maths';
import { inertMarkdown } from '../markdown/export';
import { usePane } from '../pane/pane-context';
import { toUndo } from '../undo/changed-files';
import { insertAtCursor } from './insert-reply';

/** The model's text after its last tool call, or else all its text. */
function answerOf({ items }: TurnView): Extract<ThreadItem, { kind: 'text' }>[] {
  const closing = textAfterLast(items, ({ kind }) => kind === 'call' || kind === 'reads');
  return closing.length > 0 ? closing : items.filter((item) => item.kind === 'text');
}

export function ReplyActions({ turn, last }: { turn: TurnView; last: boolean }): JSX.Element | null {
  const services = useServices();
  const { app, vault } = services;
  const { chat } = usePane();
  const [copied, setCopied] = useState(false);
  const parts = answerOf(turn);
  const answer = parts.map(({ text }) => text).join('\n\n');
  const tokens = totalTokens(turn.usage);
  // Asking again discards the replies, and with them the card that can undo their changes.
  const canRetry =
    last && (turn.end?.kind === 'done' || turn.end?.kind === 'stopped') && toUndo(turn.changes).length === 0;
  if (!answer && !canRetry && tokens === 0) return null;

  const forNote = (): string => inertMarkdown(withDollarMaths(answer));
  // The clipboard's usual destination is a note too.
  const copy = async ({ view }: MouseEvent): Promise<void> => {
    await (view ?? window).navigator.clipboard.writeText(forNote());
    setCopied(true);
  };
  const insert = (): void => {
    const editor = currentEditor(app);
    if (editor) insertAtCursor(editor, forNote());
    else new Notice(threadText.noEditor());
  };
  const save = async (): Promise<void> => {
    const cited = parts.map((part) => ({ ...part, readings: chat.readings(replyIdOf(part)) }));
    const { title, text } = await savedReply(services, cited);
    // The model can read the note, so its name must not hold what the message withheld.
    await createNote(services, title ?? (await withoutPrivateNames(vault, turn.draft)), text);
  };
  return (
    <div
      class={last ? 'csl-actions is-last' : 'csl-actions'}
      onPointerLeave={() => setCopied(false)}
      onFocusOut={() => setCopied(false)}
    >
      {answer && (
        <>
          <IconButton
            icon={copied ? 'check' : 'copy'}
            label={copied ? threadText.copied() : threadText.copy()}
            onClick={(event) => showErrors(copy(event))}
          />
          <IconButton icon="text-cursor-input" label={threadText.insert()} onClick={insert} />
          <IconButton icon="file-plus" label={threadText.save()} onClick={() => showErrors(save())} />
        </>
      )}
      {canRetry && <IconButton icon="refresh-cw" label={threadText.retry()} onClick={() => showErrors(chat.retry())} />}
      {tokens > 0 && (
        <span class="csl-usage" title={describeUsage(turn.usage)}>
          {threadText.tokens({ count: formatTokens(tokens) })}
          {formatCost(turn) && ` · ${formatCost(turn)}`}
        </span>
      )}
    </div>
  );
}
