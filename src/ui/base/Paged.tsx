import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { paneText } from '../../i18n/pane';
import { formatCount } from './format';
import { escapeInvisible } from './escape-invisible';

interface PagedProps<T> {
  items: readonly T[];
  /** How many to draw at first. */
  first: number;
  children: (item: T, index: number) => ComponentChildren;
}

const SMALLEST_PAGE = 40;
const CHARACTERS_PER_PAGE = 20_000;

export const MoreButton = (props: { onClick: () => void; children: string }): JSX.Element => (
  <button type="button" class="csl-plain csl-more" {...props} />
);

/** A list of any length that draws only as much as has been asked for. */
export function Paged<T>({ items, first, children }: PagedProps<T>): JSX.Element {
  const [count, setCount] = useState(first);
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <MoreButton onClick={() => setCount(count + Math.max(first, SMALLEST_PAGE))}>
          {paneText.showMore({ count: formatCount(items.length - count) })}
        </MoreButton>
      )}
    </>
  );
}

/** Text of any length, likewise. With `exact`, invisible characters are spelled out. */
export function LongText({ text, exact }: { text: string; exact?: boolean }): JSX.Element {
  const [length, setLength] = useState(CHARACTERS_PER_PAGE);
  const shown = text.slice(0, length);
  return (
    <>
      {exact ? escapeInvisible(shown) : shown}
      {text.length > length && (
        <MoreButton onClick={() => setLength(length * 4)}>
          {paneText.showMoreText({ count: formatCount(text.length - length) })}
        </MoreButton>
      )}
    </>
  );
}
