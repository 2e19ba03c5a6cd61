import type { ComponentChildren, JSX } from 'preact';
import { useServices } from '../context';
import { type Destination, openLocation } from '../markdown/open';
import { showErrors } from './show-errors';
import { escapeInvisible } from './escape-invisible';

/** A link for as long as the file exists, and plain text otherwise. */
export function FileLink({ at, children }: { at: Destination; children?: ComponentChildren }): JSX.Element {
  const { app } = useServices();
  const label = children ?? escapeInvisible(at.path);
  if (!app.vault.getFileByPath(at.path)) return <span>{label}</span>;
  const onClick = (event: MouseEvent): void => {
    event.preventDefault();
    showErrors(openLocation(app, at, event));
  };
  return (
    <a class="csl-file-link" href="#" onClick={onClick}>
      {label}
    </a>
  );
}
