import { currentTurn, eventsOf, withSubRuns } from '../chat/events';
import type { SettingsStore } from '../settings/settings';
import type { TurnHost } from './turn';

/** Returns a check that asks whether to go on each time the turn has used up the steps or the cost in settings. */
export function budgetCheck({ log, ask }: TurnHost, settings: SettingsStore): () => Promise<boolean> {
  const spent = (): { steps: number; cost: number; unpriced?: boolean } => ({
    steps: eventsOf(withSubRuns(currentTurn(log.events)), 'tokens-used').length,
    cost: log.turns.at(-1)?.cost ?? 0,
    unpriced: log.turns.at(-1)?.unpriced,
  });
  let approved = spent();
  // The turn and all its sub-runs wait for one card.
  let mayContinue = Promise.resolve(true);
  const askAbout = async (now: typeof approved): Promise<boolean> =>
    (await ask({ card: { kind: 'budget', ...now }, reasons: [] }, [])).choice !== 'deny';
  return () => {
    const { pauseAfterSteps, pauseAfterCost } = settings.get();
    const now = spent();
    if (now.steps - approved.steps >= pauseAfterSteps || now.cost - approved.cost >= pauseAfterCost) {
      approved = now;
      mayContinue = mayContinue.then((wasAllowed) => wasAllowed && askAbout(now));
    }
    return mayContinue;
  };
}
