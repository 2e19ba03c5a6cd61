import { type App, resolveSubpath } from 'obsidian';
import type { Seen } from '../../chat/chats';
import type { Location, Passage } from '../../tools/sources';
import { citedPassage, supportingPassage } from './passages';

const SENTENCE_END = /(?<=[。！？\n]|[.!?]\s)/;

/** The sentence that a link stands in or, as a citation does, follows. */
export function claimAround(link: HTMLElement): string {
  const block = link.closest('p, li, tr, .csl-markdown') ?? link;
  const textOf = (select: (range: Range) => void): string => {
    const range = link.doc.createRange();
    range.selectNodeContents(block);
    select(range);
    const copy = range.cloneContents();
    // Titles of notes are no part of the claim.
    for (const other of copy.querySelectorAll('.csl-ref')) other.remove();
    return copy.textContent;
  };
  const before = textOf((range) => range.setEndBefore(link)).replace(/[\s(（,、]+$/, '');
  const after = /[。！？.!?]$/.test(before) ? '' : textOf((range) => range.setStartAfter(link));
  return `${before.split(SENTENCE_END).at(-1) ?? ''} ${after.split(SENTENCE_END)[0] ?? ''}`;
}

/** Narrows a reference to the passage that the model had read when it made the claim. */
export function destinationOf(app: App, location: Location, claim: string, seen?: Seen): Location | Passage {
  if (!seen) return location;
  const { path, subpath, lines } = location;
  const given = seen.passages.filter((passage) => passage.path === path);
  if (lines) {
    const cited = citedPassage(given, lines, claim);
    if (cited) return { ...cited, subpath };
    // Line numbers in a file that the model never saw are made up.
    return seen.paths.includes(path) ? location : { path, subpath };
  }
  if (!subpath) return supportingPassage(given, claim) ?? location;

  const cache = app.metadataCache.getCache(path);
  const section = cache && resolveSubpath(cache, subpath);
  if (section?.type !== 'heading') return location;
  const inSection = ({ lines: [first] = [0, 0] }: Passage): boolean =>
    first > section.start.line && first <= (section.next?.position.start.line ?? Infinity);
  return { ...location, ...supportingPassage(given, claim, inSection) };
}
