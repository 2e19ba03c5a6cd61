import type { Anchor } from '../../citations/anchor';
import { supportingSentence } from '../../claims/support';
import { plainExcerpt } from '../../markdown/partial-links';

/** The text before the sentence that supports a claim, that sentence, and the text after it. */
export type Excerpt = [before: string, sentence: string, after: string];

/** About `length` characters of the passages, around the supporting sentence or else from their start. */
export function excerptOf(anchors: readonly Anchor[], claim: string, length: number): Excerpt {
  const text = anchors.map((anchor) => plainExcerpt(anchor.text)).join('\n');
  const [start, last] = supportingSentence(text, claim) ?? [0, 0];
  const end = Math.min(last, start + length);
  const room = length - (end - start);
  const from = Math.max(0, Math.min(start - Math.floor(room / 2), text.length - length));
  const to = from + length;
  const parts = [
    (from > 0 ? '…' : '') + text.slice(from, start),
    text.slice(start, end),
    text.slice(end, to) + (to < text.length ? '…' : ''),
  ];
  // A cut can fall inside a character.
  return parts.map((part) => part.replace(/\p{Cs}/gu, '')) as Excerpt;
}
