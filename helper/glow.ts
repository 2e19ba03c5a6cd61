import type { Bitmap, Display, Surface } from './desktop';
import { inset, intersect, subtract, type Rect } from './geometry';
import { newBitmap } from './image';

export type IndicatorStatus = 'acting' | 'waiting';

const WIDTH = 24;
/** The outermost pixels are opaque: they show on any background, and prove in a capture that the glow is up. */
const RIM = 3;
const HUES = 256;
const LEVELS = 64;
const TURN_MS = 5000;

export const AMBER = 0xffb020;
export const WHEEL = [0x8b5cf6, 0x3b82f6, 0x22d3ee, 0x8b5cf6, 0xec4899, 0xfb7185];

const channels = (colour: number): number[] => [colour >> 16, (colour >> 8) & 0xff, colour & 0xff];

function wheelColour(hue: number): number[] {
  const position = ((hue % HUES) / HUES) * WHEEL.length;
  const [from, to] = [0, 1].map((step) => channels(WHEEL[(Math.floor(position) + step) % WHEEL.length] ?? 0));
  return [0, 1, 2].map((at) => (from?.[at] ?? 0) * (1 - (position % 1)) + (to?.[at] ?? 0) * (position % 1));
}

/** Premultiplied pixels by opacity and hue. Each row holds the wheel twice, so that turning it is one addition. */
function palette(colourOf: (hue: number) => number[]): Uint32Array {
  const colours = Array.from({ length: HUES }, (_, hue) => colourOf(hue));
  return new Uint32Array(LEVELS * 2 * HUES).map((_, index) => {
    const alpha = Math.floor(index / (2 * HUES)) / (LEVELS - 1);
    return [255, ...(colours[index % HUES] ?? [])].reduce(
      (pixel, value) => (pixel << 8) | Math.round(value * alpha),
      0,
    );
  });
}

const PALETTES = { acting: palette(wheelColour), waiting: palette(() => channels(AMBER)) };
const RIM_COLOURS = new Set(
  Object.values(PALETTES).flatMap((pixels) => Array.from(pixels.subarray(-HUES), (pixel) => pixel & 0xffffff)),
);

export const isRimColour = (colour: number | undefined): boolean => colour !== undefined && RIM_COLOURS.has(colour);

/** One edge of one display. */
export interface Strip {
  surface: Surface;
  draw(status: IndicatorStatus, timeMs: number): Bitmap;
}

export function glowStrips(display: Display): Strip[] {
  const rim = Math.round(RIM * display.zoom);
  const rims = subtract(display, inset(display, rim));
  return subtract(display, inset(display, Math.round(WIDTH * display.zoom))).map((rect, edge) => {
    const bitmap = newBitmap(rect);
    const shades = shadesOf(rect, display);
    return {
      surface: { ...rect, solid: intersect(rect, rims[edge] ?? rect) ?? rect },
      draw(status, timeMs) {
        const turn = HUES - 1 - (Math.floor((timeMs / TURN_MS) * HUES) % HUES);
        const [colours, pixels] = [PALETTES[status].subarray(turn), bitmap.pixels];
        for (let index = 0; index < pixels.length; index++) pixels[index] = colours[shades[index] ?? 0] ?? 0;
        return bitmap;
      },
    };
  });
}

/** Each pixel's place in a palette: opacity by its distance from the edges, hue by its angle round the centre. */
function shadesOf(rect: Rect, display: Display): Uint16Array {
  const [rim, width] = [Math.round(RIM * display.zoom), Math.round(WIDTH * display.zoom)];
  const light = (depth: number): number => (depth < rim ? 1 : 0.8 * Math.max(0, (width - depth) / (width - rim)) ** 2);
  return new Uint16Array(rect.width * rect.height).map((_, index) => {
    const x = rect.x - display.x + (index % rect.width);
    const y = rect.y - display.y + Math.floor(index / rect.width);
    const dark = (1 - light(Math.min(x, display.width - 1 - x))) * (1 - light(Math.min(y, display.height - 1 - y)));
    const angle = Math.atan2(y / display.height - 0.5, x / display.width - 0.5) / (2 * Math.PI) + 0.5;
    return Math.round((1 - dark) * (LEVELS - 1)) * 2 * HUES + (Math.floor(angle * HUES) % HUES);
  });
}
