import type { Bitmap, Display, Surface } from './desktop';
import { AMBER, WHEEL, type IndicatorStatus } from './glow';
import { drawSvg } from './image';
import type { Labels } from './protocol';

const HEIGHT = 36;
/** Clear of the glow, a menu bar and a camera notch. */
const TOP = 48;
const TEXT_LEFT = 36;
const TEXT_RIGHT = 18;
const MAX_WIDTH = 1000;
const FONTS = [
  ...['Hiragino Sans', 'Yu Gothic UI', 'Meiryo UI', 'Noto Sans CJK JP'],
  ...['Helvetica Neue', 'Segoe UI', 'Noto Sans', 'DejaVu Sans', 'Liberation Sans', 'sans-serif'],
].join(', ');

export interface Pill {
  surface: Surface;
  bitmaps: Record<IndicatorStatus, Bitmap>;
}

const svg = (width: number, scale: number, body: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${HEIGHT * scale}" viewBox="0 0 ${width} ${HEIGHT}">${body}</svg>`;

function text(label: string, x: number): string {
  const escaped = label.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text x="${x}" y="23" font-size="14" font-family="${FONTS}" fill="#fff">${escaped}</text>`;
}

async function inkWidth(label: string): Promise<number> {
  const { pixels } = await drawSvg(svg(MAX_WIDTH, 1, text(label, 0)), { width: MAX_WIDTH, height: HEIGHT });
  const width = pixels.reduce((most, pixel, index) => (pixel >>> 24 ? Math.max(most, index % MAX_WIDTH) : most), 0);
  if (width === 0) throw new Error('No installed font can show the text of the indicator.');
  return width;
}

function toPremultipliedBgra(rgba: Bitmap): Bitmap {
  const pixels = rgba.pixels.map((pixel) => {
    const scaled = (shift: number): number => Math.round((((pixel >>> shift) & 0xff) * (pixel >>> 24)) / 255);
    return (pixel & 0xff000000) | (scaled(0) << 16) | (scaled(8) << 8) | scaled(16);
  });
  return { ...rgba, pixels };
}

/** Both states are as wide as the longer text needs, so one window serves them. */
export async function drawPill(display: Display, labels: Labels): Promise<Pill> {
  const [acting, waiting] = await Promise.all([inkWidth(labels.acting), inkWidth(labels.waiting)]);
  const ink = { acting, waiting };
  const width = TEXT_LEFT + Math.max(acting, waiting) + TEXT_RIGHT;
  const size = { width: Math.round(width * display.zoom), height: Math.round(HEIGHT * display.zoom) };
  const pixels = { width: Math.round(size.width * display.density), height: Math.round(size.height * display.density) };

  const draw = async (status: IndicatorStatus, colour = 0): Promise<Bitmap> => {
    const accent = `#${colour.toString(16).padStart(6, '0')}`;
    const left = Math.round((width - TEXT_LEFT - ink[status] - TEXT_RIGHT) / 2);
    const body =
      `<rect x="1" y="1" width="${width - 2}" height="${HEIGHT - 2}" rx="${HEIGHT / 2 - 1}" fill="#18181f" stroke="${accent}" stroke-width="1.5"/>` +
      `<circle cx="${left + 21}" cy="${HEIGHT / 2}" r="5" fill="${accent}"/>${text(labels[status], left + TEXT_LEFT)}`;
    return toPremultipliedBgra(await drawSvg(svg(width, 2 * display.zoom * display.density, body), pixels));
  };

  const [actingBitmap, waitingBitmap] = await Promise.all([draw('acting', WHEEL[0]), draw('waiting', AMBER)]);
  const x = display.x + Math.round((display.width - size.width) / 2);
  const rect = { x, y: display.y + Math.round(TOP * display.zoom), ...size };
  return { surface: { ...rect, solid: rect }, bitmaps: { acting: actingBitmap, waiting: waitingBitmap } };
}
