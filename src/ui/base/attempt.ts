import { Notice } from 'obsidian';
import { paneText } from '../../i18n/pane';
import { messageOf } from '../../platform/errors';

/** For work that a click starts and nobody awaits: a failure is shown, never swallowed. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => new Notice(paneText.failed({ detail: messageOf(error) })));
}
