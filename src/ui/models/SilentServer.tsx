import type { JSX } from 'preact';
import type { Waiting } from '../../chat/view';
import { connectionText } from '../../i18n/connections';
import { threadText } from '../../i18n/thread';
import { useElapsed } from '../base/hooks';
import { Remark } from '../base/Remark';

const HINT_AFTER_MS = 20_000;

/** The request goes on meanwhile, because a local model can take minutes to begin. */
export function SilentServer({ waiting }: { waiting: Waiting }): JSX.Element | null {
  if (useElapsed(waiting.since) < HINT_AFTER_MS) return null;
  return (
    <div role="status">
      <Remark icon="hourglass">
        {connectionText.silent({ host: waiting.host })}
        <div class="csl-buttons">
          <button type="button" onClick={waiting.retry}>
            {threadText.retry()}
          </button>
        </div>
      </Remark>
    </div>
  );
}
