import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sources } from '../../i18n/sources';
import type { SourceGraph, SourceNode } from '../../tools/sources';
import { showErrors } from '../base/show-errors';
import { IconButton } from '../base/Icon';
import { useServices, mount } from '../context';
import { previewOnHover } from '../markdown/hover';
import { openEntity, openLocation } from '../markdown/open';
import type { Services } from '../services';
import { Picture } from './Picture';
import { GRAPH_VIEW } from './view-type';
import { describeReason } from './why';

const isEntity = ({ kind }: SourceNode): boolean => kind === 'tag' || kind === 'unresolved';

/** What a turn's searches gave the model: as a 3D graph, and as a list for the keyboard and where there is no WebGL. */
export function Sources({ graph, inTab = false }: { graph: SourceGraph; inTab?: boolean }): VNode {
  const services = useServices();
  const [drawable, setDrawable] = useState(true);
  const [listed, setListed] = useState(inTab);
  const [highlighted, setHighlighted] = useState<string>();

  const open = (node: SourceNode, event: MouseEvent | KeyboardEvent): void => {
    if (isEntity(node)) showErrors(openEntity(services, node.id));
    else showErrors(openLocation(services.app, node.at ?? { path: node.id }, event));
  };
  const expand = (): void => {
    showErrors(
      services.app.workspace.getLeaf('tab').setViewState({ type: GRAPH_VIEW, active: true, state: { graph } }),
    );
  };

  return (
    <section class={inTab ? 'csl-sources is-tab' : 'csl-sources'}>
      <header class="csl-sources-head">
        <div>
          <div class="csl-sources-title">{sources.title()}</div>
          <div>{sources.counts({ entities: graph.nodes.length, edges: graph.edges.length })}</div>
        </div>
        {drawable && (
          <IconButton icon="list" label={sources.list()} expanded={listed} onClick={() => setListed(!listed)} />
        )}
        {drawable && !inTab && <IconButton icon="maximize-2" label={sources.expand()} onClick={expand} />}
      </header>
      {drawable && <Picture graph={graph} highlighted={highlighted} onOpen={open} onFail={() => setDrawable(false)} />}
      <div class="csl-sources-legend">
        <span data-match="direct">{sources.direct()}</span>
        <span data-match="related">{sources.related()}</span>
      </div>
      {(listed || !drawable) && <NodeList graph={graph} onOpen={open} onPoint={setHighlighted} />}
    </section>
  );
}

/** Returns the unmount function. */
export const mountGraph = (parent: HTMLElement, services: Services, graph: SourceGraph): (() => void) =>
  mount(parent, services, <Sources graph={graph} inTab />);

interface ListProps {
  graph: SourceGraph;
  onOpen: (node: SourceNode, event: MouseEvent | KeyboardEvent) => void;
  onPoint: (id: string | undefined) => void;
}

function NodeList({ graph, onOpen, onPoint }: ListProps): VNode {
  const { app } = useServices();
  const nodes = graph.nodes.toSorted((a, b) => a.why.match.localeCompare(b.why.match));
  return (
    <ul class="csl-sources-list" onMouseLeave={() => onPoint(undefined)}>
      {nodes.map((node) => (
        <li key={node.id}>
          <div
            role="link"
            tabIndex={0}
            title={node.id}
            data-match={node.why.match}
            onClick={(event) => onOpen(node, event)}
            onKeyDown={(event) => event.key === 'Enter' && onOpen(node, event)}
            onFocus={() => onPoint(node.id)}
            onBlur={() => onPoint(undefined)}
            onMouseEnter={(event) => {
              onPoint(node.id);
              if (app.vault.getFileByPath(node.id)) previewOnHover(app, node.at ?? { path: node.id }, event);
            }}
          >
            <span>{node.label}</span>
            <small>{describeReason(node, graph)}</small>
          </div>
        </li>
      ))}
    </ul>
  );
}
