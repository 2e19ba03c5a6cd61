import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useId } from '../base/hooks';
import { Icon } from '../base/Icon';
import { escapeInvisible } from '../base/escape-invisible';

export interface ChipStatus {
  text: string;
  tone?: 'accent' | 'error';
}

interface ChipProps {
  icon: string;
  /** The button's whole accessible name; the rest of the row describes it. */
  label: string;
  summary?: string;
  status?: ChipStatus;
  duration?: ComponentChildren;
  running?: boolean;
  /** Whether it is open until the user says otherwise. */
  expanded?: boolean;
  /** Called only while the chip is open. */
  children: () => ComponentChildren;
}

const MAX_SUMMARY_LENGTH = 300;

export function Chip({
  icon,
  label,
  summary = '',
  status,
  duration,
  running,
  expanded = false,
  children,
}: ChipProps): JSX.Element {
  const id = useId();
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? expanded;
  return (
    <div class="csl-chip">
      <div class="csl-chip-row">
        <button
          type="button"
          class="csl-plain csl-chip-toggle"
          aria-expanded={open}
          aria-describedby={id}
          onClick={() => setChosen(!open)}
        >
          <Icon name={icon} />
          <span class={running ? 'csl-shimmer' : undefined}>{label}</span>
        </button>
        <span id={id} class="csl-chip-facts">
          <span class="csl-chip-summary">{escapeInvisible(summary.slice(0, MAX_SUMMARY_LENGTH))}</span>
          {status && (
            <span class="csl-tag" data-tone={status.tone}>
              {status.text}
            </span>
          )}
          {duration && <span class="csl-chip-time">{duration}</span>}
        </span>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
      </div>
      {open && <div class="csl-chip-body">{children()}</div>}
    </div>
  );
}
