import type { Attachment, Draft } from '../../core/draft';

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] };

export const bodyOf = (attachment: Attachment): string =>
  'base64' in attachment ? attachment.base64 : 'text' in attachment ? attachment.text : '';

export const sourceOf = (attachment: Attachment): string =>
  'path' in attachment ? attachment.path : 'tag' in attachment ? attachment.tag : attachment.name;

export const sameAttachment = (a: Attachment, b: Attachment): boolean =>
  a.kind === b.kind && sourceOf(a) === sourceOf(b) && bodyOf(a) === bodyOf(b);

export const isEmpty = ({ text, attachments }: Draft): boolean => text.trim() === '' && attachments.length === 0;

/** Of two that are the same, the first stays. */
export const distinct = (attachments: Attachment[]): Attachment[] =>
  attachments.filter((one, index) => attachments.findIndex((other) => sameAttachment(one, other)) === index);

export const mergeDrafts = (drafts: readonly Draft[]): Draft => ({
  text: drafts.flatMap(({ text }) => text || []).join('\n\n'),
  attachments: distinct(drafts.flatMap(({ attachments }) => attachments)),
});
