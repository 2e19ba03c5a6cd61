import { Box3, type Quaternion, Vector3 } from 'three';
import type { SourceNode } from '../../tools/sources';
import type { Layout } from './layout';
import { pathTo } from './nodes';

/** A node as it appears, in CSS pixels from the top left corner. */
export interface ProjectedNode {
  node: SourceNode;
  x: number;
  y: number;
  /** From 0, farthest, to 1, nearest. */
  depth: number;
  radius: number;
  /** Pushed into the background while another node is pointed at. */
  dimmed: boolean;
  cited: boolean;
  /** It is the node that is pointed at, or leads from there to a direct match. */
  onPath: boolean;
}

export interface Emphasis {
  /** Ids of the nodes that the answer cites. */
  cited: readonly string[];
  /** Id of the node that is pointed at. */
  focus?: string;
  /** Only the way by which it was found is lit, and not its other neighbours. */
  pathOnly?: boolean;
}

export interface Size {
  width: number;
  height: number;
}

/** Distance of the eye, in diameters of the graph. */
const EYE = 2.2;
/** A few nodes stay together instead of flying to the corners of a large tab. */
const MAX_ZOOM = 5;

/** Turns the graph, applies perspective, and stretches the result to fill a frame of any shape. */
export function project(
  layout: Layout,
  view: Quaternion,
  { width, height }: Size,
  { cited, focus, pathOnly }: Emphasis,
): ProjectedNode[] {
  const points = layout.bodies.map(({ position }) => position.clone().applyQuaternion(view));
  const reach = Math.max(1, ...points.map((point) => point.length()));
  for (const point of points) {
    const nearness = 1 / (1 - point.z / (2 * reach * EYE));
    point.set(point.x * nearness, point.y * nearness, point.z);
  }
  const bounds = new Box3().setFromPoints(points);
  const [centre, extent] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3())];
  const zoomX = Math.min(MAX_ZOOM, (width * 0.76) / extent.x);
  const zoomY = Math.min(MAX_ZOOM, (height * 0.88 - 36) / extent.y);
  const unit = Math.min(14, Math.max(4.5, Math.sqrt((width * height) / points.length) / 9));
  const path = pathTo(
    layout.bodies.map(({ node }) => node),
    focus,
  );
  const near = neighbours(layout, pathOnly ? undefined : focus);

  return layout.bodies.map(({ node }, index) => {
    const { x, y, z } = points[index] ?? centre;
    const depth = (z / reach + 1) / 2;
    const [isCited, onPath] = [cited.includes(node.id), path.includes(node.id)];
    const weight = isCited ? 1.1 : node.why.match === 'direct' ? 1 : 0.68;
    return {
      node,
      x: width / 2 + (x - centre.x) * zoomX,
      y: height / 2 - 4 - (y - centre.y) * zoomY,
      depth,
      radius: unit * weight * (0.75 + depth / 2) * (node.id === focus ? 1.2 : 1),
      dimmed: path.length > 0 && !onPath && !near.has(index),
      cited: isCited,
      onPath,
    };
  });
}

function neighbours({ bodies, links }: Layout, focus: string | undefined): Set<number> {
  const at = bodies.findIndex(({ node }) => node.id === focus);
  if (at < 0) return new Set();
  const touching = links.filter(({ source, target }) => source === at || target === at);
  return new Set([at, ...touching.flatMap(({ source, target }) => [source, target])]);
}
