const SENTENCE_END = /(?<=[。！？\n]|[.!?]\s)/;

/** The sentence that a link stands in or, as a citation does, follows; given the text on each side of it. */
export function claimBetween(preceding: string, following: string): string {
  const before = preceding.replace(/[\s(（,、]+$/, '');
  const after = /[。！？.!?]$/.test(before) ? '' : following;
  return `${before.split(SENTENCE_END).at(-1) ?? ''} ${after.split(SENTENCE_END)[0] ?? ''}`;
}

export function claimAround(link: HTMLElement): string {
  const block = link.closest('p, li, tr, .csl-markdown') ?? link;
  const textOf = (select: (range: Range) => void): string => {
    const range = link.doc.createRange();
    range.selectNodeContents(block);
    select(range);
    const copy = range.cloneContents();
    // Titles of notes are no part of the claim.
    for (const other of copy.querySelectorAll('.csl-ref, .csl-missing')) other.remove();
    return copy.textContent;
  };
  return claimBetween(
    textOf((range) => range.setEndBefore(link)),
    textOf((range) => range.setStartAfter(link)),
  );
}
