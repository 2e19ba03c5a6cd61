import type { JSX } from 'preact';
import type { ChatView, Spending } from '../../chat/view';
import { composerText } from '../../i18n/composer';
import { describeUsage, formatCost, formatTokens } from '../base/format';

const NEARLY_FULL = 80;

/** How full the model's context is, and what the chat has cost. */
export function Meter({ context, usage, cost, unpriced }: Pick<ChatView, 'context'> & Spending): JSX.Element {
  if (context.used === 0) return <span class="csl-meter" />;
  const percent = Math.min(100, Math.ceil((100 * context.used) / context.limit));
  const spent = formatCost({ cost, unpriced });
  const label = [
    composerText.context({ used: formatTokens(context.used), limit: formatTokens(context.limit) }),
    composerText.chatUsage({ usage: describeUsage(usage) }),
  ].join('\n');
  return (
    <span class="csl-meter">
      <span
        role="meter"
        class={percent >= NEARLY_FULL ? 'is-nearly-full' : undefined}
        aria-label={label}
        aria-valuenow={percent}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <circle cx="8" cy="8" r="6" />
          <circle cx="8" cy="8" r="6" pathLength="100" stroke-dasharray={`${percent} 100`} />
        </svg>
        {percent}%
      </span>
      {spent && <span title={unpriced ? composerText.unpriced() : undefined}>{spent}</span>}
    </span>
  );
}
