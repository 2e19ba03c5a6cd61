import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const SLACK = 12;

interface FollowBottom {
  /** False once the user has left the bottom. */
  following: boolean;
  follow: () => void;
  /** Stops following, with the last turn's beginning at the top, unless the user has already scrolled away. */
  rest: () => void;
  /** Stops following, with this part of the list in the middle. */
  reveal: (part: Element) => void;
}

/** Keeps a growing list at its bottom until the user scrolls away or opens something, and again once they return. */
export function useFollowBottom(scroller: RefObject<HTMLElement | null>): FollowBottom {
  const [following, setFollowing] = useState(true);
  const moves = useRef<Omit<FollowBottom, 'following'>>(undefined);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let pinned = true;
    let lastTop = 0;
    const pin = (value: boolean): void => setFollowing((pinned = value));
    const atBottom = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight <= SLACK;
    const toBottom = (): void => {
      element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    };
    const onScroll = (): void => {
      const top = element.scrollTop;
      // Shrinking content also lowers the position, but leaves it at the very bottom.
      if (top < lastTop && element.scrollHeight - top - element.clientHeight > 1) pin(false);
      else if (atBottom()) pin(true);
      lastTop = top;
    };
    // What the user opens must stay under the pointer, and not be pushed up.
    const onClick = ({ target }: MouseEvent): void => {
      if ((target as Element).closest('[aria-expanded="false"]:not([aria-haspopup]), .csl-more')) pinned = false;
    };
    const win = element.win as typeof window;
    // A scroll event comes a frame late, when what had shrunk may have grown again and would look like the user's move.
    const changes = new win.MutationObserver(() => pinned && onScroll());
    const observer = new win.ResizeObserver(() => {
      if (pinned) toBottom();
      else if (element.clientHeight > 0) pin(element.scrollHeight - element.scrollTop - element.clientHeight <= 1);
    });
    moves.current = {
      follow() {
        pin(true);
        toBottom();
      },
      reveal(part) {
        part.scrollIntoView({ block: 'center' });
        lastTop = element.scrollTop;
        pin(atBottom());
      },
      rest() {
        if (!pinned) return;
        const top = element.querySelector('.csl-turn:last-child')?.getBoundingClientRect().top ?? 0;
        element.scrollTop += top - element.getBoundingClientRect().top - SLACK;
        lastTop = element.scrollTop;
        pin(atBottom());
      },
    };
    changes.observe(element, { childList: true, subtree: true });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    element.addEventListener('scroll', onScroll, { passive: true });
    element.addEventListener('click', onClick, { capture: true });
    return () => [observer, changes].forEach((each) => each.disconnect());
  }, []);
  return {
    following,
    follow: () => moves.current?.follow(),
    rest: () => moves.current?.rest(),
    reveal: (part) => moves.current?.reveal(part),
  };
}
