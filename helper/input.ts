import { setTimeout as sleep } from 'node:timers/promises';
import type { Desktop, Display } from './desktop';
import { contains } from './geometry';
import type { HeldInput } from './held';
import { isCharacter, leavesApplication, parseChord } from './keys';
import { isProtected } from './protection';
import type { Action, Host, Point } from './protocol';
import type { UserInputMonitor } from './stop';
import { toDesktop } from './view';

/** Applications drop or merge input that comes faster than a hand could give it. */
const STEP_MS = 8;
const DRAG_STEPS = 16;
const TYPED_AS_KEYS = new Map(Object.entries({ '\n': 'return', '\t': 'tab' }));

export type InputAction = Exclude<Action, { type: 'screenshot' | 'zoom' | 'wait' }>;
type Of<Type> = Extract<Action, { type: Type }>;

export interface InputContext {
  desktop: Desktop;
  displays: Display[];
  held: HeldInput;
  watch: UserInputMonitor;
  host: Host;
  signal: AbortSignal;
}

/** Performs an action step by step, checking before each step for user input and for Obsidian's windows. */
export class InputDriver {
  constructor(private readonly context: InputContext) {}

  async perform(action: InputAction): Promise<void> {
    const { held } = this.context;
    try {
      await this.dispatch(action);
    } finally {
      // Only a button pressed by itself stays down, through the moves and keys that follow.
      if (action.type === 'drag' && held.hasButton) held.releaseButton('left');
      held.releaseKeys();
    }
  }

  private dispatch(action: InputAction): Promise<void> {
    switch (action.type) {
      case 'move':
        return this.moveTo(action.to);
      case 'click':
        return this.click(action);
      case 'drag':
        return this.drag(action);
      case 'button':
        return this.setButton(action.down);
      case 'scroll':
        return this.scroll(action);
      case 'type':
        return this.type(action.text);
      case 'key':
        return this.key(action);
    }
  }

  private async moveTo(point: Point | undefined): Promise<void> {
    if (!point) return;
    const place = toDesktop(this.context.displays, point);
    await this.beforePointerStep(place);
    await this.context.watch.move(place, this.context.signal);
    await this.pause();
  }

  private async click({ button, count, at, keys }: Of<'click'>): Promise<void> {
    await this.prepare(at, keys);
    for (let clicks = 1; clicks <= count; clicks++) {
      await this.beforePointerStep();
      this.context.held.pressButton(button, clicks);
      this.context.held.releaseButton(button, clicks);
      await this.pause();
    }
  }

  private async drag({ from, to, keys }: Of<'drag'>): Promise<void> {
    const { displays, held, watch, signal } = this.context;
    const [start, end] = [toDesktop(displays, from), toDesktop(displays, to)];
    await this.beforePointerStep(end);
    await this.prepare(from, keys);
    await this.beforePointerStep();
    held.pressButton('left');
    for (const place of dragPath(start, end)) {
      await this.pause(2 * STEP_MS);
      // Skips points between displays or over Obsidian, where a Stop would drop the dragged item.
      if (!onDisplay(displays, place) || (await this.isProtectedAt(place))) continue;
      this.checkUser();
      await watch.move(place, signal);
    }
    await this.pause(2 * STEP_MS);
    await this.beforePointerStep(end);
  }

  private async setButton(down: boolean): Promise<void> {
    const { held } = this.context;
    if (down === held.hasButton) throw new Error(`The left button is already ${down ? 'down' : 'up'}.`);
    await this.beforePointerStep();
    if (down) held.pressButton('left');
    else held.releaseButton('left');
  }

  private async scroll({ direction, notches, at, keys }: Of<'scroll'>): Promise<void> {
    await this.prepare(at, keys);
    for (let notch = 0; notch < notches; notch++) {
      await this.beforePointerStep();
      this.context.desktop.input.notch(direction);
      await this.pause();
    }
  }

  private async type(text: string): Promise<void> {
    const characters = [...text.replace(/\r\n?/g, '\n')];
    let typed = 0;
    try {
      await this.beforeKeyStep();
      await this.context.desktop.input.typing(
        characters.filter((character) => !TYPED_AS_KEYS.has(character)),
        async (type) => {
          for (const character of characters) {
            const key = TYPED_AS_KEYS.get(character);
            if (key) await this.chord([key], 0);
            else await type(character, () => this.beforeKeyStep());
            typed++;
            await this.pause();
          }
        },
      );
    } catch (error) {
      const reason = (this.context.signal.aborted ? this.context.signal.reason : error) as Error;
      throw new Error(`${reason.message} ${typed} of ${characters.length} characters were typed.`, { cause: error });
    }
  }

  private async key({ keys, repeat, holdSeconds }: Of<'key'>): Promise<void> {
    const [first = '', ...rest] = parseChord(keys);
    if (holdSeconds === 0 && rest.length === 0 && isCharacter(first)) return this.type(first.repeat(repeat));
    const chord = await this.onThisLayout(keys);
    for (let press = 0; press < repeat; press++) {
      const once = (): Promise<void> => this.chord(chord, holdSeconds * 1000);
      await (chord.includes('escape') ? this.context.watch.withOwnEscape(once) : once());
      await this.pause();
    }
  }

  private async chord(keys: string[], holdMs: number): Promise<void> {
    const forTheSystem = holdMs === 0 && leavesApplication(keys, process.platform);
    const check = async (): Promise<void> => (forTheSystem ? this.checkUser() : this.beforeKeyStep());
    for (const key of keys) {
      await check();
      this.context.held.pressKey(key);
      if (keys.length > 1) await this.pause();
    }
    // A held key repeats into whichever window has the focus by then.
    for (const end = performance.now() + holdMs; performance.now() < end; await check()) await this.pause();
    this.context.held.releaseKeys();
  }

  /** Moves to where a pointer action happens, and holds its modifiers. */
  private async prepare(at: Point | undefined, keys: string | undefined): Promise<void> {
    const modifiers = keys ? await this.onThisLayout(keys) : [];
    if (!modifiers.every((key) => /^(right_)?(control|shift|alt|meta)$/.test(key))) {
      throw new Error('Only ctrl, shift, alt and super (cmd) can be held during a pointer action.');
    }
    await this.moveTo(at);
    await this.beforePointerStep();
    for (const key of modifiers) this.context.held.pressKey(key);
  }

  private async onThisLayout(chord: string): Promise<string[]> {
    const keys = parseChord(chord).map(async (key) => {
      const found = /^[!-~]+$/.test(key) ? await this.context.desktop.input.keysFor(key.toLowerCase()) : undefined;
      if (!found) throw new Error(`The user's keyboard layout has no key for "${key}". Find another way.`);
      return found;
    });
    return [...new Set((await Promise.all(keys)).flat())];
  }

  private async beforePointerStep(place = this.context.desktop.input.pointer()): Promise<void> {
    const refused = await this.isProtectedAt(place);
    this.checkUser();
    if (refused) throw new Error(`That place is in Obsidian's window. ${OFF_LIMITS}`);
  }

  private async beforeKeyStep(): Promise<void> {
    const refused = isProtected(await this.context.desktop.windows.focused(), this.context.host);
    this.checkUser();
    if (refused) throw new Error(`Obsidian has the keyboard focus. ${OFF_LIMITS}`);
  }

  private async isProtectedAt(place: Point): Promise<boolean> {
    return isProtected(await this.context.desktop.windows.at(place), this.context.host);
  }

  private checkUser(): void {
    this.context.watch.checkPointer();
    this.context.signal.throwIfAborted();
    if (!this.context.watch.hearsEscape) throw new Error(ESC_UNAVAILABLE);
  }

  private pause(ms = STEP_MS): Promise<void> {
    return sleep(ms, undefined, { signal: this.context.signal });
  }
}

export const ESC_UNAVAILABLE =
  'ESC cannot be heard at the moment, so screen control is refused. A password field may have the focus; ask the user to fill it in.';

const OFF_LIMITS =
  'Screen control never sends input to Obsidian. Use your other tools for notes, or first click another application, or switch to it with alt+Tab (cmd+Tab on macOS).';

const onDisplay = (displays: Display[], place: Point): boolean => displays.some((display) => contains(display, place));

/** Drag and drop starts only if the pointer is seen to travel. */
const dragPath = (from: Point, to: Point): Point[] =>
  Array.from({ length: DRAG_STEPS }, (_, step) => ({
    x: Math.round(from.x + ((to.x - from.x) * (step + 1)) / DRAG_STEPS),
    y: Math.round(from.y + ((to.y - from.y) * (step + 1)) / DRAG_STEPS),
  }));
