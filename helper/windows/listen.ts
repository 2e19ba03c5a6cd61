import type { EscapeHook, Listener } from '../desktop';
import { createWindow, win32 } from './win32';

const PUMP_MS = 4;
const [WM_INPUT, WM_HOTKEY, PM_REMOVE] = [0xff, 0x312, 1];
const [VK_ESCAPE, HOTKEY_ID] = [0x1b, 1];
const [MOUSE, KEYBOARD] = [0, 1];
const RAW_HEADER_SIZE = 24;

/**
 * Raw input, and not a low-level hook: Windows silently removes a hook that is slow once, and every key and mouse
 * movement on the system would wait for this process.
 */
export function listen(listener: Listener): EscapeHook {
  const window = createWindow(0);
  const [GENERIC_DESKTOP, USAGES, INPUTSINK, DEVICE_SIZE] = [1, [2, 6], 0x100, 16];
  const devices = Buffer.alloc(USAGES.length * DEVICE_SIZE);
  USAGES.forEach((usage, index) => {
    devices.writeUInt16LE(GENERIC_DESKTOP, index * DEVICE_SIZE);
    devices.writeUInt16LE(usage, index * DEVICE_SIZE + 2);
    devices.writeUInt32LE(INPUTSINK, index * DEVICE_SIZE + 4);
    devices.writeBigUInt64LE(window, index * DEVICE_SIZE + 8);
  });
  if (!win32.RegisterRawInputDevices(devices, USAGES.length, DEVICE_SIZE)) throw new Error('ESC cannot be heard.');

  const message = Buffer.alloc(48);
  function pump(): void {
    while (win32.PeekMessageW(message, null, 0, 0, PM_REMOVE)) {
      const kind = message.readUInt32LE(8);
      if (kind === WM_HOTKEY) listener.escape(false);
      if (kind === WM_INPUT) readRawInput(message.readBigUInt64LE(24), listener);
      win32.DispatchMessageW(message);
    }
  }
  setInterval(pump, PUMP_MS);

  return {
    // The lock screen and elevation prompts are other desktops, where nothing is heard.
    isUp() {
      const desktop = win32.OpenInputDesktop(0, 0, 1);
      return desktop !== null && win32.CloseDesktop(desktop) !== 0;
    },
    // A hot key is kept from applications, and is also heard over those that run elevated.
    async swallow(on) {
      if (on) win32.RegisterHotKey(window, HOTKEY_ID, 0, VK_ESCAPE);
      else win32.UnregisterHotKey(window, HOTKEY_ID);
    },
  };
}

function readRawInput(handle: bigint, listener: Listener): void {
  const [RID_INPUT, KEY_BREAK, ANY_BUTTON_DOWN] = [0x10000003, 1, 0x15];
  const raw = Buffer.alloc(64);
  if (win32.GetRawInputData(handle, RID_INPUT, raw, Uint32Array.of(raw.length), RAW_HEADER_SIZE) <= 0) return;
  const [type, data] = [raw.readUInt32LE(0), raw.subarray(RAW_HEADER_SIZE)];
  // The device's handle does not tell who sent it: injected input has none, but neither has a touchpad's.
  // Input that has one is certainly the user's, which is enough for a pause though not for ESC.
  if (type === KEYBOARD && !(data.readUInt16LE(2) & KEY_BREAK)) {
    if (data.readUInt16LE(6) === VK_ESCAPE) listener.escape(true);
    else if (raw.readBigUInt64LE(8) !== 0n) listener.key();
  }
  if (type === MOUSE && data.readUInt16LE(4) & ANY_BUTTON_DOWN) listener.click();
}
