import type { JSX } from 'preact';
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
  const [first, second] = filesWithText(question);
  if (!first) return null;
  const source = { chatId: chat.id, questionId: question.id, name: nameOf(first.path) + (second ? ' …' : '') };
  return (
    <button type="button" class="csl-plain csl-review-open" onClick={() => showErrors(openReview(app, source))}>
      <Icon name="file-pen-line" />
      {reviewText.open()}
    </button>
  );
}
