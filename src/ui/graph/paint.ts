import type { ProjectedNode } from './projection';
import { type Frame, render } from './renderer';

type Context = CanvasRenderingContext2D;

export interface Label {
  spot: ProjectedNode;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Paints glows, the 3D scene and the labels, which stay flat and sharp. Returns where the labels went. */
export function paint(context: Context, frame: Frame): Label[] {
  const scene = render(frame);
  // Setting the size also clears the canvas.
  context.canvas.width = scene.width;
  context.canvas.height = scene.height;
  context.scale(frame.pixelRatio, frame.pixelRatio);
  for (const spot of frame.spots) if (spot.node.why.match === 'direct' && !spot.dimmed) paintGlow(context, spot, frame);
  context.drawImage(scene, 0, 0, frame.width, frame.height);
  for (const spot of frame.spots) if (spot.cited && !spot.dimmed) paintOutline(context, spot, frame);
  return paintLabels(context, frame);
}

function paintGlow(context: Context, { x, y, radius }: ProjectedNode, { palette }: Frame): void {
  const reach = radius * 3.2;
  const glow = context.createRadialGradient(x, y, 0, x, y, reach);
  for (const [offset, alpha] of [
    [0, 0.4],
    [0.5, 0.1],
    [1, 0],
  ] as const) {
    glow.addColorStop(offset, palette.direct.replace(')', `, ${alpha})`));
  }
  context.fillStyle = glow;
  context.fillRect(x - reach, y - reach, reach * 2, reach * 2);
}

const OUTLINE_GAP = 3;

function paintOutline(context: Context, { x, y, radius }: ProjectedNode, { palette }: Frame): void {
  context.beginPath();
  context.arc(x, y, radius + OUTLINE_GAP, 0, 2 * Math.PI);
  context.lineWidth = 1.5;
  context.strokeStyle = palette.text;
  context.stroke();
}

/** The node pointed at comes first, then cited ones, then direct matches; a label that finds no free place is left to the tooltip. */
function paintLabels(context: Context, frame: Frame): Label[] {
  const { palette, focus } = frame;
  const size = Math.min(frame.width, frame.height) > 420 ? 13 : 11.5;
  const rank = ({ node, cited }: ProjectedNode): number =>
    node.id === focus ? -1 : cited ? 0 : node.why.match === 'direct' ? 1 : 2;
  const anyCited = frame.spots.some(({ cited }) => cited);
  const labels: Label[] = [];
  context.textBaseline = 'middle';
  context.lineJoin = 'round';
  context.lineWidth = 3.5;
  context.strokeStyle = palette.background;

  const shown = frame.spots.filter(({ dimmed }) => !dimmed).sort((a, b) => rank(a) - rank(b));
  for (const spot of shown) {
    const strong = rank(spot) < 2;
    const bold = anyCited ? rank(spot) < 1 : strong;
    context.font = `${bold ? 600 : 400} ${size}px ${palette.font}`;
    context.fillStyle = bold ? palette.text : palette.muted;
    const longest = Math.min(240, frame.width * 0.44);
    // A direct match's label may cover a related node if there is no other room.
    const lastResort = strong ? [{ room: longest * 0.6, spots: shown.filter((other) => rank(other) < 2) }] : [];
    for (const { room, spots } of [
      { room: longest, spots: shown },
      { room: longest * 0.6, spots: shown },
      ...lastResort,
    ]) {
      const text = shorten(context, spot.node.label, room);
      const places = placesFor(spot, context.measureText(text).width, size + 3, frame);
      const label = places.find((place) => isFree(place, labels, { ...frame, spots }));
      if (!label) continue;
      labels.push(label);
      context.strokeText(text, label.left, label.top + label.height / 2);
      context.fillText(text, label.left, label.top + label.height / 2);
      break;
    }
  }
  return labels;
}

const graphemes = new Intl.Segmenter();

function shorten(context: Context, text: string, room: number): string {
  const { width } = context.measureText(text);
  if (width <= room) return text;
  const kept = [...graphemes.segment(text)].map(({ segment }) => segment);
  kept.length = Math.ceil((kept.length * room) / width);
  while (kept.length > 1 && context.measureText(`${kept.join('')}…`).width > room) kept.pop();
  return `${kept.join('').trimEnd()}…`;
}

const MARGIN = 4;

/** Below, above, right and left of the node, then at its corners. */
function placesFor(spot: ProjectedNode, width: number, height: number, frame: Frame): Label[] {
  const gap = spot.radius + 3 + (spot.cited ? OUTLINE_GAP : 0);
  const centred = Math.max(MARGIN, Math.min(spot.x - width / 2, frame.width - width - MARGIN));
  return [
    { left: centred, top: spot.y + gap },
    { left: centred, top: spot.y - gap - height },
    { left: spot.x + gap + 2, top: spot.y - height / 2 },
    { left: spot.x - gap - 2 - width, top: spot.y - height / 2 },
    ...[spot.x, spot.x - width].flatMap((left) => [spot.y + gap, spot.y - gap - height].map((top) => ({ left, top }))),
  ].map((corner) => ({ spot, width, height, ...corner }));
}

function isFree({ left, top, width, height }: Label, labels: readonly Label[], frame: Frame): boolean {
  const hits = (x: number, y: number, w: number, h: number): boolean =>
    x < left + width && left < x + w && y < top + height && top < y + h;
  return (
    left >= MARGIN &&
    top >= 0 &&
    left + width <= frame.width - MARGIN &&
    top + height <= frame.height &&
    !labels.some((other) => hits(other.left - MARGIN, other.top, other.width + 2 * MARGIN, other.height)) &&
    !frame.spots.some(({ x, y, radius }) => hits(x - radius, y - radius, 2 * radius, 2 * radius))
  );
}
