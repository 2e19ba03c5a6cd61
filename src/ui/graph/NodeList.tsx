import type { VNode } from 'preact';
import type { Source } from '../../citations/anchor';
import { citationText } from '../../i18n/citations';
import type { SourceGraph, SourceNode } from '../../tools/sources';
import { useQuoteCard } from '../citations/use-quote-card';
import { useServices } from '../context';
import { previewOnHover } from '../markdown/hover';
import { describeReason } from './why';

interface Props {
  graph: SourceGraph;
  cited: readonly string[];
  /** The path of the citation that is pointed at. */
  lit: readonly string[];
  sourceOf: (id: string) => Source;
  onOpen: (node: SourceNode, event: MouseEvent | KeyboardEvent) => void;
  onPoint: (id: string | undefined) => void;
}

/** The cited nodes first, then the direct matches. */
export function NodeList({ graph, cited, lit, sourceOf, onOpen, onPoint }: Props): VNode {
  const { app } = useServices();
  const { card, show, hide } = useQuoteCard();
  const rank = ({ id, why }: SourceNode): number => (cited.includes(id) ? 0 : 2) + Number(why.match === 'related');
  const point = ({ id, why }: SourceNode, event: MouseEvent | FocusEvent): void => {
    const source = sourceOf(id);
    const claim = why.match === 'direct' ? why.terms.join(' ') : '';
    onPoint(id);
    if (event.type !== 'mouseenter') return;
    if (source.anchors.length > 0) show({ target: event.currentTarget as HTMLElement, source, claim });
    else if (app.vault.getFileByPath(id)) previewOnHover(app, { path: id }, event as MouseEvent);
  };
  const leave = (): void => {
    onPoint(undefined);
    hide();
  };
  const open = (node: SourceNode, event: MouseEvent | KeyboardEvent): void => {
    hide();
    onOpen(node, event);
  };
  return (
    <ul class="csl-sources-list">
      {graph.nodes
        .toSorted((a, b) => rank(a) - rank(b))
        .map((node) => (
          <li key={node.id}>
            <div
              role="link"
              tabIndex={0}
              title={card ? '' : node.id}
              class={[cited.includes(node.id) && 'is-cited', lit.includes(node.id) && 'is-lit']
                .filter(Boolean)
                .join(' ')}
              data-why={node.why.match}
              onClick={(event) => open(node, event)}
              onKeyDown={(event) => event.key === 'Enter' && open(node, event)}
              onFocus={(event) => point(node, event)}
              onMouseEnter={(event) => point(node, event)}
              onBlur={leave}
              onMouseLeave={leave}
            >
              <span>{node.label}</span>
              <small>
                {[describeReason(node, graph), cited.includes(node.id) && citationText.cited()]
                  .filter(Boolean)
                  .join(' · ')}
              </small>
            </div>
          </li>
        ))}
      {card}
    </ul>
  );
}
