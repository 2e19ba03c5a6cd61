import type { Plugin } from 'obsidian';
import { MeaningService, type MeaningOptions } from '../service';

const MAX_THREADS = 4;
/** Indexing waits until no key has been pressed for this long. */
const TYPING_MS = 1500;

export function createMeaning(plugin: Plugin, options: Pick<MeaningOptions, 'settings' | 'system'>): MeaningService {
  let typedAt = -Infinity;
  const typed = (): void => void (typedAt = Date.now());
  plugin.registerDomEvent(document, 'input', typed);
  // For the editors of other windows.
  plugin.registerEvent(plugin.app.workspace.on('editor-change', typed));
  return new MeaningService({
    ...options,
    // Half of the processor stays free for the user.
    maxThreads: Math.min(MAX_THREADS, Math.ceil(navigator.hardwareConcurrency / 2) || 1),
    isTyping: () => Date.now() - typedAt < TYPING_MS,
  });
}
