import type { Input } from '../desktop';
import type { Pointer } from '../ffi';
import { isCharacter } from '../keys';
import { nutInput } from '../nut';
import { mac } from './cocoa';
import { readLayout, type LayoutKey } from './layout';

const PIXELS_PER_NOTCH = 40;
const DELIVERY_MS = 100;
const [HID_EVENT_TAP, HID_SYSTEM_STATE, CLICK_STATE] = [0, 1, 1];
const BUTTONS = {
  left: { number: 0, down: 1, up: 2 },
  right: { number: 1, down: 3, up: 4 },
  middle: { number: 2, down: 25, up: 26 },
};
const FLAGS: Record<string, number> = { shift: 1 << 17, control: 1 << 18, alt: 1 << 19, meta: 1 << 20 };
const ARROWS: Record<string, number> = { left: 0x7b, right: 0x7c, down: 0x7d, up: 0x7e };
/** A real arrow key carries the keypad and Fn flags, and the system's own shortcuts look for them. */
const ARROW_FLAGS = (1 << 21) | (1 << 23);

function post(event: Pointer, flags: number): void {
  if (!event) throw new Error('macOS refused to create an input event.');
  mac.CGEventSetFlags(event, flags);
  mac.CGEventPost(HID_EVENT_TAP, event);
  mac.CFRelease(event);
}

const awaitDelivery = (): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, DELIVERY_MS);

/** macOS drops the events of a process that has gone, so the last thing on exit is to wait for the releases. */
const awaitDeliveryOnExit = (): void => void process.off('exit', awaitDelivery).on('exit', awaitDelivery);

function keysFor(layout: LayoutKey[], character: string): string[] | undefined {
  if (layout.some(({ plain }) => plain === character)) return [character];
  const key = layout.find(({ plain, shifted }) => shifted === character && isCharacter(plain));
  return key && ['shift', key.plain];
}

/** nut-js is never given a character: it crashes looking one up where a Japanese input method is the only source. */
export function macInput(): Input {
  const [nut, layout] = [nutInput(PIXELS_PER_NOTCH), readLayout()];
  // nut-js makes a move a drag only if a button is down in this state.
  const source = mac.CGEventSourceCreate(HID_SYSTEM_STATE);
  mac.CGEventSourceSetKeyboardType(source, mac.LMGetKbdType());
  let flags = 0;
  return {
    ...nut,
    key(key, down) {
      awaitDeliveryOnExit();
      const code = ARROWS[key] ?? layout.find(({ plain }) => plain === key)?.code;
      if (code !== undefined) {
        post(mac.CGEventCreateKeyboardEvent(source, code, down), down && key in ARROWS ? flags | ARROW_FLAGS : flags);
      } else if (!isCharacter(key)) {
        const flag = FLAGS[key.replace('right_', '')] ?? 0;
        // nut-js toggles a modifier's flag on release, which would set it in a helper that cleans up after another.
        if (!down && flag && !(flags & flag)) nut.key(key, true);
        flags = down ? flags | flag : flags & ~flag;
        nut.key(key, down);
      }
    },
    // macOS does not count clicks by their timing: each event says which it is, and nut-js has no third.
    button(button, down, clicks) {
      awaitDeliveryOnExit();
      const kind = BUTTONS[button];
      const event = mac.CGEventCreateMouseEvent(source, down ? kind.down : kind.up, nut.pointer(), kind.number);
      if (event) mac.CGEventSetIntegerValueField(event, CLICK_STATE, clicks);
      post(event, flags);
    },
    keysFor: async (key) => (isCharacter(key) ? keysFor(layout, key) : [key]),
    typing: (_characters, use) =>
      use(async (character, check) => {
        await check();
        for (const down of [true, false]) {
          const event = mac.CGEventCreateKeyboardEvent(source, 0, down);
          if (event) mac.CGEventKeyboardSetUnicodeString(event, character.length, character);
          post(event, 0);
        }
      }),
  };
}
