import type { ComponentChildren, JSX } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { paneText } from '../../i18n/pane';
import { messageOf } from '../../platform/errors';
import { Icon } from './Icon';

interface RemarkProps {
  icon?: string;
  tone?: 'warning' | 'error';
  children: ComponentChildren;
}

/** A line from the plugin itself, as opposed to the model or the user. */
export function Remark({ tone, icon = tone ? 'alert-triangle' : 'info', children }: RemarkProps): JSX.Element {
  return (
    <div class="csl-remark" data-tone={tone}>
      <Icon name={icon} />
      <div>{children}</div>
    </div>
  );
}

/** A stored chat can hold anything, and one part that cannot be drawn must not take the pane with it. */
export function Contained({ children }: { children: ComponentChildren }): JSX.Element {
  const error: unknown = useErrorBoundary()[0];
  return error ? <Remark tone="error">{paneText.cannotShow({ detail: messageOf(error) })}</Remark> : <>{children}</>;
}
