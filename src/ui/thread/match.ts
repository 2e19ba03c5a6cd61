/** Finding in the thread what a search of the history found. */
import type { TurnView } from '../../chat/view';
import { fold } from '../../text/fold';

export interface Match {
  /** The index of the turn. */
  turn: number;
  word: string;
}

const textOf = ({ draft, items }: TurnView): string =>
  [draft, ...items.flatMap((item) => (item.kind === 'text' ? item : item.kind === 'steering' ? item.draft : []))]
    .map(({ text }) => text)
    .join('\n');

/** The first place of the first word that the messages hold, which is what the history's excerpt shows. */
export function findMatch(turns: readonly TurnView[], query = ''): Match | undefined {
  return (fold(query).match(/\S+/g) ?? [])
    .map((word) => ({ word, turn: turns.findIndex((turn) => fold(textOf(turn)).includes(word)) }))
    .find(({ turn }) => turn >= 0);
}

/** The innermost block of a drawn turn that holds the word, or else the turn. */
export function blockWith(turn: Element, word: string): Element {
  const blocks = [...turn.querySelectorAll('.csl-bubble, .csl-reply :is(p, li, tr, pre, h1, h2, h3, h4, h5, h6)')];
  const holding = blocks.filter(({ textContent }) => fold(textContent ?? '').includes(word));
  return holding.find((block, at) => !block.contains(holding[at + 1] ?? null)) ?? turn;
}
