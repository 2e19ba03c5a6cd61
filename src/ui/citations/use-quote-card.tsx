import type { VNode } from 'preact';
import { createPortal } from 'preact/compat';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Source } from '../../citations/anchor';
import { useId, useListeners, useLoaded } from '../base/hooks';
import { popupPosition } from '../base/popup-position';
import { useServices } from '../context';
import { Quote } from './Quote';
import { standingOf } from './standing';

/** Long enough that the pointer can cross a link. */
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
  const show = (next: Shown): void => {
    cancel();
    timer.current = window.setTimeout(() => setShown(next), DELAY_MS);
  };
  useEffect(() => cancel, []);
  const hide = (): void => {
    cancel();
    setShown(undefined);
  };
  const card = shown && <Card key={shown.source.reading.path} {...shown} id={id} onDismiss={hide} />;
  return { card: card && createPortal(card, shown.target.doc.body), id: shown && id, show, hide };
}

function Card({ id, target, source, claim, onDismiss }: Shown & { id: string; onDismiss: () => void }): VNode {
  const services = useServices();
  const element = useRef<HTMLDivElement>(null);
  const standing = useLoaded(() => standingOf(services, source).catch(() => undefined), [source]);

  useLayoutEffect(() => {
    const card = element.current;
    if (!card) return;
    // A passage of many short lines is cut off, but not before its sentence.
    card.scrollTop = (card.querySelector('mark')?.offsetTop ?? 0) - card.clientHeight / 2;
    Object.assign(card.style, popupPosition(card, target, MARGIN));
  });
  useListeners([target], (owner) => {
    owner.registerDomEvent(target.doc, 'keydown', ({ key }) => key === 'Escape' && onDismiss(), { capture: true });
    owner.registerDomEvent(target.doc, 'wheel', onDismiss, { passive: true });
  });

  return (
    <div ref={element} id={id} class="csl-quote-card" role="tooltip">
      <Quote source={source} claim={claim} length={CARD_LENGTH} standing={standing} />
    </div>
  );
}
