import type { ComponentChildren, JSX } from 'preact';
import type { Location } from '../../tools/sources';
import { useServices } from '../context';
import { openLocation } from '../markdown/open';
import { showErrors } from './show-errors';
import { escapeInvisible } from './escape-invisible';

/** A link for as long as the file exists, and plain text otherwise. */
export function FileLink({ at, children }: { at: Location; children?: ComponentChildren }): JSX.Element {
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
