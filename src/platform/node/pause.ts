import { setTimeout } from 'node:timers';

/**
 * In Electron's renderer Node's loop sleeps until it is woken, and only the functions of `node:timers` wake it: those
 * of `node:timers/promises` can wait for ever.
 */
export const pause = (ms: number): Promise<void> => new Promise((resolve) => void setTimeout(resolve, ms));
