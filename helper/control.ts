import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Desktop } from './desktop';
import type { IndicatorStatus } from './glow';
import { HeldInput } from './held';
import { Indicator } from './indicator';
import { ESC_UNAVAILABLE, InputDriver } from './input';
import { isProtected } from './protection';
import type { Action, AppWindow, Host, Labels, Notice, Outcome, Point } from './protocol';
import { Screen } from './screen';
import { UserInputMonitor } from './stop';
import { toScreenshot, wholeView, zoomedView } from './view';

/** How long to wait for the screen to react. Pointer moves and single button events rarely change it. */
const reactionTimeoutMs = (action: Action): number => (action.type === 'move' || action.type === 'button' ? 300 : 2000);

const PAUSED =
  'The user took the mouse or keyboard, so screen control is paused. Take a screenshot: the user will be asked to hand it back.';
const CARD = 'A card is waiting for the user, so this action was cut short. Take a screenshot before you go on.';
const STALE = 'Not executed: the screen may have changed since you last saw it. Take a screenshot first.';
const GREY =
  "The flat grey area is Obsidian, which you can neither see nor operate. Use your other tools for the user's notes.";
const DROPPED = 'The left button was released so that the user could use the mouse. To drag, use left_click_drag.';

/** What to restore after the user has had the mouse: the focused windows, latest first, and the pointer. */
interface SuspendedState {
  windows: AppWindow[];
  pointer?: Point;
}

/** One turn's control of the screen: who has the mouse, and whether an action may run. */
export class Control {
  private cardWaiting = false;
  private paused = false;
  private needsScreenshot = false;
  private greyExplained = false;
  private action?: AbortController;
  private notes: string[] = [];
  private suspended?: SuspendedState;
  /** The wait for the user to stop moving the mouse. Any movement after it is a takeover. */
  private handover?: { cancel: AbortController; done: Promise<void> };
  private refreshed: Promise<void> = Promise.resolve();

  private constructor(
    private readonly desktop: Desktop,
    private readonly labels: Labels,
    private readonly held: HeldInput,
    private readonly watch: UserInputMonitor,
    private readonly notify: (notice: Notice) => void,
    private indicator: Indicator,
  ) {
    setInterval(() => void (this.action ?? this.followDisplays()), 1000);
  }

  /** `escape` must end the process. Held input is released on any exit. */
  static async begin(
    desktop: Desktop,
    labels: Labels,
    notify: (notice: Notice) => void,
    escape: () => void,
  ): Promise<Control> {
    const held = new HeldInput(desktop.input, (now) => notify({ type: 'held', held: now }));
    process.on('exit', () => held.releaseAll());
    let control: Control | undefined = undefined;
    const watch = await UserInputMonitor.start(desktop, {
      escape,
      takeover: () => control?.pause(),
    });
    const indicator = await Indicator.open(desktop, await desktop.displays(), labels, 'acting');
    control = new Control(desktop, labels, held, watch, notify, indicator);
    control.awaitHandover();
    return control;
  }

  async setCardWaiting(waiting: boolean): Promise<void> {
    this.cardWaiting = waiting;
    this.indicator.setMood(this.status);
    if (waiting) await this.suspendInput(CARD);
    else this.awaitHandover();
  }

  /** Sets the window that had the focus before the approval card appeared. */
  returnTo(window: AppWindow): void {
    (this.suspended ??= { windows: [] }).windows.push(window);
  }

  resume(): void {
    this.paused = false;
    this.indicator.setMood(this.status);
    this.awaitHandover();
  }

  async act(action: Action, host: Host): Promise<Outcome> {
    if (this.action) throw new Error('Another screen action is still running.');
    if (this.paused) throw new Error(PAUSED);
    if (this.cardWaiting) throw new Error(CARD);
    const { signal } = (this.action = new AbortController());
    try {
      await this.followDisplays();
      return await this.run(action, host, signal);
    } catch (error) {
      // A timer's own abort error does not say why.
      throw error instanceof Error && error.name === 'AbortError' ? signal.reason : error;
    } finally {
      this.action = undefined;
    }
  }

  private async run(action: Action, host: Host, signal: AbortSignal): Promise<Outcome> {
    const { desktop, held, watch, indicator } = this;
    const { displays } = indicator;
    const screen = new Screen(desktop, indicator, host);
    const view = action.type === 'zoom' ? zoomedView(displays, action.from, action.to) : wholeView(displays);
    const looks = action.type === 'screenshot' || action.type === 'zoom' || action.type === 'wait';
    if (this.needsScreenshot && !looks) throw new Error(STALE);
    if (!watch.hearsEscape) throw new Error(ESC_UNAVAILABLE);

    await this.handover?.done;
    signal.throwIfAborted();
    if (this.suspended) await this.restoreFocus(this.suspended, screen, host, signal);
    const frames = await indicator.captureAndVerify();
    if (action.type === 'wait') await sleep(action.seconds * 1000, undefined, { signal });
    if (!looks) {
      const before = await screen.remember(frames);
      await new InputDriver({ desktop, displays, held, watch, host, signal }).perform(action);
      const state = await screen.settle(before, reactionTimeoutMs(action), signal);
      if (state === 'restless') this.notes.push('The screen was still changing when this picture was taken.');
    }

    const { blanked, ...picture } = await screen.picture(view);
    signal.throwIfAborted();
    if (action.type !== 'zoom') this.needsScreenshot = false;
    if (blanked && !this.greyExplained) this.notes.push(GREY);
    this.greyExplained ||= blanked;
    return { ...picture, notes: this.notes.splice(0), pointer: toScreenshot(displays, desktop.input.pointer()) };
  }

  private get status(): IndicatorStatus {
    return this.paused || this.cardWaiting ? 'waiting' : 'acting';
  }

  private awaitHandover(): void {
    if (this.status !== 'acting' || this.handover) return;
    const cancel = new AbortController();
    // Whatever cancels it also aborts the action that is waiting for it.
    this.handover = { cancel, done: this.watch.takePointer(cancel.signal).catch(() => {}) };
  }

  private pause(): void {
    if (this.paused) return;
    this.paused = this.needsScreenshot = true;
    this.notify({ type: 'paused' });
    this.indicator.setMood(this.status);
    void this.suspendInput(PAUSED);
  }

  /** Stops all input, and remembers the focus and the pointer. */
  private async suspendInput(reason: string): Promise<void> {
    this.action?.abort(new Error(reason));
    if (this.held.hasButton) this.notes = [DROPPED];
    this.held.releaseAll();
    this.handover?.cancel.abort();
    this.handover = undefined;
    const pointer = this.watch.yieldPointer();
    const suspended = (this.suspended ??= { windows: [], pointer });
    const focused = await this.desktop.windows.focused();
    if (focused) suspended.windows.unshift(focused);
  }

  /** Answering a card moved the focus and the pointer to Obsidian. This moves them back. */
  private async restoreFocus(
    suspended: SuspendedState,
    screen: Screen,
    host: Host,
    signal: AbortSignal,
  ): Promise<void> {
    const { windows, input } = this.desktop;
    const window = suspended.windows.find((candidate) => !isProtected(candidate, host));
    const focused = await windows.focused();
    // After a takeover, the user may have chosen another window on purpose; the model looks before it acts.
    if (window && window.id !== focused?.id && (!this.needsScreenshot || isProtected(focused, host))) {
      const before = await screen.remember(await this.indicator.captureAndVerify());
      signal.throwIfAborted();
      await windows.focus(window);
      await screen.settle(before, 300, signal);
    }
    const { pointer = input.pointer() } = suspended;
    const reachable = !this.needsScreenshot && !isProtected(await windows.at(pointer), host);
    signal.throwIfAborted();
    if (reachable) await this.watch.move(pointer, signal);
    this.suspended = undefined;
  }

  /** A display that is plugged in gets its glow, and the model's coordinates no longer hold. */
  private followDisplays(): Promise<void> {
    this.refreshed = this.refreshed.then(async () => {
      const displays = await this.desktop.displays();
      if (isDeepStrictEqual(displays, this.indicator.displays)) return;
      const old = this.indicator;
      this.indicator = await Indicator.open(this.desktop, displays, this.labels, this.status);
      this.indicator.setMood(this.status);
      old.close();
      this.needsScreenshot = true;
    });
    return this.refreshed;
  }
}
