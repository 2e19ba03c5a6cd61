import type { CallView } from '../../chat/view';
import { formatDuration } from '../base/format';

/** How long any of the calls was running: they can overlap, and the model can think between them. */
export function timeOf(calls: Pick<CallView, 'startedAt' | 'durationMs'>[]): string | undefined {
  const spans = calls
    .flatMap(({ startedAt, durationMs = 0 }) => (startedAt ? { start: startedAt, end: startedAt + durationMs } : []))
    .sort((a, b) => a.start - b.start);
  let [total, reached] = [0, 0];
  for (const { start, end } of spans) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return spans.length > 0 ? formatDuration(total) : undefined;
}
