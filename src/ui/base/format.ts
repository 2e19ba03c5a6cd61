import { language } from '../../i18n/messages';
import { threadText } from '../../i18n/thread';
import type { Usage } from '../../model/model';

export const wholeSeconds = (ms: number): number => Math.max(1, Math.round(ms / 1000));

export function formatDuration(ms: number): string {
  if (ms < 9950) return `${Math.max(0.1, ms / 1000).toFixed(1)}s`;
  const seconds = wholeSeconds(ms);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

const grouped = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const formatCount = (count: number): string => grouped.format(count);

export const formatTokens = (count: number): string => compact.format(count);

/** Ends in + where only a part has a known price, and is empty where nothing is known. */
export function formatCost({ cost, unpriced }: { cost: number | null; unpriced?: boolean }): string {
  if (unpriced || cost === null) return cost ? `$${cost.toFixed(2)}+` : '';
  return cost > 0 && cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`;
}

export const totalTokens = ({ input, output, cacheRead, cacheWrite }: Usage): number =>
  input + output + cacheRead + cacheWrite;

export const describeUsage = ({ input, output, cacheRead, cacheWrite }: Usage): string =>
  threadText.usage({
    input: formatTokens(input + cacheWrite),
    cached: formatTokens(cacheRead),
    output: formatTokens(output),
  });

/** The time for today, the day for this year, and otherwise the whole date. */
export function formatWhen(time: number): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return then.toLocaleTimeString(language(), { timeStyle: 'short' });
  const year = then.getFullYear() === now.getFullYear() ? undefined : 'numeric';
  return then.toLocaleDateString(language(), { year, month: 'short', day: 'numeric' });
}
