import type { JSX } from 'preact';
import { threadText } from '../../i18n/thread';
import { hasModel } from '../../settings/connections';
import { useChanges } from '../base/hooks';
import { Icon } from '../base/Icon';
import { useServices } from '../context';
import { Connect } from '../models/Connect';
import { usePane } from '../pane/pane-context';
import { CHAT_ICON } from '../pane/view-type';

const STARTERS = [
  { icon: 'text', text: threadText.starterSummary },
  { icon: 'waypoints', text: threadText.starterRelated },
  { icon: 'calendar', text: threadText.starterWeek },
];

/** What an empty chat shows. */
export function Welcome(): JSX.Element {
  const { settings } = useServices();
  const pane = usePane();
  useChanges({ subscribe: settings.onChange });
  const isReady = hasModel(settings);
  return (
    <div class="csl-welcome">
      <Icon name={CHAT_ICON} />
      <div class="csl-welcome-title">{threadText.emptyTitle()}</div>
      <p>{isReady ? threadText.emptyBody() : threadText.noModel()}</p>
      {isReady ? (
        <div class="csl-starters">
          {STARTERS.map(({ icon, text }) => (
            <button
              key={icon}
              type="button"
              class="csl-plain"
              onClick={() => pane.offer({ text: text(), attachments: [] })}
            >
              <Icon name={icon} />
              {text()}
            </button>
          ))}
        </div>
      ) : (
        <Connect />
      )}
    </div>
  );
}
