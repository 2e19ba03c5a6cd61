/**
 * The privacy check before every request. A note can turn private while a result waits behind a card or a failure, so
 * all that the model has not yet answered is checked again. The log is revised, so that it holds what was really sent.
 */
import { currentTurn, noticesOf, since, type ChatEvent } from '../chat/events';
import { unanswered } from '../chat/unsent';
import { once } from '../platform/once';
import { sendable } from '../privacy/sendable';
import { EventCheck, EVENTS_WITH_CONTENT, type Verdict, type Withheld } from './event-check';
import type { Turn } from './turn';

/** Tells the user, once for each request. */
export function reportWithheld({ log }: Turn, withheld: readonly Withheld[]): void {
  const reported = noticesOf(since(currentTurn(log.events), 'assistant-message'), 'withheld').flatMap(
    ({ paths }) => paths,
  );
  for (const why of new Set(withheld.map((each) => each.why))) {
    const paths = [
      ...new Set(withheld.flatMap((each) => (each.why === why && !reported.includes(each.path) ? each.path : []))),
    ];
    if (paths.length > 0)
      log.append({ type: 'notice', notice: { kind: 'withheld', paths, ...(why !== 'private' && { why }) } });
  }
}

/** The system prompt quotes a note that has turned private, or another model has been chosen, so the turn is set up again. */
export class OutdatedPrompt extends Error {}

async function checkPrompt({ log, deps, sources = [], toolsLoadedAt }: Turn): Promise<void> {
  const isAnswered = (log.events.findLast(({ type }) => type === 'assistant-message')?.at ?? 0) > toolsLoadedAt;
  const found = await Promise.all((isAnswered ? [] : sources).map((path) => sendable(deps.vault, path, toolsLoadedAt)));
  if (found.includes('private')) throw new OutdatedPrompt();
}

export function judgeAnswered(turn: Turn, events: readonly ChatEvent[]): Promise<Verdict[]> {
  const privateNow = once(() => turn.deps.vault.privatePaths());
  return Promise.all(events.map((event) => new EventCheck(turn, event, privateNow).judged()));
}

export async function withholdPrivate(turn: Turn): Promise<void> {
  const { log, deps, signal } = turn;
  await checkPrompt(turn);
  const privateNow = once(() => deps.vault.privatePaths());
  const checked = new Set<ChatEvent>();
  // Sync can add events meanwhile.
  for (;;) {
    const events = unanswered(log.events).filter(
      (event) => EVENTS_WITH_CONTENT.includes(event.type) && !checked.has(event),
    );
    if (events.length === 0) return;
    const checks = events.map((event) => new EventCheck(turn, event, privateNow));
    const revised = await Promise.all(checks.map((check) => check.revised()));
    signal.throwIfAborted();
    for (const event of events) checked.add(event);
    const revisions = new Map(
      events.map((event, at) => [event, revised[at] ?? event] as const).filter(([a, b]) => a !== b),
    );
    if (revisions.size === 0) continue;
    const withheld = checks.flatMap(({ withheld, wasSent }) =>
      withheld.map((each): Withheld => (wasSent && each.why === 'private' ? { ...each, why: 'again' } : each)),
    );
    log.revise(revisions);
    reportWithheld(turn, withheld);
    if (checks.some(({ withheldUnnamed }) => withheldUnnamed))
      log.append({ type: 'notice', notice: { kind: 'output-withheld' } });
  }
}
