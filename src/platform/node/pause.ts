import { setTimeout } from 'node:timers';

/**
 * Uses `node:timers`, because in Electron's renderer `node:timers/promises` does not wake Node's event loop and can
 * hang.
 */
export const pause = (ms: number): Promise<void> => new Promise((resolve) => void setTimeout(resolve, ms));
