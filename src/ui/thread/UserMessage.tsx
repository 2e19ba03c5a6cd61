import type { ComponentChildren, JSX } from 'preact';
import type { Draft } from '../../chat/draft';
import { LongText } from '../base/Paged';
import { SentPill } from '../composer/Pill';

export function UserMessage({ draft, children }: { draft: Draft; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="csl-user">
      {children}
      <div class="csl-bubble">
        {draft.text && (
          <div class="csl-bubble-text" dir="auto">
            <LongText text={draft.text} />
          </div>
        )}
        {draft.attachments.length > 0 && (
          <div class="csl-pills">
            {draft.attachments.map((attachment, index) => (
              <SentPill key={index} attachment={attachment} />
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
