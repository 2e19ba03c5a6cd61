import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FileDiff, FileSummary } from '../../diff/changes';
import { diffText } from '../../i18n/undo';
import { Icon } from '../base/Icon';
import { escapeInvisible } from '../base/escape-invisible';
import { Diff } from './Diff';
import { type LoadVersions, Rendered } from './Rendered';
import { isProse } from './rows';

export const describePath = ({ from, path }: FileSummary): string => escapeInvisible(from ? `${from} → ${path}` : path);

export function Counts({ added, removed }: { added: number; removed: number }): JSX.Element | null {
  if (added + removed === 0) return null;
  return (
    <span class="csl-counts">
      <span class="csl-added">+{added}</span> <span class="csl-removed">−{removed}</span>
    </span>
  );
}

export function FileFacts({ file }: { file: FileSummary }): JSX.Element {
  return (
    <>
      {(file.kind === 'created' || file.kind === 'deleted') && <span class="csl-tag">{diffText[file.kind]()}</span>}
      {file.unread && (
        <span class="csl-tag" data-tone="error">
          {diffText.unread()}
        </span>
      )}
      <Counts added={file.added} removed={file.removed} />
    </>
  );
}

export const hasBody = ({ added, removed, kind, hunks }: FileSummary & Partial<FileDiff>): boolean =>
  added + removed > 0 || kind !== 'moved' || Boolean(hunks?.length);

interface FileBodyProps {
  file: FileDiff;
  brief?: boolean;
  /** The whole file, without which a changed canvas cannot be drawn. */
  versions?: LoadVersions;
}

export function FileBody({ file, brief, versions }: FileBodyProps): JSX.Element {
  if (file.hunks.length === 0) return <div class="csl-file-note">{diffText[file.opaque ?? 'noLines']()}</div>;
  return (
    <div class="csl-file-body">
      <Rendered file={file} versions={versions}>
        <Diff hunks={file.hunks} brief={brief} prose={isProse(file.path)} />
      </Rendered>
      {file.abridged && <div class="csl-file-note">{diffText.abridged()}</div>}
    </div>
  );
}

interface FileBlockProps extends FileBodyProps {
  startOpen: boolean;
  /** It is not, or will not be, applied. */
  leftOut?: boolean;
  lead?: ComponentChildren;
  /** Controls at the end of the heading. */
  children?: ComponentChildren;
  /** Takes the place of the plain diff. */
  body?: ComponentChildren;
}

/** One file of a proposal: a heading that opens to its diff. */
export function FileBlock({
  file,
  startOpen,
  brief,
  versions,
  leftOut,
  lead,
  children,
  body,
}: FileBlockProps): JSX.Element {
  const [open, setOpen] = useState(startOpen);
  return (
    <div class={leftOut ? 'csl-file is-left-out' : 'csl-file'}>
      <div class="csl-file-head">
        {lead}
        {hasBody(file) ? (
          <button type="button" class="csl-plain csl-file-name" aria-expanded={open} onClick={() => setOpen(!open)}>
            <Icon name={open ? 'chevron-down' : 'chevron-right'} />
            <span>{describePath(file)}</span>
          </button>
        ) : (
          <span class="csl-file-name">
            <Icon name="corner-down-right" />
            <span>{describePath(file)}</span>
          </span>
        )}
        {leftOut ? <span class="csl-tag">{diffText.leftOut()}</span> : <FileFacts file={file} />}
        {children}
      </div>
      {open && hasBody(file) && (body ?? <FileBody file={file} brief={brief} versions={versions} />)}
    </div>
  );
}
