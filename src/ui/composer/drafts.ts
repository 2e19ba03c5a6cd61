import type { Attachment, Draft } from '../../chat/draft';

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] };

export const bodyOf = (attachment: Attachment): string =>
  'base64' in attachment
    ? attachment.base64
    : 'text' in attachment
      ? attachment.text
      : 'uri' in attachment
        ? `${attachment.server} ${attachment.uri}`
        : '';

export const sourceOf = (attachment: Attachment): string =>
  'path' in attachment ? attachment.path : 'tag' in attachment ? attachment.tag : attachment.name;

export const isEmpty = ({ text, attachments }: Draft): boolean => text.trim() === '' && attachments.length === 0;

export const isOpenNote = (attachment: Attachment): boolean => attachment.kind === 'note' && attachment.active === true;

/** A message has one open note, so the others become ordinary attachments. */
export function mergeDrafts(drafts: readonly Draft[]): Draft {
  const attachments = drafts.flatMap((draft) => draft.attachments);
  const open = attachments.find(isOpenNote);
  return {
    text: drafts.flatMap(({ text }) => text || []).join('\n\n'),
    attachments: attachments.map((one) => (one !== open && isOpenNote(one) ? { ...one, active: false } : one)),
    mentions: drafts.flatMap(({ mentions }) => mentions ?? []),
  };
}
