import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { sources } from '../../i18n/sources';
import type { SourceGraph, SourceNode } from '../../tools/sources';
import { useServices } from '../context';
import type { Emphasis, ProjectedNode } from './projection';
import type { GraphCanvas } from './graph-canvas';
import { describeReason } from './why';

interface Props {
  graph: SourceGraph;
  /** A node under the pointer takes the focus. */
  emphasis: Emphasis;
  onOpen: (node: SourceNode, event: MouseEvent) => void;
  onFail: () => void;
}

export function Picture({ graph, emphasis, onOpen, onFail }: Props): VNode {
  const { app } = useServices();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [graphCanvas, setGraphCanvas] = useState<GraphCanvas>();
  const [pointed, setPointed] = useState<ProjectedNode>();
  const [win, setWin] = useState<Window>();
  // A running turn passes a new but equal graph with every token.
  const shape = JSON.stringify(graph);

  useEffect(() => canvas.current?.onWindowMigrated(setWin), []);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const onPoint = (spot?: ProjectedNode): void => setPointed((last) => (last?.node === spot?.node ? last : spot));
    const started = import('./graph-canvas').then(
      ({ GraphCanvas }) => new GraphCanvas(element, graph, { onPoint, onOpen, onFail }),
    );
    started.then(setGraphCanvas, onFail);
    return () => void started.then((running) => running.stop(), onFail);
  }, [shape, win]);
  useEffect(() => {
    const listener = app.workspace.on('css-change', () => graphCanvas?.restyle());
    return () => app.workspace.offref(listener);
  }, [app, graphCanvas]);
  useEffect(() => graphCanvas?.emphasise(pointed ? { cited: emphasis.cited, focus: pointed.node.id } : emphasis));

  return (
    <div class={pointed ? 'csl-graph is-pointing' : 'csl-graph'}>
      <canvas ref={canvas} role="img">
        {sources.picture()}
      </canvas>
      {pointed && canvas.current && <Reason spot={pointed} graph={graph} canvas={canvas.current} />}
    </div>
  );
}

/** Sits beside the node on the side that has more room, and slides along so that it never leaves the frame. */
function Reason({ spot, graph, canvas }: { spot: ProjectedNode; graph: SourceGraph; canvas: HTMLElement }): VNode {
  const above = spot.y > canvas.clientHeight / 2;
  const across = (100 * spot.x) / canvas.clientWidth;
  const place = {
    left: `${across}%`,
    top: `${spot.y + (above ? -1 : 1) * (spot.radius + 24)}px`,
    translate: `${-across}% ${above ? '-100%' : 0}`,
  };
  return (
    <div class="csl-graph-reason" role="tooltip" style={place}>
      <strong>{spot.node.label}</strong>
      {describeReason(spot.node, graph)}
    </div>
  );
}
