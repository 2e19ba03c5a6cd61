import { Notice } from 'obsidian';
import { describeError } from '../../i18n/errors';
import { paneText } from '../../i18n/pane';

/** Shows a notice if a promise that nobody awaits rejects. */
export function showErrors(work: Promise<unknown>): void {
  work.catch((error: unknown) => new Notice(paneText.failed({ detail: describeError(error) })));
}
