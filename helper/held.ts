import type { Input } from './desktop';
import type { Button, Held } from './protocol';

export function releaseHeld(input: Input, held: Held): void {
  for (const button of held.buttons) input.button(button, false, 1);
  for (const key of held.keys) input.key(key, false);
}

/** Reports every press before making it, so that another process can release it after a crash. */
export class HeldInput {
  private held: Held = { keys: [], buttons: [] };

  constructor(
    private readonly input: Input,
    private readonly report: (held: Held) => void,
  ) {}

  get hasButton(): boolean {
    return this.held.buttons.length > 0;
  }

  pressKey(key: string): void {
    const { keys } = this.held;
    this.set({ keys: [...keys, key] });
    try {
      this.input.key(key, true);
    } catch (error) {
      // Left on the list, it would fail again and keep the modifiers from being released.
      this.set({ keys });
      throw new Error(`This system has no "${key}" key. Find another way.`, { cause: error });
    }
  }

  releaseKeys(): void {
    if (this.held.keys.length === 0) return;
    releaseHeld(this.input, { keys: this.held.keys.toReversed(), buttons: [] });
    this.set({ keys: [] });
  }

  pressButton(button: Button, clicks = 1): void {
    this.set({ buttons: [...this.held.buttons, button] });
    this.input.button(button, true, clicks);
  }

  releaseButton(button: Button, clicks = 1): void {
    this.input.button(button, false, clicks);
    this.set({ buttons: this.held.buttons.filter((other) => other !== button) });
  }

  releaseAll(): void {
    for (const button of this.held.buttons) this.releaseButton(button);
    this.releaseKeys();
  }

  private set(change: Partial<Held>): void {
    this.held = { ...this.held, ...change };
    this.report(this.held);
  }
}
