import type { ScreenControlOptions, ScreenSystem } from './screen';
import { ScreenSession } from './session';

const ESCAPE_LIMIT_MS = 20_000;

/**
 * Starts the helper as a turn would, and so with Obsidian's permissions: shows the glow, takes a screenshot that goes
 * nowhere, and then waits for the user's ESC. Resolves with whether that was heard, and throws if a step fails.
 */
export async function selfTest(
  screen: ScreenSystem,
  labels: ScreenControlOptions['labels'],
  askForEscape: () => void,
): Promise<boolean> {
  const session = new ScreenSession(screen, { labels }, 'self-test');
  const heard = new Promise<boolean>((resolve) => {
    session.onEscape = () => resolve(true);
    AbortSignal.timeout(ESCAPE_LIMIT_MS).addEventListener('abort', () => resolve(false));
  });
  try {
    await session.ready;
    await screen.act({ type: 'screenshot' }, '');
    askForEscape();
    return await heard;
  } finally {
    await session.finish();
  }
}
