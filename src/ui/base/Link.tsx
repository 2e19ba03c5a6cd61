import type { ComponentChildren, JSX } from 'preact';
import { useServices } from '../context';
import { type Destination, openLocation } from '../markdown/open';
import { showErrors } from './show-errors';
import { escapeInvisible } from './escape-invisible';
import { useFollowedPath } from './followed-path';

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

/** A link to the file that had this path at that time, under its present name. It never leads to a namesake. */
export function FollowedLink({ path, time }: { path: string; time: number | undefined }): JSX.Element {
  const present = useFollowedPath(path, time);
  return present ? <FileLink at={{ path: present }} /> : <span>{escapeInvisible(path)}</span>;
}
