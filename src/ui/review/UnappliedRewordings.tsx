import type { JSX } from 'preact';
import { reviewText } from '../../i18n/editor-review';
import { escapeInvisible } from '../base/escape-invisible';
import { useChanges } from '../base/hooks';
import { Paged } from '../base/Paged';
import { Remark } from '../base/Remark';
import { isFirstClick } from '../base/keys';
import { showErrors } from '../base/show-errors';
import { ExactText } from '../cards/CardBody';
import { useServices } from '../context';
import { Rewordings } from './rewordings';

/** Shown in every chat, since the one that it was typed in may be gone. */
export function UnappliedRewordings(): JSX.Element {
  const rewordings = Rewordings.of(useServices());
  useChanges(rewordings.changed);
  return (
    <Paged items={rewordings.all.filter(({ unapplied }) => unapplied)} first={1}>
      {(one) => {
        const text = one.lines.join('\n');
        return (
          <div key={one.questionId + one.fileId} class="csl-rewording">
            <Remark tone="warning">{reviewText.unapplied({ path: escapeInvisible(one.path) })}</Remark>
            <ExactText text={text} />
            <div class="csl-rewording-buttons">
              <button
                type="button"
                onClick={({ currentTarget }) => showErrors(currentTarget.win.navigator.clipboard.writeText(text))}
              >
                {reviewText.copy()}
              </button>
              <button type="button" onClick={(event) => isFirstClick(event) && rewordings.discard(one)}>
                {reviewText.discard()}
              </button>
            </div>
          </div>
        );
      }}
    </Paged>
  );
}
