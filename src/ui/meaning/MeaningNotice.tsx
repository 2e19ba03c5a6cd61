import type { JSX } from 'preact';
import { meaningText } from '../../i18n/meaning';
import { useChanges } from '../base/hooks';
import { showErrors } from '../base/show-errors';
import { useServices } from '../context';
import { describeDownload, describeStatus } from './wording';

/** Fewer passages than this are indexed before anyone could read a progress bar. */
const MIN_REPORTED_PASSAGES = 50;

/** The offer to turn on search by meaning, and then its progress or its failure. Only progress shows while `busy`. */
export function MeaningNotice({ busy }: { busy: boolean }): JSX.Element | null {
  const { meaning, settings } = useServices();
  useChanges(meaning);
  const status = meaning.status();
  if ('total' in status) {
    return status.total - status.indexed < MIN_REPORTED_PASSAGES ? null : (
      <label class="csl-indexing">
        {describeStatus(status)}
        <progress value={status.indexed} max={status.total} />
      </label>
    );
  }
  if (busy || status.state === 'off' || status.state === 'starting') return null;
  const isOffer = status.state === 'offered';
  const choose = (choice: 'device' | 'off'): void => showErrors(settings.update({ meaning: choice }));
  return (
    <section class="csl-card csl-meaning" aria-label={meaningText.name()}>
      <div>{isOffer ? meaningText.offer() : describeStatus(status)}</div>
      {isOffer && <small>{describeDownload()}</small>}
      <div class="csl-buttons">
        <button type="button" class="mod-cta" onClick={() => (isOffer ? choose('device') : meaning.retry())}>
          {isOffer ? meaningText.turnOn() : meaningText.retry()}
        </button>
        <button type="button" onClick={() => choose('off')}>
          {isOffer ? meaningText.decline() : meaningText.turnOff()}
        </button>
      </div>
    </section>
  );
}
