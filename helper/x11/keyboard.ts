import type { Input, TypeCharacter } from '../desktop';
import { isCharacter } from '../keys';
import type { AppWindow } from '../protocol';
import { applicationCaughtUp, windowManagerCaughtUp } from './catch-up';
import type { Connection } from './connection';
import { SpareKeycodes, type Key } from './spare-keycodes';

const [KEY_PRESS, KEY_RELEASE] = [2, 3];
const [CORE_KEYBOARD, CAPS_LOCK] = [0x100, 2];
const SHIFT = 0xffe1;
const EXIT_GRACE_MS = 200;
const OPTIONAL_KEYS = new Map([
  ...Object.entries({ right_alt: 0xffea, right_control: 0xffe4, caps_lock: 0xffe5, scroll_lock: 0xff14 }),
  ['numpad_decimal', 0xffae],
  ...Array.from({ length: 12 }, (_, index): [string, number] => [`f${13 + index}`, 0xffca + index]),
]);

type Keymap = Map<number, number[]>;
type Focused = () => Promise<AppWindow | undefined>;

export async function keymap(x: Connection): Promise<Keymap> {
  const { min_keycode: first, max_keycode: last } = x.setup;
  const rows = await x.ask('GetKeyboardMapping', first, last - first + 1);
  return new Map(rows.map((symbols, index) => [first + index, symbols]));
}

function keysymOf(character: string): number {
  const point = character.codePointAt(0) ?? 0;
  return point < 0x100 ? point : 0x1000000 + point;
}

function locate(keys: Keymap, keysym: number): Key | undefined {
  for (const level of [0, 1]) {
    for (const [keycode, symbols] of keys) if (symbols[level] === keysym) return { keycode, shifted: level === 1 };
  }
  return undefined;
}

export async function keyboard(x: Connection, focused: Focused): Promise<Pick<Input, 'typing' | 'keysFor'>> {
  const [test, xkb] = [await x.extension('xtest'), await x.extension('xkb')];
  const spareKeycodes = await SpareKeycodes.open(x, async () => applicationCaughtUp(x, await focused()));
  const fake = (type: number, keycode: number): void => test.tell('FakeInput', type, keycode, 0, 0, 0, 0);
  const lock = (mods: number, group: number): void =>
    xkb.tell('LatchLockState', CORE_KEYBOARD, CAPS_LOCK, mods & CAPS_LOCK, true, group, 0, 0, false, 0);

  async function typing(characters: string[], use: (type: TypeCharacter) => Promise<void>): Promise<void> {
    // The core keymap is that of the keyboard used last. Releasing a key that is not down makes it the synthetic one.
    fake(KEY_RELEASE, 8);
    const [keys, state] = await Promise.all([keymap(x), xkb.ask('GetState', CORE_KEYBOARD)]);
    const shift = locate(keys, SHIFT)?.keycode ?? 0;
    spareKeycodes.plan(
      keys,
      characters.map(keysymOf).filter((keysym) => !locate(keys, keysym)),
    );
    const restore = (): void => {
      spareKeycodes.giveBack();
      lock(state.lockedMods, state.lockedGroup);
    };
    // ESC ends the process in the middle of this, and the user's keyboard must be left as it was.
    const restoreAtExit = (): void => {
      restore();
      // The server drops what it has not yet read from a client that has gone, and no reply can be awaited any more.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EXIT_GRACE_MS);
    };
    process.on('exit', restoreAtExit);
    lock(0, 0);
    try {
      await use(async (character, check) => {
        const { keycode, shifted } = locate(keys, keysymOf(character)) ?? (await spareKeycodes.next());
        const keycodes = shifted ? [shift, keycode] : [keycode];
        await check();
        for (const keycode of keycodes) fake(KEY_PRESS, keycode);
        for (const keycode of keycodes.toReversed()) fake(KEY_RELEASE, keycode);
        await x.sync();
      });
    } finally {
      await spareKeycodes.wereRead();
      process.off('exit', restoreAtExit);
      restore();
      await windowManagerCaughtUp(x);
    }
  }

  return { typing, keysFor: async (name) => keysFor(await keymap(x), name) };
}

/** nut-js ends the process when asked for a key that the layout lacks, so those that may be missing are looked up. */
function keysFor(keys: Keymap, name: string): string[] | undefined {
  // It has no Menu key here at all; toolkits open the same menu on Shift+F10.
  if (name === 'menu') return ['shift', 'f10'];
  const keysym = isCharacter(name) ? keysymOf(name) : OPTIONAL_KEYS.get(name);
  if (keysym === undefined) return [name];
  const inColumn = (column: number): number[] | undefined => [...keys.values()].find((row) => row[column] === keysym);
  if (inColumn(0)) return [name];
  const [base] = inColumn(1) ?? [];
  if (base !== undefined && base < 0x7f && !/[a-z\d]/.test(name)) return ['shift', String.fromCharCode(base)];
  // Shortcuts go by the key for the digits of a French layout, and for the letters of a second, Latin one.
  return /[a-z\d]/.test(name) && (inColumn(1) ?? inColumn(2)) ? [name] : undefined;
}
