import { Platform } from 'obsidian';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ChatView } from '../../chat/view';
import { cardText } from '../../i18n/cards';
import { reviewText } from '../../i18n/editor-review';
import { willChange } from '../../permissions/review';
import { escapeInvisible } from '../base/escape-invisible';
import { useChanges, useRedraw } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { Remark } from '../base/Remark';
import { showErrors } from '../base/show-errors';
import type { ViewProps } from '../base/views';
import { reasonsOf } from '../cards/wording';
import { useServices } from '../context';
import { openPane } from '../pane/open-pane';
import { FileReview } from './file-review';
import { KEYS } from './merge-editor';
import type { ReviewSource } from './open-review';
import { Rewordings, typedIn } from './rewordings';
import { filesWithText } from './waiting-card';

const keyName = (key: string): string =>
  key
    .replace('Mod', Platform.isMacOS ? '⌘' : 'Ctrl')
    .replace('Alt', Platform.isMacOS ? '⌥' : 'Alt')
    .replaceAll('-', '+');

/** The chat, for as long as it waits on this card. Until then it stays in memory, whatever the pane shows. */
function useWaiting({ chatId, questionId }: ReviewSource): () => ChatView | undefined {
  const { chats } = useServices();
  const redraw = useRedraw();
  const chat = useMemo(() => chats.active().find(({ id }) => id === chatId), [chatId]);
  useLayoutEffect(() => chat?.subscribe(redraw), [chat]);
  return () => (chat?.view().question?.id === questionId ? chat.view() : undefined);
}

export function ReviewTab({ state: source, close }: ViewProps<ReviewSource>): JSX.Element {
  const services = useServices();
  const { chatId, questionId } = source;
  const rewordings = Rewordings.of(services);
  useChanges(rewordings.changed);
  const waiting = useWaiting(source);
  const view = waiting();
  const question = view?.question;
  const files = useMemo(() => (question ? [...filesWithText(question)] : []), [question]);
  const [fileId, setFileId] = useState(files[0]?.id);
  const file = files.find(({ id }) => id === fileId);
  const [count, setCount] = useState(0);
  const parent = useRef<HTMLDivElement>(null);
  const shown = useRef<FileReview | null>(null);

  useLayoutEffect(() => {
    const texts = file && question?.review?.texts(file.id);
    if (!texts || !parent.current) return;
    const rewording = { chatId, questionId, fileId: file.id, path: file.path, from: file.from };
    const opened = (shown.current = new FileReview({
      parent: parent.current,
      file,
      texts,
      review: () => waiting()?.question?.review,
      onEdited: (edited, before) => rewordings.edit({ ...rewording, ...typedIn(edited) }, before),
      onCount: setCount,
    }));
    if (!parent.current.parentElement?.matches(':focus-within')) opened.editor.focus();
    return () => opened.close();
  }, [fileId]);
  useLayoutEffect(() => {
    if (question) return shown.current?.follow();
    shown.current?.flush();
    shown.current?.editor.freeze();
  }, [question]);
  // With the user's own words in it, the tab stays until they are in the file or discarded.
  useEffect(() => {
    if (!question && !rewordings.all.some((one) => one.questionId === questionId)) close();
  }, [question, rewordings.all]);

  const apply = async (): Promise<void> => {
    shown.current?.flush();
    await question?.review?.settled();
    (await openPane(services.app, chatId)).answer(questionId, { choice: 'once' });
  };
  const ticked = question?.card.kind === 'files' ? question.card.files.filter(willChange).length : 0;
  const warnings = view && question ? reasonsOf(question, view.mode).filter(({ warning }) => warning) : [];
  return (
    <div class={question ? 'csl-review' : 'csl-review is-ended'}>
      {question && (
        <div class="csl-review-bar">
          {files.length > 1 ? (
            <select
              class="dropdown"
              aria-label={reviewText.file()}
              value={fileId}
              onChange={({ currentTarget }) => setFileId(currentTarget.value)}
            >
              {files.map(({ id, path }) => (
                <option key={id} value={id}>
                  {escapeInvisible(path)}
                </option>
              ))}
            </select>
          ) : (
            <span class="csl-review-path">{escapeInvisible(file?.path ?? '')}</span>
          )}
          <span class="csl-review-count" role="status">
            {count > 0 ? reviewText.left({ count }) : reviewText.noneLeft()}
          </span>
          <IconButton
            icon="arrow-up"
            label={reviewText.previous()}
            onClick={() => shown.current?.editor.step('previous')}
          />
          <IconButton icon="arrow-down" label={reviewText.next()} onClick={() => shown.current?.editor.step('next')} />
          <IconButton icon="rotate-ccw" label={reviewText.reset()} onClick={() => shown.current?.reset()} />
          <button type="button" class="mod-cta" disabled={ticked === 0} onClick={() => showErrors(apply())}>
            {ticked > 1 ? reviewText.applyAll({ count: ticked }) : reviewText.apply()}
          </button>
        </div>
      )}
      <div class="csl-review-remarks">
        {!question && <Remark>{reviewText.ended()}</Remark>}
        {file?.leftOut && <Remark>{reviewText.leftOut()}</Remark>}
        {file?.blocked && <Remark tone="warning">{cardText.blocked()}</Remark>}
        {file?.partlyBlocked && <Remark tone="warning">{cardText.partlyBlocked()}</Remark>}
        {warnings.map(({ text }) => (
          <Remark key={text} tone="warning">
            {text}
          </Remark>
        ))}
      </div>
      <div ref={parent} class="csl-review-text" />
      {question && (
        <div class="csl-review-keys">
          {reviewText.keys({ step: keyName(KEYS.step), accept: keyName(KEYS.accept), reject: keyName(KEYS.reject) })}
        </div>
      )}
    </div>
  );
}
