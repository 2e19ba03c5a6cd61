import { forceLink, forceManyBody, forceSimulation, forceX, forceY, forceZ } from 'd3-force-3d';
import { Euler, Quaternion, Vector3 } from 'three';
import type { SourceGraph, SourceNode } from '../../tools/sources';

export interface Layout {
  bodies: { node: SourceNode; position: Vector3 }[];
  /** Indexes into `bodies`. */
  links: { source: number; target: number }[];
  /** The side from which the fewest nodes hide each other. */
  bestView: Quaternion;
}

/** Strong enough to keep nodes without any relation near the rest. */
const GRAVITY = 0.16;
const VIEWS_TRIED = 48;

/** Yields after each step, so that the caller can spread the work over frames. The result is deterministic. */
export function* layOut({ nodes, edges }: SourceGraph): Generator<void, Layout> {
  const indexOf = new Map(nodes.map(({ id }, index) => [id, index]));
  const links = edges.flatMap(({ from, to }) => {
    const [source, target] = [indexOf.get(from), indexOf.get(to)];
    return source === undefined || target === undefined || source === target ? [] : [{ source, target }];
  });
  // Without a position, the simulation gives each its place on a spiral.
  const particles = nodes.map((node) => ({ node, x: NaN, y: NaN, z: NaN }));
  const simulation = forceSimulation(particles, 3)
    .stop()
    .alphaDecay(0.05)
    .force('link', forceLink(links.map((link) => ({ ...link }))).distance(42))
    .force('charge', forceManyBody().strength(-160))
    .force('x', forceX().strength(GRAVITY))
    .force('y', forceY().strength(GRAVITY))
    .force('z', forceZ().strength(GRAVITY * 1.8));
  while (simulation.alpha() > simulation.alphaMin()) {
    simulation.tick();
    yield;
  }

  const bodies = particles.map(({ node, x, y, z }) => ({ node, position: new Vector3(x, y, z) }));
  let best = { view: new Quaternion(), crowding: Infinity };
  for (let step = 0; step < VIEWS_TRIED; step++) {
    const view = new Quaternion().setFromEuler(new Euler(0.5 * Math.sin(step * 1.7), 0.5 * Math.sin(step * 2.9), step));
    const crowding = crowdingOf(bodies.map(({ position }) => position.clone().applyQuaternion(view)));
    if (crowding < best.crowding) best = { view, crowding };
    yield;
  }
  return { bodies, links, bestView: best.view };
}

/** Labels are wide and low, so neighbours side by side are worse than neighbours one above the other. */
function crowdingOf(points: readonly Vector3[]): number {
  let sum = 0;
  for (const a of points) for (const b of points) sum += 1 / (1 + ((a.x - b.x) / 2) ** 2 + (a.y - b.y) ** 2);
  return sum;
}
