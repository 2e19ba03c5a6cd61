import type { EscapeHook, Listener } from '../desktop';
import type { Connection } from './connection';
import { keymap } from './keyboard';

const ESCAPE = 0xff1b;
const [ALL_DEVICES, ALL_MASTER_DEVICES, ASYNC] = [0, 1, 1];
/** Nothing, Caps Lock, Num Lock and both. Grabbing with any modifier fails if a window manager has Alt+ESC. */
const LOCKS = [0, 2, 16, 18];

/** Raw events come whichever window has the focus or a grab, and name the device that they came from. */
export async function listen(x: Connection, listener: Listener): Promise<EscapeHook> {
  const input = await x.extension('xinput');
  const devices = await input.ask('XIQueryDevice', ALL_DEVICES);
  const synthetic = new Set(devices.filter(({ name }) => name.includes('XTEST')).map(({ deviceId }) => deviceId));
  const escapes = [...(await keymap(x))].filter(([, symbols]) => symbols[0] === ESCAPE).map(([keycode]) => keycode);
  if (escapes.length === 0) throw new Error('The keyboard layout has no ESC key, so the agent could not be stopped.');

  x.onEvent(({ name, detail = 0, sourceId = 0 }) => {
    if (name === 'XIRawKeyPress' && escapes.includes(detail)) listener.escape(synthetic.has(sourceId));
    else if (name === 'XIRawKeyPress' && !synthetic.has(sourceId)) listener.key();
    if (name === 'XIRawButtonPress' && !synthetic.has(sourceId)) listener.click();
  });
  let failure: Error | undefined;
  const failed = (error: Error): void => void (failure = error);
  x.setup.client.on('error', failed);
  input.tell('XISelectEvents', x.root, { deviceId: ALL_MASTER_DEVICES, mask: ['RawKeyPress', 'RawButtonPress'] });
  await x.sync();
  x.setup.client.off('error', failed);
  if (failure) throw new Error(`ESC cannot be heard on this display: ${failure.message}`);

  return {
    // The selection lasts as long as the connection, and the process ends with that.
    isUp: () => true,
    // If another program has grabbed ESC this fails quietly, and ESC is still heard.
    async swallow(on) {
      for (const keycode of escapes) {
        for (const lock of LOCKS) {
          if (on) x.tell('GrabKey', x.root, 0, lock, keycode, ASYNC, ASYNC);
          else x.tell('UngrabKey', x.root, keycode, lock);
        }
      }
      await x.sync();
    },
  };
}
