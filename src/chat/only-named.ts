import { isSmall, type ModelCapabilities } from '../model/catalogue';
import { extensionOf } from '../paths';
import type { Attachment } from './draft';

/** Beyond this many, attached notes are only named, and the model reads those that it needs. */
export const maxNotesOpened = (capabilities: ModelCapabilities): number => (isSmall(capabilities) ? 2 : 8);

/** A PDF or an image that merely happens to be open is not worth its tokens. */
export const isMerelyOpen = (attachment: Attachment): boolean =>
  attachment.kind === 'note' && attachment.active === true && extensionOf(attachment.path) !== 'md';

/** Why the model is given only the name of one of a message's attachments, if that is so. */
export function whyOnlyNamed(
  attachment: Attachment,
  all: readonly Attachment[],
  capabilities: ModelCapabilities,
): 'merelyOpen' | 'overLimit' | undefined {
  if (isMerelyOpen(attachment)) return 'merelyOpen';
  const notes = all.filter((one) => one.kind === 'note' && !isMerelyOpen(one));
  return notes.indexOf(attachment) >= maxNotesOpened(capabilities) ? 'overLimit' : undefined;
}
