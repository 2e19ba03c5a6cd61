import { setTimeout as sleep } from 'node:timers/promises';
import type { Desktop, EscapeHook, Input } from './desktop';
import { distance } from './geometry';
import type { Point } from './protocol';

const POLL_MS = 25;
/** Smaller movements, as from a bumped desk, are not a takeover. */
const JITTER = 4;
/** How long the pointer must lie still before the agent takes it, and how long the agent waits for that. */
const REST_MS = 300;
const REST_LIMIT_MS = 5000;
/** How long the system may take to act on our own input, or to echo it. */
const ECHO_MS = 1000;

/**
 * Tells the user's input from the agent's. Any ESC that the agent did not send is the user's, and so is any pointer
 * that is not where the agent left it. That also holds over a remote desktop, where all input is synthetic.
 */
export class UserInputMonitor {
  /** Where the agent left the pointer. Unset while the pointer is the user's to move. */
  private anchor?: Point;
  private ownEscapes = 0;

  private constructor(
    private readonly input: Input,
    private readonly hook: EscapeHook,
    private readonly onTakeover: () => void,
  ) {
    setInterval(() => this.checkPointer(), POLL_MS);
  }

  static async start(desktop: Desktop, on: { escape(): void; takeover(): void }): Promise<UserInputMonitor> {
    let watch: UserInputMonitor | undefined = undefined;
    const hook = await desktop.listen({
      escape: (maybeOwn) => (maybeOwn && watch?.ownEscapes ? watch.ownEscapes-- : on.escape()),
      click: () => watch?.anchor && on.takeover(),
      key: () => watch?.anchor && on.takeover(),
    });
    await hook.swallow(true);
    watch = new UserInputMonitor(desktop.input, hook, () => on.takeover());
    return watch;
  }

  get hearsEscape(): boolean {
    return this.hook.isUp();
  }

  checkPointer(): void {
    if (this.anchor && distance(this.input.pointer(), this.anchor) > JITTER) this.onTakeover();
  }

  /** Hands the pointer to the user, and says where the agent had it. */
  yieldPointer(): Point | undefined {
    const place = this.anchor;
    this.anchor = undefined;
    return place;
  }

  /** Waits for the mouse to rest after the user sent a message or answered a card. Continued movement is a takeover. */
  async takePointer(signal: AbortSignal): Promise<void> {
    const start = performance.now();
    let rest = { place: this.input.pointer(), since: start };
    while (performance.now() - rest.since < REST_MS) {
      await sleep(POLL_MS, undefined, { signal });
      const place = this.input.pointer();
      if (distance(place, rest.place) <= JITTER) continue;
      rest = { place, since: performance.now() };
      if (rest.since - start > REST_LIMIT_MS) this.onTakeover();
    }
    signal.throwIfAborted();
    this.anchor = rest.place;
  }

  /** Returns once the pointer is there. If it never arrives, someone else is moving it. */
  async move(to: Point, signal: AbortSignal): Promise<void> {
    this.anchor = undefined;
    this.input.move(to);
    const deadline = performance.now() + ECHO_MS;
    while (distance(this.input.pointer(), to) > 1) {
      if (performance.now() > deadline) this.onTakeover();
      await sleep(2, undefined, { signal });
    }
    this.anchor = to;
  }

  /** Lets one ESC of the agent's through to the application, without taking it for the user's. */
  async withOwnEscape(press: () => Promise<void>): Promise<void> {
    await this.hook.swallow(false);
    this.ownEscapes = 1;
    try {
      await press();
      for (const end = performance.now() + ECHO_MS; this.ownEscapes > 0 && performance.now() < end;) await sleep(2);
    } finally {
      this.ownEscapes = 0;
      await this.hook.swallow(true);
    }
  }
}
