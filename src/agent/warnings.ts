import { noticesOf } from '../chat/events';
import type { Turn } from './turn';

/** The lines below it quote a server, and may differ each time. */
const causeIn = (warning: string): string | undefined => warning.split('\n', 1)[0];

/** Says what failed to load, unless this chat has said it before. */
export function warnOnce({ log, warnings }: Turn): void {
  const said = noticesOf(log.events, 'warning').map(({ text }) => causeIn(text));
  for (const text of warnings)
    if (!said.includes(causeIn(text))) log.append({ type: 'notice', notice: { kind: 'warning', text } });
}
