import type { EscapeHook, Listener } from '../desktop';
import { koffi, type Pointer } from '../ffi';
import { constants, mac } from './cocoa';

const [SESSION_TAP, HEAD_INSERT] = [1, 0];
const [MAY_FILTER, LISTEN_ONLY] = [0, 1];
const [KEY_DOWN, BUTTONS_DOWN] = [[10], [1, 3, 25]];
const [KEYCODE_FIELD, SOURCE_PID_FIELD] = [9, 41];
const ESCAPE = 53;

const isOwn = (event: Pointer): boolean => mac.CGEventGetIntegerValueField(event, SOURCE_PID_FIELD) === process.pid;

/** `onEvent` gives the event back to let it pass. */
function openTap(types: number[], option: number, onEvent: (event: Pointer) => Pointer): Pointer {
  const callback = koffi.register((_proxy: Pointer, type: number, event: Pointer) => {
    if (types.includes(type)) return onEvent(event);
    // Any other type says that the tap was switched off. Without the permission, it would hold up every key.
    if (mac.AXIsProcessTrusted()) mac.CGEventTapEnable(tap, true);
    return event;
  }, 'CGEventTapCallBack *');
  const mask = types.reduce((bits, type) => bits | (1 << type), 0);
  const tap = mac.CGEventTapCreate(SESSION_TAP, HEAD_INSERT, option, mask, callback, null);
  if (!tap) throw new Error('ESC cannot be heard: macOS refused the event tap.');
  const source = mac.CFMachPortCreateRunLoopSource(null, tap, 0);
  mac.CFRunLoopAddSource(mac.CFRunLoopGetCurrent(), source, constants.defaultRunLoopMode);
  return tap;
}

/** Keys have a tap to themselves: macOS silently leaves out what a tap may not hear, and refuses only an empty one. */
export function listen(listener: Listener): EscapeHook {
  const keys = openTap(KEY_DOWN, MAY_FILTER, (event) => {
    const own = isOwn(event);
    if (mac.CGEventGetIntegerValueField(event, KEYCODE_FIELD) !== ESCAPE) {
      if (!own) setImmediate(() => listener.key());
      return event;
    }
    // Later, so that the system has its answer before this process exits.
    setImmediate(() => listener.escape(own));
    return own ? event : null;
  });
  openTap(BUTTONS_DOWN, LISTEN_ONLY, (event) => {
    if (!isOwn(event)) setImmediate(() => listener.click());
    return event;
  });
  // The last releases must not queue behind a key that nobody answers for.
  process.on('exit', () => mac.CGEventTapEnable(keys, false));

  return {
    // While a password field has the focus, macOS shows keys to no tap.
    isUp: () => mac.CGEventTapIsEnabled(keys) && !mac.IsSecureEventInputEnabled(),
    // Each event names the process that sent it, so the agent's own ESC always passes.
    swallow: async () => {},
  };
}
