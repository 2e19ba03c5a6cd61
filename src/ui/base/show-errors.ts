import { Notice } from 'obsidian';
import { paneText } from '../../i18n/pane';
import { messageOf } from '../../platform/errors';

/** Shows a notice if a promise that nobody awaits rejects. */
export function showErrors(work: Promise<unknown>): void {
  work.catch((error: unknown) => new Notice(paneText.failed({ detail: messageOf(error) })));
}
