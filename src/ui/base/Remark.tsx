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

/** A message from the plugin, as opposed to the model or the user. */
export function Remark({ tone, icon = tone ? 'alert-triangle' : 'info', children }: RemarkProps): JSX.Element {
  return (
    <div class="csl-remark" data-tone={tone}>
      <Icon name={icon} />
      <div>{children}</div>
    </div>
  );
}

/** Keeps one part that fails to render, as from a damaged chat, from breaking the pane. */
export function ErrorBoundary({ children }: { children: ComponentChildren }): JSX.Element {
  const error: unknown = useErrorBoundary()[0];
  return error ? <Remark tone="error">{paneText.cannotShow({ detail: messageOf(error) })}</Remark> : <>{children}</>;
}
