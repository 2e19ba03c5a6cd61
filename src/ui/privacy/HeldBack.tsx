import type { JSX } from 'preact';
import { listOf } from '../../i18n/messages';
import { privacyText } from '../../i18n/privacy';
import { hasDotName } from '../../paths';
import { showErrors } from '../base/show-errors';
import { useChanges } from '../base/hooks';
import { IconButton } from '../base/Icon';
import { Paged } from '../base/Paged';
import { useServices } from '../context';

/** Asks the user about files that may be moved private notes. */
export function HeldBack(): JSX.Element | null {
  const { settings } = useServices();
  useChanges({ subscribe: settings.onChange });
  const { heldBack, lostFolders, keptPrivate } = settings.get();
  // Copies that a sync tool keeps under a dot name stay held back, without a question.
  const asked = heldBack.filter((path) => !hasDotName(path));
  if (asked.length + lostFolders.length === 0) return null;

  const answer = (paths: string[], arePrivate: boolean) => (): void =>
    showErrors(
      settings.update({
        keptPrivate: [...keptPrivate.filter((path) => !paths.includes(path)), ...(arePrivate ? paths : [])],
        heldBack: heldBack.filter((path) => !paths.includes(path)),
        lostFolders: paths.length === asked.length ? [] : lostFolders,
      }),
    );
  return (
    <section class="csl-card csl-held-back" aria-label={privacyText.question()}>
      <div>{lostFolders.length > 0 ? privacyText.lost({ paths: listOf(lostFolders) }) : privacyText.doubtful()}</div>
      <div class="csl-card-body">
        <Paged items={asked} first={20}>
          {(path) => (
            <div key={path} class="csl-held-row">
              <span>{path}</span>
              <IconButton icon="lock" label={privacyText.keepOne({ path })} onClick={answer([path], true)} />
              <IconButton icon="lock-open" label={privacyText.releaseOne({ path })} onClick={answer([path], false)} />
            </div>
          )}
        </Paged>
      </div>
      <div class="csl-buttons">
        {asked.length > 0 && (
          <button type="button" class="mod-cta" onClick={answer(asked, true)}>
            {privacyText.allPrivate()}
          </button>
        )}
        <button type="button" onClick={answer(asked, false)}>
          {asked.length > 0 ? privacyText.nonePrivate() : privacyText.wasDeleted()}
        </button>
      </div>
    </section>
  );
}
