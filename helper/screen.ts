import { setTimeout as sleep } from 'node:timers/promises';
import type { Desktop, Frame } from './desktop';
import { blank, compose, differInMoreThan } from './frames';
import { intersect, type Rect } from './geometry';
import { toJpeg } from './image';
import type { Indicator } from './indicator';
import { protectedAreas } from './protection';
import type { Host, Outcome } from './protocol';
import type { View } from './view';

const POLL_MS = 30;
const QUIET_MS = 200;
/** Limits the wait, since a video or a spinner never stops changing. */
const SETTLE_LIMIT_MS = 2000;
/** Changes this small, such as a blinking caret, are ignored. */
const CARET_PIXELS = 100;

/** The screen as the model may see it: without the indicator, and without Obsidian's windows. */
export class Screen {
  constructor(
    private readonly desktop: Desktop,
    private readonly indicator: Indicator,
    private readonly host: Host,
  ) {}

  /** Keeps what counts of a capture, to be compared with a later one. */
  async remember(frames: Frame[]): Promise<Frame[]> {
    return (await this.withoutNoise(frames)).map((frame) => ({ ...frame, pixels: frame.pixels.slice() }));
  }

  /** Waits up to `reactionTimeoutMs` for the screen to differ from `before`, and then for it to stop changing. */
  async settle(before: Frame[], reactionTimeoutMs: number, signal: AbortSignal): Promise<'settled' | 'restless'> {
    const start = performance.now();
    let changed: { first: number; last: number } | undefined;
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const now = performance.now();
      const frames = await this.withoutNoise(await this.desktop.capture(this.indicator.displays));
      if (frames.some((frame, index) => hasChanged(before[index], frame))) {
        changed = { first: changed?.first ?? now, last: now };
        before = frames.map((frame) => ({ ...frame, pixels: frame.pixels.slice() }));
      }
      if (changed ? now - changed.last >= QUIET_MS : now - start >= reactionTimeoutMs) return 'settled';
      if (changed && now - changed.first >= SETTLE_LIMIT_MS) return 'restless';
    }
  }

  async picture(view: View): Promise<Pick<Outcome, 'jpeg' | 'ms'> & { blanked: boolean }> {
    const start = performance.now();
    // A window may move or close while the picture is taken, so it is blanked where it was before and after.
    const before = await this.protectedAreas();
    const { frames, hideMs } = await this.indicator.captureWithout();
    const hidden = [...before, ...(await this.protectedAreas())];
    blank(frames, hidden);
    const jpeg = await toJpeg(await compose(frames, view));
    const blanked = hidden.some((area) => intersect(area, view.area));
    return { jpeg, blanked, ms: { hide: hideMs, picture: performance.now() - start - hideMs } };
  }

  /** The chat itself is always moving while the agent works. */
  private async withoutNoise(frames: Frame[]): Promise<Frame[]> {
    blank(frames, [...this.indicator.areas, ...(await this.protectedAreas())]);
    return frames;
  }

  private async protectedAreas(): Promise<Rect[]> {
    return protectedAreas(await this.desktop.windows.stack(), this.host);
  }
}

const hasChanged = (before: Frame | undefined, now: Frame): boolean =>
  !before || differInMoreThan(CARET_PIXELS * (now.display.zoom * now.display.density) ** 2, before, now);
