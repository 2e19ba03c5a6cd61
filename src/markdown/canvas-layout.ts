/** Where things lie on a canvas. */
import { tryOr } from '../platform/errors';
import { isRecord } from '../platform/is-record';
import { parseCanvas } from './canvas';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface CanvasNode extends Box {
  id: string;
  type: string;
  /** A card's text, a file's path, a link's address or a group's label. */
  content: string;
  color: string;
}

export interface CanvasEdge {
  from: CanvasNode;
  to: CanvasNode;
  label: string;
  arrows: [atStart: boolean, atEnd: boolean];
}

export interface CanvasLayout {
  nodes: CanvasNode[];
  edges: CanvasEdge[];
}

const recordsIn = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.filter(isRecord) : []);
const stringOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Leaves out what Obsidian could not place either. */
export function canvasLayout(json: string): CanvasLayout {
  const data = Object(tryOr({}, () => parseCanvas(json))) as Record<string, unknown>;
  const nodes = recordsIn(data.nodes).flatMap((node): CanvasNode[] => {
    const { x, y, width, height, type } = node;
    if (![x, y, width, height].every(Number.isFinite)) return [];
    const content =
      type === 'file' ? node.file : type === 'link' ? node.url : type === 'group' ? node.label : node.text;
    const texts = { id: stringOf(node.id), type: stringOf(type), content: stringOf(content) };
    return [{ ...({ x, y, width, height } as Box), ...texts, color: stringOf(node.color) }];
  });
  const byId = new Map<unknown, CanvasNode>(nodes.map((node) => [node.id, node]));
  const edges = recordsIn(data.edges).flatMap(({ fromNode, toNode, label, fromEnd, toEnd }): CanvasEdge[] => {
    const [from, to] = [byId.get(fromNode), byId.get(toNode)];
    return from && to ? [{ from, to, label: stringOf(label), arrows: [fromEnd === 'arrow', toEnd !== 'none'] }] : [];
  });
  return { nodes, edges };
}

const meet = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const holds = (group: CanvasNode, { x, y, width, height }: Box): boolean =>
  group.type === 'group' &&
  group.x <= x &&
  group.y <= y &&
  x + width <= group.x + group.width &&
  y + height <= group.y + group.height;

/** Each node that covers a part of an earlier one, with the first such. Lying wholly inside a group is no overlap. */
export const overlapsIn = (nodes: readonly CanvasNode[]): [CanvasNode, CanvasNode][] =>
  nodes.flatMap((node, at): [CanvasNode, CanvasNode][] => {
    const under = nodes.find((one, index) => index < at && meet(one, node) && !holds(one, node) && !holds(node, one));
    return under ? [[under, node]] : [];
  });
