import type { Bitmap, Frame } from './desktop';
import { contains, intersect, project, type Rect } from './geometry';
import { bytesOf, newBitmap, resize } from './image';
import type { Point } from './protocol';
import type { View } from './view';

const OPAQUE = 0xff000000;
const GREY = 0xff808080;

const swapRedAndBlue = (pixel: number): number =>
  (pixel & 0xff00ff00) | ((pixel & 0xff) << 16) | ((pixel >>> 16) & 0xff);

/** The frame's own pixels that show this part of the desktop. */
function pixelsOf(frame: Frame, area: Rect): Rect | undefined {
  const shown = intersect(area, frame.display);
  return shown && project(shown, frame.display, frame);
}

/** Paints these parts of the desktop a flat grey. */
export function blank(frames: Frame[], areas: Rect[]): void {
  for (const frame of frames) {
    for (const rect of areas.flatMap((area) => pixelsOf(frame, area) ?? [])) {
      for (let y = rect.y; y < rect.y + rect.height; y++) {
        frame.pixels.fill(GREY, y * frame.width + rect.x, y * frame.width + rect.x + rect.width);
      }
    }
  }
}

/** As 0xRRGGBB. */
export function colourAt(frames: Frame[], point: Point): number | undefined {
  const frame = frames.find(({ display }) => contains(display, point));
  const rect = frame && pixelsOf(frame, { ...point, width: 1, height: 1 });
  if (!rect) return undefined;
  const pixel = frame.pixels[rect.y * frame.width + rect.x] ?? 0;
  return (frame.order === 'rgb' ? swapRedAndBlue(pixel) : pixel) & 0xffffff;
}

export function differInMoreThan(limit: number, a: Bitmap, b: Bitmap): boolean {
  if (a.pixels.length !== b.pixels.length) return true;
  if (bytesOf(a).equals(bytesOf(b))) return false;
  const [first, second] = [a.pixels, b.pixels];
  let count = 0;
  for (let index = 0; index < first.length && count <= limit; index++) if (first[index] !== second[index]) count++;
  return count > limit;
}

function cropToRgba(frame: Frame, rect: Rect): Bitmap {
  const crop = newBitmap(rect);
  const [source, target, swap] = [frame.pixels, crop.pixels, frame.order === 'bgr'];
  for (let y = 0, to = 0; y < rect.height; y++) {
    const start = (rect.y + y) * frame.width + rect.x;
    for (let from = start, end = start + rect.width; from < end; from++) {
      const pixel = source[from] ?? 0;
      target[to++] = (swap ? swapRedAndBlue(pixel) : pixel) | OPAQUE;
    }
  }
  return crop;
}

/** Each display is scaled by itself, so displays of different densities meet in one picture. */
export async function compose(frames: Frame[], view: View): Promise<Bitmap> {
  const picture = newBitmap(view.size);
  picture.pixels.fill(OPAQUE);
  for (const frame of frames) {
    const shown = intersect(view.area, frame.display);
    if (!shown) continue;
    const place = project(shown, view.area, view.size);
    if (place.width === 0 || place.height === 0) continue;
    const part = await resize(cropToRgba(frame, project(shown, frame.display, frame)), place);
    for (let y = 0; y < part.height; y++) {
      const row = part.pixels.subarray(y * part.width, (y + 1) * part.width);
      picture.pixels.set(row, (place.y + y) * picture.width + place.x);
    }
  }
  return picture;
}
