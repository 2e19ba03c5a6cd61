import type { Plugin } from 'obsidian';
import { Debouncer } from '../../scheduling';
import { MeaningService, type MeaningOptions } from '../service';

const MAX_THREADS = 4;
/** Indexing waits until no key has been pressed for this long. */
const TYPING_MS = 1500;

export function createMeaning(plugin: Plugin, options: Pick<MeaningOptions, 'settings' | 'system'>): MeaningService {
  let isTyping = false;
  const pause = new Debouncer(TYPING_MS, () => (isTyping = false));
  const typed = (): void => {
    isTyping = true;
    pause.start();
  };
  plugin.registerDomEvent(document, 'input', typed);
  // For the editors of other windows.
  plugin.registerEvent(plugin.app.workspace.on('editor-change', typed));
  return new MeaningService({
    ...options,
    // Half of the processor stays free for the user.
    maxThreads: Math.min(MAX_THREADS, Math.ceil(navigator.hardwareConcurrency / 2) || 1),
    isTyping: () => isTyping,
  });
}
