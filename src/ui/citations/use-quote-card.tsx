import type { VNode } from 'preact';
import { createPortal } from 'preact/compat';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Source } from '../../citations/anchor';
import { useId, useLoaded } from '../base/hooks';
import { useServices } from '../context';
import { Quote } from './Quote';
import { standingOf } from './standing';

/** Long enough that the pointer can cross a link, or reach the card from it. */
const DELAY_MS = 150;
const CARD_LENGTH = 600;
const MARGIN = 8;

interface Shown {
  target: HTMLElement;
  source: Source;
  claim: string;
}

interface QuoteCard {
  /** To be rendered anywhere. */
  card: VNode | undefined;
  /** For `aria-describedby`, while it shows. */
  id: string | undefined;
  show: (shown: Shown) => void;
  hide: () => void;
}

/** The card that shows a source's passage beside the link that is hovered or has the keyboard. */
export function useQuoteCard(): QuoteCard {
  const id = useId();
  const [shown, setShown] = useState<Shown>();
  const timer = useRef(0);
  const cancel = (): void => window.clearTimeout(timer.current);
  const soon = (next?: Shown): void => {
    cancel();
    timer.current = window.setTimeout(() => setShown(next), DELAY_MS);
  };
  useEffect(() => cancel, []);
  const card = shown && <Card {...shown} id={id} onStay={cancel} onLeave={() => soon()} />;
  return { card: card && createPortal(card, shown.target.doc.body), id: shown && id, show: soon, hide: () => soon() };
}

function Card(props: Shown & { id: string; onStay: () => void; onLeave: () => void }): VNode {
  const { id, target, source, claim, onStay, onLeave } = props;
  const services = useServices();
  const element = useRef<HTMLDivElement>(null);
  const standing = useLoaded(() => standingOf(services, source).catch(() => undefined), [source]);

  // Below the link where it fits, else above it, and never outside the window.
  useLayoutEffect(() => {
    const card = element.current;
    if (!card) return;
    const { left, top, bottom } = target.getBoundingClientRect();
    const { innerWidth, innerHeight } = target.win;
    const fitsBelow = bottom + card.offsetHeight + 2 * MARGIN <= innerHeight;
    card.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - card.offsetWidth - MARGIN))}px`;
    card.style.top = `${Math.max(MARGIN, fitsBelow ? bottom + MARGIN : top - card.offsetHeight - MARGIN)}px`;
  });
  useEffect(() => {
    const onKey = ({ key }: KeyboardEvent): void => void (key === 'Escape' && onLeave());
    const onWheel = (event: Event): void => void (element.current?.contains(event.target as Node) || onLeave());
    target.doc.addEventListener('keydown', onKey, true);
    target.doc.addEventListener('wheel', onWheel, { passive: true });
    return () => {
      target.doc.removeEventListener('keydown', onKey, true);
      target.doc.removeEventListener('wheel', onWheel);
    };
  }, [target]);

  return (
    <div ref={element} id={id} class="csl-quote-card" role="tooltip" onMouseEnter={onStay} onMouseLeave={onLeave}>
      <Quote source={source} claim={claim} length={CARD_LENGTH} standing={standing} />
    </div>
  );
}
