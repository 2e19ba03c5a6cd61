import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { Attachment } from '../../chat/draft';
import { composerText } from '../../i18n/composer';
import { dataUrl } from '../../model/message';
import { nameOf, titleOf } from '../../paths';
import { unlessTrashed } from '../../vault/place';
import { useLoaded, useRevision } from '../base/hooks';
import { Icon, IconButton } from '../base/Icon';
import { FileLink } from '../base/Link';
import { useServices } from '../context';
import { usePane } from '../pane/pane-context';
import { isOpenNote } from './drafts';

const ICONS: Record<Attachment['kind'], string> = {
  note: 'file-text',
  selection: 'text-quote',
  folder: 'folder',
  tag: 'tag',
  resource: 'plug',
  image: 'image',
  pdf: 'file',
  text: 'file',
};

export function labelOf(attachment: Attachment): string {
  switch (attachment.kind) {
    case 'note':
      return titleOf(attachment.path);
    case 'selection':
      return `${titleOf(attachment.path)} L${[...new Set(attachment.lines)].join('–')}`;
    case 'folder':
      return nameOf(attachment.path);
    case 'tag':
      return attachment.tag;
    default:
      return attachment.name;
  }
}

function Picture({ attachment }: { attachment: Attachment }): JSX.Element {
  const source = useMemo(
    () => attachment.kind === 'image' && dataUrl(attachment.mediaType, attachment.base64),
    [attachment],
  );
  return source ? <img src={source} alt="" /> : <Icon name={ICONS[attachment.kind]} />;
}

/** `pathNow` is where its file is: null when that is gone, and undefined when it has none or is not followed. */
function describe(attachment: Attachment, pathNow: string | null | undefined): { label: string; path?: string } {
  if (!('path' in attachment)) return { label: labelOf(attachment) };
  if (pathNow !== undefined && unlessTrashed(pathNow) === null)
    return { label: composerText.deleted({ name: labelOf(attachment) }) };
  const path = pathNow ?? attachment.path;
  return { label: labelOf({ ...attachment, path }), path };
}

/** An attachment of a message that has been sent. */
export function SentPill({ attachment }: { attachment: Attachment }): JSX.Element {
  const { vault } = useServices();
  const { paths } = usePane().inputs;
  const [revision, reload] = useRevision();
  useLayoutEffect(() => paths.changed.subscribe(reload), [paths]);
  const pathNow = useLoaded(
    async () => ('path' in attachment && attachment.at ? vault.follow(attachment.path, attachment.at) : undefined),
    [attachment, revision],
  );
  const { label, path } = describe(attachment, pathNow);
  return (
    <span class="csl-pill">
      <Picture attachment={attachment} />
      {path ? <FileLink at={{ ...attachment, path }}>{label}</FileLink> : <span>{label}</span>}
    </span>
  );
}

interface DraftPillProps {
  attachment: Attachment;
  pathNow: string | null | undefined;
  withheld: boolean;
  /** Why the model will get only its name. */
  onlyNamed?: string;
  remove: () => void;
}

/** An attachment in the composer. A private one says so before it is withheld. */
export function DraftPill({ attachment, pathNow, withheld, onlyNamed, remove }: DraftPillProps): JSX.Element {
  const { label, path } = describe(attachment, pathNow);
  const hint = withheld ? composerText.privateNote : isOpenNote(attachment) ? composerText.activeNote : undefined;
  return (
    <span class={withheld ? 'csl-pill is-withheld' : 'csl-pill'}>
      {withheld ? <Icon name="lock" /> : <Picture attachment={attachment} />}
      <span title={path && (hint?.({ path }) ?? path)}>{label}</span>
      {onlyNamed && !withheld && <small title={onlyNamed}>{composerText.nameOnly()}</small>}
      <IconButton icon="x" label={composerText.remove({ name: label })} onClick={remove} />
    </span>
  );
}
