import { setTimeout as sleep } from 'node:timers/promises';
import type { Desktop, Display, Frame, Overlay } from './desktop';
import { colourAt } from './frames';
import type { Rect } from './geometry';
import { glowStrips, isRimColour, type IndicatorStatus, type Strip } from './glow';
import { drawPill, type Pill } from './pill';
import type { Labels } from './protocol';

/** Large displays get fewer frames, so that the glow stays at a few percent of a core. */
const FRAME_MS = { least: 50, most: 160 };
const PIXELS_PER_MS = 6000;
const RAISE_MS = 1000;
/** How long a compositor may take to show a change. */
const APPEAR_LIMIT_MS = 2000;
/** Where pixels cannot tell that it has gone, a few refreshes of the display will do. */
const REPAINT_MS = 60;

/** The glow on every display and the pill on the main one. */
export class Indicator {
  private status: IndicatorStatus = 'acting';
  private hidden = false;
  private readonly timers: NodeJS.Timeout[];

  private constructor(
    private readonly desktop: Desktop,
    readonly displays: Display[],
    private readonly overlay: Overlay,
    private readonly strips: Strip[],
    private readonly pill: Pill,
  ) {
    const pixels = strips.reduce((sum, { surface }) => sum + surface.width * surface.height, 0);
    const frameMs = Math.min(FRAME_MS.most, Math.max(FRAME_MS.least, pixels / PIXELS_PER_MS));
    this.timers = [
      setInterval(() => this.status === 'acting' && !this.hidden && this.paintGlow(), frameMs),
      setInterval(() => void (this.hidden || this.show()), RAISE_MS),
    ];
  }

  static async open(
    desktop: Desktop,
    displays: Display[],
    labels: Labels,
    status: IndicatorStatus,
  ): Promise<Indicator> {
    if (!displays[0]) throw new Error('There is no display.');
    const pill = await drawPill(displays[0], labels);
    const strips = displays.flatMap(glowStrips);
    const overlay = await desktop.openOverlay([...strips, pill].map(({ surface }) => surface));
    const indicator = new Indicator(desktop, displays, overlay, strips, pill);
    indicator.status = status;
    await indicator.show();
    return indicator;
  }

  /** Its pixels change by themselves, so they say nothing about whether the screen has settled. */
  get areas(): Rect[] {
    return [...this.strips, this.pill].map(({ surface }) => surface);
  }

  setMood(status: IndicatorStatus): void {
    this.status = status;
    this.paint();
  }

  /** Captures the screen, and throws unless the OS and, where possible, the captured pixels show the indicator. */
  async captureAndVerify(): Promise<Frame[]> {
    for (const deadline = performance.now() + APPEAR_LIMIT_MS; performance.now() < deadline; await sleep(15)) {
      const frames = await this.desktop.capture(this.displays);
      const seen = this.overlay.inCapture !== 'exact' || this.strips.every((strip) => showsIn(frames, strip));
      if (seen && (await this.overlay.isUp())) return frames;
      await this.show();
    }
    throw new Error('The on-screen indicator cannot be shown, so nothing was done. The screen may be locked.');
  }

  /** Captures the screen as it is without the indicator, which blinks where the system cannot leave it out. */
  async captureWithout(): Promise<{ frames: Frame[]; hideMs: number }> {
    const { inCapture } = this.overlay;
    if (inCapture === 'absent') return { frames: await this.desktop.capture(this.displays), hideMs: 0 };
    const start = performance.now();
    this.hidden = true;
    try {
      await this.overlay.setVisible(false);
      if (inCapture === 'adjusted') await sleep(REPAINT_MS);
      for (; ; await sleep(4)) {
        const hideMs = performance.now() - start;
        const frames = await this.desktop.capture(this.displays);
        const lingers = inCapture === 'exact' && this.strips.some((strip) => showsIn(frames, strip));
        if (!lingers || hideMs > APPEAR_LIMIT_MS) return { frames, hideMs };
      }
    } finally {
      this.hidden = false;
      await this.show();
    }
  }

  close(): void {
    this.timers.forEach(clearInterval);
    this.overlay.close();
  }

  private async show(): Promise<void> {
    const shown = this.overlay.setVisible(true);
    this.paint();
    await shown;
  }

  private paint(): void {
    this.paintGlow();
    this.overlay.paint(this.strips.length, this.pill.bitmaps[this.status]);
  }

  private paintGlow(): void {
    const now = performance.now();
    this.strips.forEach((strip, index) => this.overlay.paint(index, strip.draw(this.status, now)));
  }
}

/** Looks at three points of the rim, since a notification may cover one. */
function showsIn(frames: Frame[], { surface: { solid } }: Strip): boolean {
  const lit = [0.2, 0.5, 0.8].filter((along) => {
    const point = { x: solid.x + Math.floor(solid.width * along), y: solid.y + Math.floor(solid.height * along) };
    return isRimColour(colourAt(frames, point));
  });
  return lit.length >= 2;
}
