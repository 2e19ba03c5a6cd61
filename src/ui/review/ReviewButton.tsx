import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { reviewText } from '../../i18n/editor-review';
import { nameOf } from '../../paths';
import type { Question } from '../../permissions/approval';
import { Icon } from '../base/Icon';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { openReview } from './open-review';
import { filesWithText } from './waiting-card';

export function ReviewButton({ question }: { question: Question }): JSX.Element | null {
  const { app } = useServices();
  const { chat } = usePane();
  // No choice changes which files have a text, and working the texts out again would slow each tick.
  const [first, second] = useMemo(() => {
    const [one, another] = filesWithText(question);
    return [one, another];
  }, [question.id]);
  if (!first) return null;
  const source = { chatId: chat.id, questionId: question.id, name: nameOf(first.path) + (second ? ' …' : '') };
  return (
    <button type="button" class="csl-plain csl-review-open" onClick={() => showErrors(openReview(app, source))}>
      <Icon name="file-pen-line" />
      {reviewText.open()}
    </button>
  );
}
