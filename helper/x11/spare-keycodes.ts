import { setTimeout as sleep } from 'node:timers/promises';
import { windowManagerCaughtUp } from './catch-up';
import { cardinals, type Connection } from './connection';

const CARDINAL = 6;
/** A busy application may look a key up only after it has answered the ping that followed it. */
const LOOKUP_GRACE_MS = 100;
/** Lists the borrowed keycodes on the root window, so that the next helper can restore them after a crash. */
const RECORD = '_CONSILIENCE_BORROWED_KEYCODES';

export interface Key {
  keycode: number;
  shifted: boolean;
}

/**
 * X can only press keys, so characters missing from the layout are temporarily bound to spare keycodes. Applications
 * look keycodes up late, and miss a keymap change made while they load the previous one. So characters are bound in
 * batches, while the application is idle.
 */
export class SpareKeycodes {
  private spare: number[] = [];
  private upcoming: number[] = [];
  private batch: number[] = [];

  private constructor(
    private readonly x: Connection,
    private readonly record: number,
    private readonly applicationCaughtUp: () => Promise<void>,
    private borrowed: number[],
  ) {}

  static async open(x: Connection, applicationCaughtUp: () => Promise<void>): Promise<SpareKeycodes> {
    const leftOver = cardinals(await x.property(x.root, RECORD));
    const spareKeycodes = new SpareKeycodes(x, await x.atom(RECORD), applicationCaughtUp, leftOver);
    spareKeycodes.giveBack();
    await windowManagerCaughtUp(x);
    return spareKeycodes;
  }

  /** `next` will give keys for these keysyms, in this order. */
  plan(keymap: Map<number, number[]>, keysyms: number[]): void {
    // Toolkits take keycode 8 for "no key".
    this.spare = [...keymap].filter(([code, row]) => code > 8 && row.every((one) => one === 0)).map(([code]) => code);
    this.upcoming = keysyms;
    if (keysyms.length > 0 && this.spare.length === 0) {
      throw new Error('The keyboard layout has no spare key, so only the characters on it can be typed.');
    }
  }

  async next(): Promise<Key> {
    const [keysym = 0] = this.upcoming;
    if (!this.batch.includes(keysym)) await this.lend([...new Set(this.upcoming)].slice(0, 2 * this.spare.length));
    this.upcoming.shift();
    const slot = this.batch.indexOf(keysym);
    return { keycode: this.spare[slot >> 1] ?? 0, shifted: slot % 2 === 1 };
  }

  async wereRead(): Promise<void> {
    if (this.borrowed.length === 0) return;
    await this.applicationCaughtUp();
    await sleep(LOOKUP_GRACE_MS);
  }

  giveBack(): void {
    this.bind(this.borrowed, []);
    this.x.tell('DeleteProperty', this.x.root, this.record);
    [this.borrowed, this.batch] = [[], []];
  }

  private async lend(batch: number[]): Promise<void> {
    await Promise.all([
      this.borrowed.length > 0 ? this.wereRead() : this.applicationCaughtUp(),
      windowManagerCaughtUp(this.x),
    ]);
    const keycodes = this.spare.slice(0, Math.ceil(batch.length / 2));
    [this.borrowed, this.batch] = [[...new Set([...this.borrowed, ...keycodes])], batch];
    this.x.tell('ChangeProperty', 0, this.x.root, this.record, CARDINAL, 32, this.borrowed);
    this.bind(keycodes, batch);
    await this.applicationCaughtUp();
  }

  /** Two keysyms to a keycode: plain and with Shift. */
  private bind(keycodes: number[], keysyms: number[]): void {
    this.x.tell('GrabServer');
    keycodes.forEach((keycode, index) => {
      const [plain = 0, shifted = plain] = keysyms.slice(2 * index);
      this.x.tell('ChangeKeyboardMapping', keycode, 2, [plain, shifted]);
    });
    this.x.tell('UngrabServer');
  }
}
