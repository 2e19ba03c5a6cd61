/**
 * Obsidian updates itself but not its installer, which may be as old as Electron 25: Chromium 114 and Node 18.15.
 * This adds what we use of later versions, where it is missing.
 */
function canParse(url: string | URL, base?: string | URL): boolean {
  try {
    return Boolean(new URL(url, base));
  } catch {
    return false;
  }
}

function any(signals: AbortSignal[]): AbortSignal {
  const controller = new AbortController();
  for (const signal of signals) {
    const abort = (): void => controller.abort(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { signal: controller.signal });
  }
  return controller.signal;
}

if (typeof URL.canParse !== 'function') URL.canParse = canParse;
if (typeof AbortSignal.any !== 'function') AbortSignal.any = any;

export {};
