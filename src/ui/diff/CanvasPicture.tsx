import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { listOf } from '../../i18n/messages';
import { diffText } from '../../i18n/undo';
import {
  type Box,
  type CanvasEdge,
  type CanvasLayout,
  type CanvasNode,
  overlapsIn,
} from '../../markdown/canvas-layout';
import { plainExcerpt } from '../../markdown/partial-links';
import { asObsidianSpells } from '../../paths';
import { escapeInvisible } from '../base/escape-invisible';
import { useId } from '../base/hooks';
import { Remark } from '../base/Remark';
import { useServices } from '../context';
import { PlannedFiles, willExist } from './planned-files';

const LABEL_LENGTH = 300;
const MISSING_NAMED = 5;

function boundsOf(boxes: readonly Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(1, ...boxes.map((box) => box.x + box.width - x));
  return { x, y, width, height: Math.max(1, ...boxes.map((box) => box.y + box.height - y)) };
}

const middleOf = ({ x, y, width, height }: Box): [number, number] => [x + width / 2, y + height / 2];

/** Where the line from the middle of a box to the middle of another leaves it. */
function exitOf(box: Box, other: Box): [number, number] {
  const [[x, y], [toX, toY]] = [middleOf(box), middleOf(other)];
  const share = Math.min(0.5, box.width / 2 / Math.abs(toX - x), box.height / 2 / Math.abs(toY - y)) || 0;
  return [x + (toX - x) * share, y + (toY - y) * share];
}

/** Turns a point of the canvas into percentages of the picture. */
type Scale = (point: [number, number]) => [string, string];

/** Plain boxes and lines, so nothing in it loads or runs. The text keeps a size that can be read in a narrow pane. */
export function CanvasPicture({ layout, before }: { layout: CanvasLayout; before: CanvasLayout }): JSX.Element {
  const { app } = useServices();
  const arrow = useId();
  const rows = useContext(PlannedFiles) ?? [];
  const existsNow = (path: string): boolean => app.vault.getFileByPath(path) !== null;
  const { nodes, edges } = layout;
  const earlier = new Map(before.nodes.map((node) => [node.id, JSON.stringify(node)]));
  const kept = new Set(nodes.map(({ id }) => id));
  const removed = before.nodes.filter(({ id }) => !kept.has(id));
  const overlapping = new Set(overlapsIn(nodes).flat());
  const missing = nodes.filter(
    ({ type, content }) => type === 'file' && !willExist(rows, asObsidianSpells(content), existsNow),
  );
  const bounds = boundsOf([...nodes, ...removed]);
  const scale: Scale = ([x, y]) => [
    `${(100 * (x - bounds.x)) / bounds.width}%`,
    `${(100 * (y - bounds.y)) / bounds.height}%`,
  ];
  const changeOf = (node: CanvasNode): string | undefined => {
    if (!kept.has(node.id)) return 'removed';
    return earlier.size > 0 && earlier.get(node.id) !== JSON.stringify(node) ? 'added' : undefined;
  };
  const draw = (node: CanvasNode): JSX.Element => {
    const [left, top] = scale([node.x, node.y]);
    const [width, height] = scale([bounds.x + node.width, bounds.y + node.height]);
    const label = escapeInvisible(node.content.slice(0, LABEL_LENGTH));
    return (
      <div
        class="csl-canvas-node"
        style={{ left, top, width, height }}
        title={label}
        data-type={node.type}
        data-color={node.color}
        data-kind={changeOf(node)}
        data-fault={missing.includes(node) ? 'missing' : overlapping.has(node) ? 'overlap' : undefined}
      >
        {node.type === 'text' ? plainExcerpt(label) : label}
      </div>
    );
  };
  const named = [...new Set(missing.map(({ content }) => content))];
  return (
    <div class="csl-canvas">
      <div
        class="csl-canvas-plane"
        role="img"
        aria-label={diffText.canvas({ nodes: nodes.length, edges: edges.length })}
        style={{ '--csl-ratio': bounds.width / bounds.height }}
      >
        {[...removed, ...nodes].map(draw)}
        <svg>
          <marker
            id={arrow}
            viewBox="0 0 6 6"
            refX="6"
            refY="3"
            markerWidth="6"
            markerHeight="6"
            orient="auto-start-reverse"
          >
            <path d="M0 0L6 3L0 6z" />
          </marker>
          {edges.map((edge, index) => (
            <Edge key={index} edge={edge} scale={scale} arrow={`url(#${arrow})`} />
          ))}
        </svg>
      </div>
      {overlapping.size > 0 && <Remark tone="warning">{diffText.overlapping({ count: overlapping.size })}</Remark>}
      {named.length > 0 && (
        <Remark tone="warning">
          {diffText.missingFiles({ paths: escapeInvisible(listOf(named.slice(0, MISSING_NAMED))) })}
          {named.length > MISSING_NAMED && ' …'}
        </Remark>
      )}
    </div>
  );
}

function Edge({ edge, scale, arrow }: { edge: CanvasEdge; scale: Scale; arrow: string }): JSX.Element {
  const [start, end] = [exitOf(edge.from, edge.to), exitOf(edge.to, edge.from)];
  const [[x1, y1], [x2, y2]] = [scale(start), scale(end)];
  const [x, y] = scale([(start[0] + end[0]) / 2, (start[1] + end[1]) / 2]);
  const [atStart, atEnd] = edge.arrows.map((has) => (has ? arrow : undefined));
  return (
    <>
      <line x1={x1} y1={y1} x2={x2} y2={y2} marker-start={atStart} marker-end={atEnd} />
      <text x={x} y={y}>
        {escapeInvisible(edge.label.slice(0, LABEL_LENGTH))}
      </text>
    </>
  );
}
