import equal from 'fast-deep-equal';
import { Euler, Quaternion } from 'three';
import type { SourceGraph, SourceNode } from '../../tools/sources';
import { type Layout, layOut } from './layout';
import { type Label, paint } from './paint';
import { type Palette, paletteOf } from './palette';
import { type Emphasis, project, type ProjectedNode } from './projection';

interface GraphCanvasEvents {
  onPoint(spot: ProjectedNode | undefined): void;
  onOpen(node: SourceNode, event: MouseEvent): void;
  /** There is no WebGL. */
  onFail(): void;
}

const LAYOUT_MS_PER_FRAME = 8;
const ENTRANCE_MS = 700;
const RADIANS_PER_PIXEL = 0.009;
/** A press that moves less than this is a click. */
const CLICK_SLACK = 4;

const turn = (pitch: number, yaw: number): Quaternion => new Quaternion().setFromEuler(new Euler(pitch, yaw, 0));

/** One graph on one canvas. It works only while it is in view and something has changed, and leaves the wheel alone. */
export class GraphCanvas {
  private readonly settling: Generator<void, Layout>;
  private readonly stopped = new AbortController();
  private layout?: Layout;
  private palette?: Palette;
  private view = new Quaternion();
  private enteredAt = -Infinity;
  private emphasis: Emphasis = { cited: [] };
  private spots: ProjectedNode[] = [];
  private labels: Label[] = [];
  private drag?: { x: number; y: number; distance: number };
  private inView = false;
  private stale = true;
  private frame = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    graph: SourceGraph,
    private readonly events: GraphCanvasEvents,
  ) {
    this.settling = layOut(graph);
    // A pop-out's own observers: those of the main window would follow that window's frames.
    const win = canvas.win as typeof window;
    const visibility = new win.IntersectionObserver((entries) => {
      this.inView = entries.at(-1)?.isIntersecting ?? false;
      this.schedule();
    });
    const size = new win.ResizeObserver(() => this.invalidate());
    for (const observer of [visibility, size]) {
      observer.observe(canvas);
      this.stopped.signal.addEventListener('abort', () => observer.disconnect());
    }
    this.listen();
  }

  stop(): void {
    this.stopped.abort();
  }

  emphasise(emphasis: Emphasis): void {
    if (equal(emphasis, this.emphasis)) return;
    this.emphasis = emphasis;
    this.invalidate();
  }

  restyle(): void {
    this.palette = undefined;
    this.invalidate();
  }

  private invalidate(): void {
    this.stale = true;
    this.schedule();
  }

  private schedule(): void {
    if (!this.inView || !this.stale || this.frame) return;
    this.frame = this.canvas.win.requestAnimationFrame(() => {
      this.frame = 0;
      if (this.stopped.signal.aborted) return;
      if (this.layout) this.draw(this.layout);
      else this.settle();
      this.schedule();
    });
  }

  private settle(): void {
    const deadline = performance.now() + LAYOUT_MS_PER_FRAME;
    let step = this.settling.next();
    while (!step.done && performance.now() < deadline) step = this.settling.next();
    if (!step.done) return;
    this.layout = step.value;
    this.view = step.value.bestView.clone();
    if (!this.canvas.win.matchMedia('(prefers-reduced-motion: reduce)').matches) this.enteredAt = performance.now();
  }

  private draw(layout: Layout): void {
    const { canvas, emphasis } = this;
    const { focus } = emphasis;
    const size = { width: canvas.clientWidth, height: canvas.clientHeight };
    // It swings into place once, which shows that it has depth and can be turned.
    const remaining = Math.max(0, 1 - (performance.now() - this.enteredAt) / ENTRANCE_MS);
    this.stale = remaining > 0;
    const context = canvas.getContext('2d');
    if (!context || size.width === 0 || size.height === 0) return;
    const view = turn(0, -0.7 * remaining ** 3).multiply(this.view);
    this.palette ??= paletteOf(canvas);
    this.spots = project(layout, view, size, emphasis);
    const { spots, palette } = this;
    const pixelRatio = Math.min(2, canvas.win.devicePixelRatio);
    try {
      this.labels = paint(context, { ...size, pixelRatio, spots, links: layout.links, view, palette, focus });
    } catch {
      this.stop();
      this.events.onFail();
    }
  }

  private spotAt({ offsetX, offsetY }: MouseEvent): ProjectedNode | undefined {
    const distance = ({ x, y, radius }: ProjectedNode): number => Math.hypot(x - offsetX, y - offsetY) - radius;
    const [nearest] = this.spots.toSorted((a, b) => distance(a) - distance(b));
    if (nearest && distance(nearest) < 6) return nearest;
    return this.labels.find(
      ({ left, top, width, height }) =>
        offsetX >= left && offsetX <= left + width && offsetY >= top && offsetY <= top + height,
    )?.spot;
  }

  private listen(): void {
    const { canvas, events } = this;
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      listener: (event: HTMLElementEventMap[Type]) => void,
    ): void => {
      canvas.addEventListener(type, listener);
      this.stopped.signal.addEventListener('abort', () => canvas.removeEventListener(type, listener));
    };
    on('pointerdown', ({ clientX, clientY, pointerId, button }) => {
      if (button > 1) return;
      this.drag = { x: clientX, y: clientY, distance: 0 };
      canvas.setPointerCapture(pointerId);
    });
    on('pointermove', (event) => (this.drag ? this.rotate(this.drag, event) : events.onPoint(this.spotAt(event))));
    on('pointerup', (event) => {
      const spot = this.drag && this.drag.distance < CLICK_SLACK && this.spotAt(event);
      if (spot) events.onOpen(spot.node, event);
    });
    on('lostpointercapture', () => (this.drag = undefined));
    on('pointerleave', () => events.onPoint(undefined));
    // A reset of the graphics driver wipes plain canvases too.
    on('contextrestored', () => this.invalidate());
  }

  private rotate(drag: NonNullable<GraphCanvas['drag']>, { clientX: x, clientY: y }: PointerEvent): void {
    this.drag = { x, y, distance: drag.distance + Math.hypot(x - drag.x, y - drag.y) };
    if (this.drag.distance < CLICK_SLACK) return;
    this.view.premultiply(turn((y - drag.y) * RADIANS_PER_PIXEL, (x - drag.x) * RADIANS_PER_PIXEL)).normalize();
    this.events.onPoint(undefined);
    this.invalidate();
  }
}
