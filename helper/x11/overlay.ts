import { setTimeout as sleep } from 'node:timers/promises';
import type { Overlay, Surface } from '../desktop';
import { bytesOf } from '../image';
import { VIEWABLE, type Connection } from './connection';

const [SET, BOUNDING, INPUT] = [0, 0, 2];
const [INPUT_OUTPUT, Z_PIXMAP, ABOVE] = [1, 2, 0];
const OFF_SCREEN = -16_000;
/** Without a compositor, applications have to repaint what the indicator covered. */
const EXPOSE_MS = 60;

export const OVERLAY_CLASS = 'consilience-indicator';

export async function openOverlay(x: Connection, surfaces: Surface[]): Promise<Overlay> {
  const { client, screen } = x.setup;
  const visual = Number(Object.keys(screen[0].depths[32] ?? {})[0]);
  if (!visual) throw new Error('This display has no 32-bit visual, so the indicator cannot be shown.');
  const shape = await x.extension('shape');
  const [manager, classAtom, text] = await Promise.all(['_NET_WM_CM_S0', 'WM_CLASS', 'STRING'].map((n) => x.atom(n)));
  const [shadow, cardinal] = await Promise.all(['_COMPTON_SHADOW', 'CARDINAL'].map((name) => x.atom(name)));
  const colormap = client.AllocID();
  x.tell('CreateColormap', colormap, x.root, visual, 0);

  const windows = surfaces.map((surface) => {
    const [id, gc] = [client.AllocID(), client.AllocID()];
    const values = { backgroundPixel: 0, borderPixel: 0, overrideRedirect: 1, colormap };
    const { width, height } = surface;
    x.tell('CreateWindow', id, x.root, surface.x, surface.y, width, height, 0, 32, INPUT_OUTPUT, visual, values);
    x.tell('ChangeProperty', 0, id, classAtom, text, 8, `${OVERLAY_CLASS}\0${OVERLAY_CLASS}\0`);
    // Otherwise picom draws each strip's shadow across its neighbours, and under the glow.
    x.tell('ChangeProperty', 0, id, shadow, cardinal, 32, Buffer.alloc(4));
    x.tell('CreateGC', gc, id, {});
    shape.tell('Rectangles', SET, INPUT, id, 0, 0, []);
    return { id, gc, surface };
  });

  let composited: boolean | undefined;
  /** Without a compositor translucency comes out black, so only the opaque rim is kept. */
  async function followCompositor(): Promise<void> {
    const now = (await x.ask('GetSelectionOwner', manager)) !== 0;
    if (now === composited) return;
    composited = now;
    for (const { id, surface } of windows) {
      const kept = now ? surface : surface.solid;
      shape.tell('Rectangles', SET, BOUNDING, id, -surface.x, -surface.y, [[kept.x, kept.y, kept.width, kept.height]]);
    }
  }
  await followCompositor();
  for (const { id } of windows) x.tell('MapWindow', id);

  return {
    inCapture: 'exact',
    paint(index, bitmap) {
      const window = windows[index];
      if (!window) return;
      x.tell('PutImage', Z_PIXMAP, window.id, window.gc, bitmap.width, bitmap.height, 0, 0, 0, 32, bytesOf(bitmap));
    },
    // Moved away and not unmapped, because compositors fade an unmapped window out.
    async setVisible(visible) {
      for (const { id, surface } of windows.toReversed()) {
        x.tell('ConfigureWindow', id, visible ? { y: surface.y, stackMode: ABOVE } : { y: OFF_SCREEN });
      }
      await followCompositor();
      if (!visible && !composited) await sleep(EXPOSE_MS);
    },
    async isUp() {
      const states = windows.map(({ id }) => x.ask('GetWindowAttributes', id).catch(() => undefined));
      return (await Promise.all(states)).every((state) => state?.mapState === VIEWABLE);
    },
    close() {
      for (const { id, gc } of windows) {
        x.tell('FreeGC', gc);
        x.tell('DestroyWindow', id);
      }
      x.tell('FreeColormap', colormap);
    },
  };
}
